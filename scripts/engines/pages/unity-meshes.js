// What Unity would hand to the shaders: the pack's meshes as glTFast imports them, posed, in a left-handed world.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { Figure } from '../../../assets/packs/three/pack/scene/figure.js';
import { hullOf } from '../../../assets/packs/three/shadelab/hull.js';
import { readersOf } from '../../../assets/packs/three/shadelab/own-material.js';
import { Wearer } from '../../../assets/packs/three/shadelab/wearer.js';

/**
 * @typedef {object} Renderer
 * @property {THREE.BufferGeometry} geometry
 * @property {THREE.Matrix4} objectToWorld
 * @property {boolean} [isMirrored] Its transform has an odd number of negative scales.
 * @property {any} entry One of a look's materials.
 * @property {Record<string, any>} values Its properties.
 * @property {any} [flood] The entry and the values of the line that it is a mask for.
 */

export const MIRROR = new THREE.Matrix4().makeScale(-1, 1, 1);

/** @param {THREE.Matrix4} matrix */
function mirrored(matrix) {
  return MIRROR.clone().multiply(matrix).multiply(MIRROR);
}

/**
 * In the order of `Attributes` in Mesh.hlsl. `intoDrawn` takes a skinned vertex to the space that it is drawn from.
 * @param {THREE.SkinnedMesh} mesh
 * @param {THREE.BufferGeometry} drawn
 * @param {THREE.Matrix4} intoDrawn
 */
function importedGeometry(mesh, { attributes, morphAttributes, index }, intoDrawn) {
  const bones = mesh.skeleton?.bones.map((bone, at) => mirrored(bone.matrixWorld.clone().multiply(mesh.skeleton.boneInverses[at])).premultiply(intoDrawn));
  /** @type {number[][]} */
  const lists = Array.from({ length: 8 }, () => []);
  for (let at = 0; at < attributes.position.count; at++) {
    const read = (/** @type {string} */ name, /** @type {number[]} */ absent) => absent.map((it, part) => attributes[name]?.getComponent(at, part) ?? it);
    const [position, normal] = /** @type {const} */ (['position', 'normal']).map((name) => {
      const vector = new THREE.Vector3(...read(name, [0, 0, 0]));
      morphAttributes[name]?.forEach((moves, target) => vector.addScaledVector(new THREE.Vector3().fromBufferAttribute(moves, at), Number(mesh.morphTargetInfluences?.[target])));
      return vector.applyMatrix4(MIRROR);
    });
    const tangent = new THREE.Vector3(...read('tangent', [1, 0, 0])).applyMatrix4(MIRROR);
    if (bones) {
      const [joints, weights, skin] = [read('skinIndex', [0, 0, 0, 0]), read('skinWeight', [0, 0, 0, 0]), new THREE.Matrix4()];
      skin.fromArray(skin.elements.map((_, part) => joints.reduce((sum, joint, slot) => sum + bones[joint].elements[part] * weights[slot], 0)));
      position.applyMatrix4(skin);
      [normal, tangent].forEach((it) => it.transformDirection(skin));
    }
    const uvs = ['uv', 'uv1'].map((name) => read(name, [0, 1])).map(([u, v]) => [u, 1 - v]);
    const rest = ['position', 'normal'].map((name) => read(name, [0, 0, 0])).map(([x, y, z]) => [-x, y, z]);
    [[...position], [...normal], [...tangent, 1], read('color', [1, 1, 1, 1]), ...uvs, ...rest].forEach((values, list) => lists[list].push(...values));
  }
  const geometry = new THREE.BufferGeometry().setIndex([...(index?.array ?? [])].map((_, at, all) => all[at + [0, 1, -1][at % 3]]));
  lists.forEach((list, at) => geometry.setAttribute(`attribute${at}`, new THREE.Float32BufferAttribute(list, list.length / attributes.position.count)));
  return geometry.setAttribute('position', geometry.attributes.attribute0);
}

/**
 * Unity keeps an image's bottom row first.
 * @param {THREE.Texture<any>} own
 */
