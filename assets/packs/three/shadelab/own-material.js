// Reads a game's own material in the terms of a look's shaders.
import * as THREE from 'three';

/** What three.js calls each map. */
const MAPS = { base: 'map', normal: 'normalMap', finish: 'roughnessMap', occlusion: 'aoMap', emission: 'emissiveMap' };

/** @type {WeakMap<THREE.Material, THREE.Material>} The game's material that each of ours stands for. */
export const ownMaterials = new WeakMap();

/**
 * A shader of the game's own cannot be read.
 * @param {any} own
 */
export function isReadable(own) {
  return own.color?.isColor === true && !own.colorNode && !own.positionNode;
}

/**
 * @param {any} own
 * @returns {THREE.Texture[]}
 */
function mapsOf(own) {
  return Object.values(MAPS).map((name) => own[name]).filter(Boolean);
}

/**
 * glTF's v points down, and that of three.js's own shapes and images points up.
 * @param {any} own
 * @param {THREE.BufferGeometry} geometry
 */
function isVUp(own, geometry) {
  return mapsOf(own)[0]?.flipY ?? geometry.type !== 'BufferGeometry';
}

/**
 * Each that is true switches on some of a shader's code.
 * @param {any} own
 * @param {THREE.Mesh} mesh
 * @returns {Record<string, boolean>}
 */
export function factsOf(own, mesh) {
  const adds = own.blending === THREE.AdditiveBlending;
  const isCutOut = !adds && (own.alphaHash || (own.alphaTest > 0 && !own.transparent));
  const isMoved = (/** @type {THREE.Texture} */ map) => map.channel > 0 || map.rotation !== 0 || map.offset.length() > 0 || map.repeat.x !== 1 || map.repeat.y !== 1 || !map.matrixAutoUpdate;
  return {
    ...Object.fromEntries(Object.entries(MAPS).map(([slot, name]) => [`OWN_${slot.toUpperCase()}_MAP`, Boolean(own[name])])),
    OWN_EMISSION: own.emissive?.getHex() > 0,
    OWN_UV_TRANSFORM: mapsOf(own).some(isMoved),
    OWN_CUTOUT: isCutOut,
    OWN_BLEND: own.transparent && !adds && !isCutOut,
    OWN_ADD: adds,
    OWN_TWO_SIDED: own.side !== THREE.FrontSide,
    OWN_VERTEX_COLORS: (own.vertexColors && mesh.geometry.hasAttribute('color')) || Boolean(/** @type {any} */ (mesh).instanceColor),
    OWN_MESH_COLORS: mesh.geometry.hasAttribute('color'),
    OWN_FACETS: own.flatShading === true || !mesh.geometry.hasAttribute('normal'),
    OWN_V_UP: isVUp(own, mesh.geometry),
  };
}

/**
 * The shader's v points down, so where the game's points up, the map's matrix goes between two flips.
 * @param {THREE.Texture | undefined} map
 * @param {boolean} vIsUp
 */
function placingOf(map, vIsUp) {
  if (map?.matrixAutoUpdate) map.updateMatrix();
  const [ux, uy, , vx, vy, , x, y] = map?.matrix.elements ?? [1, 0, 0, 0, 1, 0, 0, 0];
  const set = Math.min(map?.channel ?? 0, 1);
  return vIsUp ? { transform: [ux, -uy, -vx, vy], offset: [x + vx, 1 - y - vy, set] } : { transform: [ux, uy, vx, vy], offset: [x, y, set] };
}

/**
 * Each gives a parameter's value at this moment, from the look's own value for it.
 * @param {any} own
 * @param {boolean} vIsUp
 * @returns {Record<string, (given: any) => any>}
 */
export function readersOf(own, vIsUp) {
  const ofMaps = Object.entries(MAPS).flatMap(([slot, name]) => [
    [`${slot}_map`, () => own[name]],
    [`${slot}_transform`, () => placingOf(own[name], vIsUp).transform],
    [`${slot}_offset`, () => placingOf(own[name], vIsUp).offset],
  ]);
  return {
    ...Object.fromEntries(ofMaps),
    surface_color: (tint) => [...tint].map((part, channel) => part * (own.color?.toArray()[channel] ?? 1)),
    surface_opacity: (tint) => tint * own.opacity,
    surface_cutoff: () => own.alphaTest || 0.5,
    surface_emission: () => [...(own.emissive ?? [0, 0, 0])].map((part) => part * (own.emissiveIntensity ?? 1)),
    surface_metallic: () => own.metalness ?? 0,
    surface_roughness: () => own.roughness ?? 0.8,
    normal_strength: () => own.normalScale?.x ?? 1,
    occlusion_strength: () => own.aoMapIntensity ?? 1,
  };
}

/**
 * So that `mesh.material.color.set(…)` and the like go on working.
 * @param {THREE.Material} material
 * @param {any} own
 */
export function standFor(material, own) {
  ownMaterials.set(material, own);
  for (const name of ['name', 'color', 'emissive', 'emissiveIntensity', 'opacity', 'map', 'userData', 'clippingPlanes'].filter((it) => it in own)) {
    Object.defineProperty(material, name, { get: () => own[name], set(value) { own[name] = value; }, enumerable: true });
  }
}
