// Flood outlines and edges. Their passes run as the line is about to be drawn, so a plain `render` is all that a game needs.
import * as THREE from 'three';
import { follow, marked } from './twin.js';
import { drawAside, isShown, noteView, pictureSize } from './view.js';

/**
 * @typedef {object} Member One mesh's share of a flood.
 * @property {THREE.Mesh} mask
 * @property {import('./types.js').Recipe} recipe
 * @property {() => boolean} isOn
 */

const QUAD = new THREE.PlaneGeometry(2, 2);
/** It shows meshes without becoming their parent. */
const ASIDE = Object.assign(new THREE.Scene(), { matrixWorldAutoUpdate: false });
/** A scene that a game has dropped takes its members with it. @type {Set<WeakRef<Flood>>} */
const floods = new Set();
/** A mask and two pictures of seeds, for each flood that is drawn in one picture. @type {WeakMap<object, THREE.RenderTarget[][]>} */
const pools = new WeakMap();

/** @param {THREE.Object3D} object */
function rootOf(object) {
  while (object.parent) object = object.parent;
  return object;
}

/** @param {THREE.Material} material */
function coverOf(material) {
  return Object.assign(marked(new THREE.Mesh(QUAD, material)), { frustumCulled: false });
}

/**
 * @param {import('./types.js').Backend} backend
 * @param {number} rank
 */
function targetsOf(backend, rank) {
  const [pool, options] = [pools.get(backend) ?? [], { type: THREE.HalfFloatType, minFilter: THREE.NearestFilter, magFilter: THREE.NearestFilter }];
  pools.set(backend, pool);
  return (pool[rank] ??= [true, false, false].map((depthBuffer) => backend.target({ ...options, depthBuffer })));
}

/** Each flooded mesh has one. Of those that look alike, the first draws the line for them all. */
export class Flood {
  #jump = 1;
  #maskTarget;
  #seeds;
  #reference = new WeakRef(this);

  /**
   * @param {import('./types.js').Backend} backend
   * @param {THREE.Mesh} mesh
   * @param {Member} member
   */
  constructor(backend, mesh, { mask, recipe, isOn }) {
    this.backend = backend;
    this.mesh = mesh;
    this.mask = mask;
    this.recipe = recipe;
    this.isOn = isOn;
    [this.#maskTarget, this.#seeds] = targetsOf(backend, 0);
    // It is in no scene's tree, so nothing works these out for it.
    for (const name of ['matrixWorld', 'bindMatrixInverse'].filter((it) => it in mesh)) follow(mask, name, () => Reflect.get(mesh, name));
    /** @type {Record<string, () => any>} */
    const readers = { mask_map: () => this.#maskTarget.texture, seed_map: () => this.#seeds.texture, jump: () => this.#jump };
    const valueOf = (/** @type {string} */ name) => readers[name]?.() ?? recipe.valueOf(name);
    const [seeding, jumping, line] = /** @type {const} */ (['SEEDING', 'JUMPING', undefined]).map((pass) => coverOf(backend.material({ ...recipe, valueOf, pass })));
    this.passes = { seeding, jumping };
    /** It belongs in the scene. */
    this.line = Object.assign(line, { renderOrder: recipe.state.order, layers: mesh.layers });
    follow(line, 'visible', () => this.#alike().next().value === this);
    follow(line, 'castShadow', () => false);
    line.onBeforeRender = (_renderer, scene, camera) => this.#spread(scene, camera);
    floods.add(this.#reference);
  }

  dispose() {
    floods.delete(this.#reference);
    [this.line, ...Object.values(this.passes)].forEach((it) => it.material.dispose());
  }

  #appearance() {
    const { entry, valueOf } = this.recipe;
    return JSON.stringify([entry.shader.name, ...entry.shader.parameters.filter((it) => it.startsWith('outline_')).map(valueOf)]);
  }

  /** The floods that show in its scene. */
  * #shown() {
    const root = rootOf(this.mesh);
    for (const reference of floods) {
      const other = reference.deref();
      if (!other) floods.delete(reference);
      else if (other.isOn() && isShown(other.mesh) && rootOf(other.mesh) === root) yield other;
    }
  }

  * #alike() {
    const appearance = this.#appearance();
    for (const other of this.#shown()) if (other.#appearance() === appearance) yield other;
  }

  /**
   * @param {THREE.Scene} scene
   * @param {THREE.Camera} camera
   */
  #spread(scene, camera) {
    const rank = [...new Set([...this.#shown()].map((it) => it.#appearance()))].indexOf(this.#appearance());
    const [{ renderer }, [mask, ...seeds]] = [this.backend, targetsOf(this.backend, rank)];
    this.#maskTarget = mask;
    const { x: width, y: height } = pictureSize(renderer);
    /** @type {(children: THREE.Object3D[], target: THREE.RenderTarget) => void} */
    const draw = (children, target) => drawAside(renderer, Object.assign(ASIDE, { children }), camera, target);
    mask.setSize(width * 2, height * 2);
    draw([...this.#alike()].map((it) => it.mask), mask);
    /** @param {THREE.Mesh} pass */
    const run = (pass) => {
      const target = seeds[Number(this.#seeds === seeds[0])];
      pass.layers.enableAll();
      target.setSize(width, height);
      draw([pass], target);
      this.#seeds = target;
    };
    run(this.passes.seeding);
    const [thickness, inner, ratio, glow, wobble] = ['thickness', 'inner_width', 'lit_ratio', 'glow', 'wobble'].map((it) => this.recipe.valueOf(`outline_${it}`) ?? 0);
    const reach = Math.max(thickness, inner / 2) * Math.max(ratio, 1) + glow + wobble + 2;
    for (this.#jump = 2 ** Math.floor(Math.log2(reach)); this.#jump >= 1; this.#jump /= 2) run(this.passes.jumping);
    ASIDE.children = [];
    noteView(renderer, scene, camera);
  }
}