async function flipped(own) {
  const image = await createImageBitmap(own.image, { imageOrientation: 'flipY', premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
  return Object.assign(own.clone(), { source: new THREE.Texture(image).source, needsUpdate: true });
}

/**
 * What `Garment.cs` gives a material.
 * @param {any} entry
 * @param {Wearer} wearer
 * @param {any} mesh
 * @param {THREE.Matrix4} pivotFromDrawn
 */
async function propertiesOf(entry, wearer, mesh, pivotFromDrawn) {
  const [values, readers] = [{ ...wearer.look.parameters, ...entry.parameters }, readersOf(mesh.material, false)];
  for (const name of entry.kept.filter((/** @type {string} */ it) => it in readers)) {
    const value = readers[name](name === 'surface_color' ? values[name].slice(0, 3) : values[name]);
    if (value?.isTexture) value.userData.inUnity ??= Object.defineProperty({}, 'texture', { value: await flipped(value) });
    values[name] = value?.userData?.inUnity.texture ?? value;
  }
  for (const [prefix, matrix] of Object.entries({ rest: wearer.restFrom(mesh), object: pivotFromDrawn, head: wearer.restFromHead(mesh) })) {
    [...'xyz'].forEach((axis, row) => (values[`${prefix}_${axis}`] = matrix.elements.filter((_, at) => at % 4 === row)));
  }
  const all = { ...values, ...wearer.overrides, mask_number: wearer.number % 24, msaa_samples: 4, _IsDeformed: Number(Boolean(mesh.skeleton || mesh.morphTargetInfluences)) };
  // A material takes only what its shader declares.
  return Object.fromEntries(Object.entries(all).filter(([name]) => entry.shader.properties.includes(name)));
}

/** @type {Map<THREE.BufferGeometry, THREE.BufferGeometry>} Of meshes that nothing deforms. */
const still = new Map();

/**
 * @param {any} mesh
 * @param {Wearer} wearer
 * @returns {Promise<Renderer[]>}
 */
async function renderersOf(mesh, wearer) {
  const style = wearer.styleFor(mesh, mesh.material);
  const roles = Object.fromEntries(style.materials.map((it) => [it.role, it]));
  // Unity draws a skin from its root bone, with the scale baked into its vertices.
  const [place, turn] = [new THREE.Vector3(), new THREE.Quaternion()];
  mesh.skeleton?.bones[0].matrixWorld.decompose(place, turn, new THREE.Vector3());
  const world = mesh.skeleton ? new THREE.Matrix4().compose(place, turn.normalize(), new THREE.Vector3(1, 1, 1)) : mesh.matrixWorld;
  const pivot = (style.pivot && wearer.ancestorNamed(mesh, style.pivot)) || wearer.object;
  const valuesOf = (/** @type {any} */ entry) => propertiesOf(entry, wearer, mesh, pivot.matrixWorld.clone().invert().multiply(world));
  const hull = roles.line && hullOf(mesh, [{ ...style.hull, hasCreases: style.hull.strips === 'all' }]);
  const drawn = [[roles.surface, mesh.geometry], [roles.line, style.hull.has_shell && hull?.shell], [roles.line, hull?.strips], [roles.mask, mesh.geometry]];
  return Promise.all(drawn.filter((pair) => pair.every(Boolean)).map(async ([entry, own]) => {
    const geometry = still.get(own) ?? importedGeometry(mesh, own, mirrored(world).invert());
    if (!mesh.skeleton && !mesh.morphTargetInfluences) still.set(own, geometry);
    const flood = entry === roles.mask && { entry: roles.flood, values: await valuesOf(roles.flood) };
    return { geometry, objectToWorld: mirrored(world), isMirrored: mesh.matrixWorld.determinant() < 0, entry, values: await valuesOf(entry), flood };
  }));
}

/**
 * The scene as `SceneBuilder.cs` and `Figure.cs` make it, where each copy is a model of its own.
 * @param {string} folder
 * @param {import('../../../assets/packs/three/pack/scene/figure.js').NodeEntry[]} nodes
 * @param {Record<string, any>} looks
 * @param {number} time
 */
export async function sceneAt(folder, nodes, looks, time) {
  const [root, figures, worn] = [new THREE.Group(), /** @type {Figure[]} */ ([]), /** @type {[THREE.Mesh, Wearer][]} */ ([])];
  for (const entry of nodes) {
    const model = entry.model ? await new GLTFLoader().loadAsync(`${folder}/${entry.model}`) : undefined;
    const figure = new Figure({ ...entry, is_instanced: false }, model, /** @type {any} */ ({ setParameter() {} }));
    (figures[entry.parent] ?? root).add(figure);
    figures.push(figure);
    for (const [copy_number, copy] of figure.models.entries()) {
      const wearer = Object.assign(new Wearer(copy, looks[entry.look]), { overrides: { copy_number } });
      for (const mesh of /** @type {THREE.Mesh[]} */ (copy.getObjectsByProperty('isMesh', true))) worn.push([mesh, wearer]);
    }
  }
  worn.forEach(([mesh, wearer]) => wearer.restFrom(mesh));
  figures.forEach((it) => it.poseAt(time));
  figures.forEach((it) => it.arrangeCopies(new THREE.Camera()));
  root.updateMatrixWorld(true);
  const renderers = [];
  for (const [mesh, wearer] of worn) renderers.push(...await renderersOf(mesh, wearer));
  return { renderers, lamps: lampsOf(figures) };
}

/**
 * The first four lamps, as the stand-in for URP's lighting reads them: one to each row of two matrices.
 * @param {Figure[]} figures
 */
function lampsOf(figures) {
  const lamps = figures.filter((it) => it.entry.lamp_range > 0);
  const places = lamps.map((it) => [...new THREE.Vector3().setFromMatrixPosition(mirrored(it.matrixWorld)), it.entry.lamp_range ** -2]);
  const colors = lamps.map(({ entry }) => [...entry.lamp_color.map((part) => part * entry.lamp_intensity), 0]);
  const rows = (/** @type {number[][]} */ lists) => new THREE.Matrix4().fromArray([...lists.flat(), ...Array(16).fill(0)]).transpose();
  return { _LampPlaces: rows(places), _LampColors: rows(colors) };
}
