// A look on one of the game's meshes.
import * as THREE from 'three';
import { stateOf } from './draw-state.js';
import { Flood } from './flood.js';
import { cached, hullOf } from './hull.js';
import { Atlases, nearTwinOf } from './impostor.js';
import { factsOf, isReadable, ownMaterials, readersOf, standFor } from './own-material.js';
import { follow, isTwin, twinOf } from './twin.js';
import { VIEW_READERS, noteView, noteViewer } from './view.js';

/**
 * @typedef {object} Surface One of the mesh's materials.
 * @property {any} own
 * @property {import('./types.js').Style} style
 * @property {Record<string, import('./types.js').MaterialEntry | undefined>} roles
 * @property {Record<string, boolean>} facts
 * @property {THREE.Object3D} pivot What it turns about, if it is a billboard.
 */
/** @typedef {Record<string, (given?: any) => any>} Readers */

const NOTHING = new THREE.MeshBasicMaterial({ visible: false });
/** An impostor's distance, for a mesh that has none. */
const NEVER = 1e9;

/**
 * @param {string} prefix
 * @param {() => THREE.Matrix4} matrix
 * @returns {Readers}
 */
function rowReaders(prefix, matrix) {
  return Object.fromEntries([...'xyz'].map((axis, row) => [`${prefix}_${axis}`, () => matrix().elements.filter((_, at) => at % 4 === row)]));
}

export class Garment {
  /** @type {(() => void)[]} What takes it off again, in reverse order. */
  #undoing = [];
  /** @type {Atlases | undefined} */
  #atlases;
  #needsSolidDepth = false;
  #summary;
  #surfaces;
  /** @type {THREE.Box3} */
  #bounds;
  #backend;
  #refit;

  /**
   * @param {THREE.Mesh} mesh
   * @param {import('./wearer.js').Wearer} wearer
   * @param {import('./types.js').Backend} backend
   * @param {() => void} refit Is called once the game has given the mesh another geometry or material.
   */
  constructor(mesh, wearer, backend, refit) {
    this.mesh = mesh;
    this.wearer = wearer;
    this.#backend = backend;
    this.#refit = refit;
    // A clone of a dressed mesh comes with its twins and its materials.
    mesh.remove(...mesh.children.filter(isTwin));
    if ([mesh.material].flat().some((it) => ownMaterials.has(it))) mesh.material = this.#each([mesh.material].flat().map((it) => ownMaterials.get(it) ?? it));
    this.#bounds = cached(mesh.geometry, 'bounds', () => new THREE.Box3().setFromBufferAttribute(/** @type {any} */ (mesh.geometry.attributes.position ?? new THREE.Float32BufferAttribute([], 3))));
    this.#surfaces = [mesh.material].flat().map((own) => this.#surface(own));
    if (!this.#bounds.isEmpty()) this.#dress();
    this.#summary = this.#summarise();
  }

  takeOff() {
    this.#undoing.splice(0).reverse().forEach((undo) => undo());
  }

  /** @param {THREE.Material[]} materials */
  #each(materials) {
    return Array.isArray(this.mesh.material) ? materials : materials[0];
  }

  /** All of the mesh that it is cut to. */
  #summarise() {
    const ofSurface = (/** @type {Surface} */ { own }) => [own.version, own.transparent, own.side, own.map?.id, own.map?.version > 0, own.map?.offset.length() > 0, own.emissive?.getHex() > 0];
    return [this.mesh.geometry.id, 'instanceColor' in this.mesh && !this.mesh.instanceColor, [this.mesh.material].flat().map((it) => it.uuid), this.#surfaces.map(ofSurface)].join();
  }

  #isCard() {
    const size = [...this.#bounds.getSize(new THREE.Vector3())];
    return Math.min(...size) <= Math.max(...size) * 1e-3;
  }

  /** Around all the surfaces that are a face, in the object at rest. Several meshes may share one list of vertices. */
  #faceBox() {
    const { geometry } = this.mesh;
    const faces = [...this.#surfaces.keys()].filter((at) => this.#surfaces[at].roles.surface?.kept.includes('face_low'));
    const box = cached(geometry, `face ${faces}`, () => {
      const [{ index, attributes: { position } }, found, point] = [geometry, new THREE.Box3(), new THREE.Vector3()];
      const groups = Array.isArray(this.mesh.material) ? geometry.groups.filter((it) => faces.includes(it.materialIndex ?? 0)) : [{ start: 0, count: Infinity }];
      for (const { start, count } of groups) {
        for (let at = start; at < Math.min(start + count, (index ?? position).count); at++) found.expandByPoint(point.fromBufferAttribute(position, index?.getX(at) ?? at));
      }
      return found;
    });
    return box.clone().applyMatrix4(this.wearer.restFrom(this.mesh));
  }

  /**
   * @param {any} own
   * @returns {Surface}
   */
  #surface(own) {
    const { mesh, wearer } = this;
    const style = wearer.styleFor(mesh, own);
    /** @type {Surface['roles']} */
    const roles = own.wireframe || !own.colorWrite ? {} : Object.fromEntries(style.materials.map((it) => [it.role, it]));
    if (own.isMeshBasicMaterial || own.isMeshBasicNodeMaterial) roles.surface = roles.unlit ?? roles.surface;
    // A look that has a colour of its own, such as a projection's, needs nothing from the material.
    if (!isReadable(own) && roles.surface?.kept.includes('surface_color')) roles.surface = undefined;
    const pivot = mesh instanceof THREE.InstancedMesh ? mesh : (style.pivot && wearer.ancestorNamed(mesh, style.pivot)) || wearer.object;
    return { own, style, roles, pivot, facts: { ...factsOf(own, mesh), OWN_CARD: this.#isCard(), OWN_SPACE: pivot !== mesh } };
  }

  /**
   * Unless the game has changed it since, the property gets its value back.
   * @param {string} name
   * @param {any} value
   */
  #borrow(name, value) {
    const [mesh, before] = [/** @type {any} */ (this.mesh), Object.getOwnPropertyDescriptor(this.mesh, name)];
    mesh[name] = value;
    this.#undoing.push(() => mesh[name] === value && (before ? Object.defineProperty(mesh, name, before) : delete mesh[name]));
  }

  /**
   * @param {Surface} surface
   * @param {string} role
   * @param {Readers} more
   * @returns {import('./types.js').Recipe}
   */
  #recipe({ own, roles, facts, pivot }, role, more = {}) {
    const [{ mesh, wearer }, entry, toPivot] = [this, /** @type {import('./types.js').MaterialEntry} */ (roles[role]), new THREE.Matrix4()];
    const pivotFromMesh = () => toPivot.copy(pivot.matrixWorld).invert().multiply(mesh.matrixWorld);
    const rest = entry.kept.includes('rest_x') ? wearer.restFrom(mesh) : toPivot;
    const ball = this.#bounds.getBoundingSphere(new THREE.Sphere());
    /** @type {Readers} */
    const kept = {
      ...readersOf(own, facts.OWN_V_UP),
      ...rowReaders('object', pivotFromMesh),
      ...rowReaders('rest', () => rest),
      billboard_radius: () => ball.center.clone().applyMatrix4(pivotFromMesh()).length() + ball.radius * toPivot.getMaxScaleOnAxis(),
      toon_span: () => 2 * ball.radius * mesh.matrixWorld.getMaxScaleOnAxis(),
      mask_number: () => wearer.number % 24,
      mask_material: () => wearer.numberOf(own),
      ...rowReaders('head', () => wearer.restFromHead(mesh)),
      face_low: () => this.#faceBox().min,
      face_high: () => this.#faceBox().max,
    };
    const readers = { ...VIEW_READERS, ...Object.fromEntries(entry.kept.map((name) => [name, kept[name]])), ...more };
    if (roles.impostor && !this.#atlases) readers.impostor_distance = () => NEVER;
    /** @param {string} name */
    const valueOf = (name) => {
      const given = entry.parameters[name] ?? wearer.look.parameters[name];
      return wearer.overrides[name] ?? readers[name]?.(given) ?? given;
    };
    this.#needsSolidDepth ||= entry.shader.parameters.includes('billboard_soft');
    const geometryFacts = { HAS_COLORS: mesh.geometry.hasAttribute('color') && (own.vertexColors || role === 'line' || entry.facts.includes('OWN_MESH_COLORS')), NUMBERS_IN_COLORS: mesh.userData.hasNumbersInColors === true };
    return { entry, own, valueOf, state: stateOf(entry, facts), facts: { ...Object.fromEntries(entry.facts.map((it) => [it, facts[it]])), ...geometryFacts } };
  }

  /**
   * One for each surface, or `NOTHING` for those that lack the role.
   * @param {string} role
   * @param {(surface: Surface) => any} isWanted
   * @param {Readers} [more]
   */
  #materials(role, isWanted = () => true, more) {
    return this.#surfaces.map((surface) => {
      if (!surface.roles[role] || !isWanted(surface)) return NOTHING;
      const material = this.#backend.material(this.#recipe(surface, role, more));
      follow(material, 'visible', () => surface.own.visible);
      this.#undoing.push(() => material.dispose());
      return material;
    });
  }

  /**
   * @template {THREE.Object3D} T
   * @param {THREE.Object3D} parent
   * @param {T} child
   */
  #attach(parent, child) {
    parent.add(child);
    this.#undoing.push(() => child.removeFromParent());
    return child;
  }

  /** @param {THREE.Object3D} drawn */
  #hooksFor({ onBeforeRender, onBeforeShadow }) {
    const garment = this;
    return {
      /** @type {THREE.Object3D['onBeforeRender']} */
      onBeforeRender(renderer, scene, camera, ...rest) {
        onBeforeRender.call(this, renderer, scene, camera, ...rest);
        if (!scene.overrideMaterial) garment.#beforeDrawing(scene, camera);
      },
      /** @type {THREE.Object3D['onBeforeShadow']} */
      onBeforeShadow(renderer, object, camera, shadowCamera, geometry, depthMaterial, group) {
        onBeforeShadow.call(this, renderer, object, camera, shadowCamera, geometry, depthMaterial, group);
        const { customDepthMaterial } = /** @type {any} */ (object);
        // three.js draws a cut-out's shadow with a copy of the depth material.
        if (customDepthMaterial?.uniforms) Object.assign(depthMaterial, { uniforms: customDepthMaterial.uniforms });
        noteViewer(camera);
      },
    };
  }

  /**
   * @param {THREE.Scene} scene
   * @param {THREE.Camera} camera
   */
  #beforeDrawing(scene, camera) {
    if (this.#needsSolidDepth) this.#backend.drawSolidDepth(scene, camera);
    noteView(this.#backend.renderer, scene, camera);
    if (this.#summarise() !== this.#summary) queueMicrotask(() => this.#undoing.length > 0 && this.#refit());
  }

  /**
   * @param {Surface | undefined} surface
   * @param {string} role
   * @param {Readers} [more]
   */
  #shadowsOf(surface, role, more) {
    const material = surface?.roles[role] && this.#backend.shadowMaterial(this.#recipe(surface, role, more));
    this.#undoing.push(() => material?.dispose());
    return material ? { customDepthMaterial: material, customDistanceMaterial: material } : {};
  }

  #dress() {
    const [{ mesh }, surfaces] = [this, this.#surfaces];
    this.#bakeImpostor();
    const materials = this.#materials('surface').map((material, at) => {
      const { own, style } = surfaces[at];
      if (material !== NOTHING) standFor(material, own);
      return material === NOTHING && style.materials.length > 0 ? own : material;
    });
    const states = surfaces.flatMap(({ roles, facts }) => (roles.surface ? [stateOf(roles.surface, facts)] : []));
    const isMoved = surfaces.some(({ style }) => style.turns || style.reach > 1);
    // A mesh has one material for its shadow, which does for several only where they place it alike.
    const properties = { ...(surfaces.length === 1 || isMoved ? this.#shadowsOf(surfaces[0], 'surface') : {}), ...this.#hooksFor(mesh) };
    Object.entries(properties).forEach(([name, value]) => this.#borrow(name, value));
    if (isMoved) this.#borrow('frustumCulled', false);
    if (states.length === surfaces.length && !states.some((it) => it.casts_shadow)) this.#borrow('castShadow', false);
    if (states[0]?.order) this.#borrow('renderOrder', mesh.renderOrder + states[0].order);

    const drawn = this.#atlases ? this.#addImpostor(this.#each(materials), this.#atlases) : mesh;
    if (!this.#atlases) this.#borrow('material', this.#each(materials));
    this.#addHull(drawn);
    this.#addFloods(drawn);
  }

  /** @param {THREE.Mesh} drawn */
  #addHull(drawn) {
    const wanted = this.#surfaces.map(({ roles, style: { hull } }) => roles.line && { ...hull, hasCreases: hull.strips === 'all' || (hull.strips === 'cards' && this.#isCard()) });
    const first = this.#surfaces.find((it) => it.roles.line);
    if (!first?.roles.line) return;
    const { shell, strips } = hullOf(this.mesh, wanted);
    const [materials, { order }] = [this.#materials('line'), stateOf(first.roles.line, first.facts)];
    const ofShell = materials.map((material, at) => (wanted[at]?.has_shell ? material : NOTHING));
    for (const twin of [twinOf(drawn, shell, this.#each(ofShell)), ...(strips ? [twinOf(drawn, strips, this.#each(materials))] : [])]) {
      follow(twin, 'visible', () => this.wearer.showsLine);
      this.#attach(drawn, Object.assign(twin, { renderOrder: order }, this.#hooksFor(twin)));
    }
  }

  /** @param {THREE.Mesh} drawn */
  #addFloods(drawn) {
    const flooded = this.#surfaces.filter((it) => it.roles.flood);
    for (const surface of new Map(flooded.map((it) => [it.roles.flood, it])).values()) {
      const mask = twinOf(drawn, this.mesh.geometry, this.#each(this.#materials('mask', (it) => it.roles.flood === surface.roles.flood)));
      mask.onBeforeRender = (renderer, scene, camera) => noteView(renderer, scene, camera);
      const flood = new Flood(this.#backend, drawn, { mask, recipe: this.#recipe(surface, 'flood'), isOn: () => this.wearer.showsLine });
      this.#attach(drawn, flood.line);
      this.#undoing.push(() => flood.dispose());
    }
  }

  /** A mesh that bends stays a mesh. */
  #bakeImpostor() {
    const [{ mesh }, [first]] = [this, this.#surfaces];
    const bends = mesh instanceof THREE.SkinnedMesh || 'position' in mesh.geometry.morphAttributes;
    if (bends || !this.#surfaces.every(({ roles }) => roles.impostor && roles.surface)) return;
    const key = this.#surfaces.map(({ own, roles }) => [own.uuid, own.version, own.map?.version, roles.bake?.shader.name, JSON.stringify(roles.bake?.parameters)]);
    const views = this.#recipe(first, 'bake').valueOf('atlas_views');
    const bake = () => new Atlases(this.#backend, mesh.geometry, (more) => this.#each(this.#materials('bake', undefined, more)), views, first.style.bake_resolution);
    this.#atlases = cached(mesh.geometry, `atlases ${key} ${views} ${first.style.bake_resolution}`, bake);
  }

  /**
   * The mesh itself shows nothing. Gives the twin that shows it from near by.
   * @param {THREE.Material | THREE.Material[]} material
   * @param {Atlases} atlases
   */
  #addImpostor(material, { quad, readers }) {
    const [{ mesh }, [first]] = [this, this.#surfaces];
    const recipe = this.#recipe(first, 'impostor', readers);
    const { near, chooser } = nearTwinOf(mesh, material, () => recipe.valueOf('impostor_distance'));
    const [card] = this.#materials('impostor', (it) => it === first, readers);
    const far = twinOf(mesh, quad, card);
    Object.assign(near, { customDepthMaterial: mesh.customDepthMaterial }, this.#hooksFor(near));
    Object.assign(far, this.#shadowsOf(first, 'impostor', readers), this.#hooksFor(far));
    for (const twin of [near, far]) follow(twin, 'castShadow', () => mesh.castShadow);
    this.#attach(mesh, chooser);
    this.#attach(mesh, far);
    this.#borrow('material', this.#each(this.#surfaces.map(({ own }) => {
      const hidden = NOTHING.clone();
      standFor(hidden, own);
      return hidden;
    })));
    return near;
  }
}
