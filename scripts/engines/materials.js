// Small glTF files that each show one feature of MToon or of glTF's own materials, on a ball.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';

const FOLDER = fileURLToPath(new URL('../../target/judges/materials', import.meta.url));
const [RINGS, SPOKES] = [32, 48];

/** @type {Record<string, (u: number, v: number) => number[]>} */
const IMAGES = {
  tiles: (u, v) => [0.3 + 0.7 * u, (Math.floor(u * 8) + Math.floor(v * 4)) % 2 ? 0.9 : 0.5, 0.3 + 0.7 * v, 1],
  waves: (u, v) => [0.5 + 0.5 * Math.sin(u * 25), 0.5 + 0.5 * Math.sin(v * 12), 0.5 + 0.5 * Math.cos(v * 6), 1],
  bumps: (u, v) => [0.5 + 0.25 * Math.sin(u * 50), 0.5 + 0.25 * Math.sin(v * 25), 0.93, 1],
  // three.js weakens a normal map along the axis where its texels are longer, unless there are tangents.
  ridges: (_, v) => [0.5, 0.5 + 0.25 * Math.sin(v * 25), 0.93, 1],
  // three-vrm reads a shift map as sRGB, where the specification has it linear. They agree on black and white.
  stripes: (u) => [Math.floor(u * 16) % 2, 0, 0, 1],
  holes: (u, v) => [0.9, 0.6, 0.2, 0.5 + 0.5 * Math.sin(u * 25) * Math.sin(v * 12)],
};
const [TILES, WAVES, BUMPS, RIDGES, STRIPES, HOLES] = [0, 1, 2, 3, 4, 5].map((index) => ({ index }));
const COLOR = { baseColorFactor: [0.8, 0.5, 0.3, 1] };

/**
 * @param {object} mtoon
 * @param {object} [more]
 */
function toon(mtoon, more) {
  const extensions = { VRMC_materials_mtoon: { specVersion: '1.0', shadeColorFactor: [0.2, 0.1, 0.25], ...mtoon } };
  return { pbrMetallicRoughness: COLOR, extensions, ...more };
}

/**
 * @param {number[]} color
 * @param {object} mtoon
 */
function layer(color, mtoon) {
  return toon(mtoon, { alphaMode: 'BLEND', pbrMetallicRoughness: { baseColorFactor: color } });
}

const TEXTURED = { pbrMetallicRoughness: { baseColorTexture: TILES } };
const RIM = { parametricRimColorFactor: [0.1, 0.5, 0.6], parametricRimFresnelPowerFactor: 2, parametricRimLiftFactor: 0.15, rimLightingMixFactor: 0.5 };
const LINE = { outlineWidthMode: 'worldCoordinates', outlineWidthFactor: 0.12, outlineColorFactor: [0.3, 0.9, 0.7] };

/** @typedef {{ materials: object[], legacy?: object, tangents?: boolean, colors?: boolean, outline?: boolean }} Feature */
/** @type {Record<string, Feature>} */
const FEATURES = {
  'mtoon-plain': { materials: [toon({})] },
  'mtoon-shift': { materials: [toon({ shadingShiftFactor: 0.45, shadingToonyFactor: 0.8 })] },
  'mtoon-soft': { materials: [toon({ shadingShiftFactor: -0.2, shadingToonyFactor: 0.1 })] },
  'mtoon-bright-shade': { materials: [toon({ shadeColorFactor: [0.1, 0.2, 0.9] })] },
  'mtoon-shift-map': { materials: [toon({ shadingShiftFactor: -0.4, shadingShiftTexture: { ...STRIPES, scale: 0.7 } })] },
  'mtoon-shade-map': { materials: [toon({ shadeColorFactor: [0.6, 0.6, 0.6], shadeMultiplyTexture: WAVES }, TEXTURED)] },
  'mtoon-rim': { materials: [toon(RIM)] },
  'mtoon-rim-map': { materials: [toon({ ...RIM, rimMultiplyTexture: WAVES })] },
  'mtoon-matcap': { materials: [toon({ matcapTexture: TILES, matcapFactor: [0.2, 0.4, 0.5], rimMultiplyTexture: WAVES })] },
  'mtoon-emission': { materials: [toon({}, { emissiveFactor: [0.1, 0.3, 0.5], emissiveTexture: WAVES })] },
  'mtoon-normal-map': { materials: [toon({ shadingToonyFactor: 0.5 }, { normalTexture: RIDGES })] },
  'mtoon-scroll': { materials: [toon({ uvAnimationScrollXSpeedFactor: 0.3, uvAnimationScrollYSpeedFactor: -0.2 }, TEXTURED)] },
  'mtoon-turn': { materials: [toon({ uvAnimationRotationSpeedFactor: 0.7, uvAnimationScrollXSpeedFactor: 0.2, uvAnimationMaskTexture: WAVES }, TEXTURED)] },
  'mtoon-vertex-colors': { materials: [toon({})], colors: true },
  'mtoon-queue': { materials: [layer([1, 0, 0, 0.8], { renderQueueOffsetNumber: -1 }), layer([0, 1, 0, 0.8], { renderQueueOffsetNumber: -4 })] },
  'mtoon-depth-write': { materials: [layer([1, 0, 0, 0.6], {}), layer([0, 0, 1, 0.6], { transparentWithZWrite: true, renderQueueOffsetNumber: 3 })] },
  'mtoon-line': { materials: [toon({ ...LINE, outlineLightingMixFactor: 0 })], outline: true },
  'mtoon-lit-line': { materials: [toon({ ...LINE, outlineLightingMixFactor: 0.8, shadeMultiplyTexture: WAVES }, TEXTURED)], outline: true },
  'mtoon0-shading': {
    materials: [{}],
    legacy: {
      floatProperties: { _ShadeShift: -0.3, _ShadeToony: 0.5, _RimFresnelPower: 3, _RimLift: 0.1 },
      vectorProperties: { _Color: [0.9, 0.7, 0.6, 1], _ShadeColor: [0.5, 0.4, 0.6, 1], _RimColor: [0.3, 0.6, 0.7, 1] },
    },
  },
  'mtoon0-maps': {
    materials: [{}],
    legacy: {
      floatProperties: { _UvAnimScrollX: 0.2, _UvAnimScrollY: 0.3 },
      vectorProperties: { _Color: [0.7, 0.7, 0.7, 1], _ShadeColor: [0.5, 0.5, 0.5, 1], _MainTex: [0.1, 0.2, 2, 1.5] },
      textureProperties: { _MainTex: 0, _ShadeTexture: 0, _SphereAdd: 1, _RimTexture: 1 },
    },
  },
  'gltf-tangents': { materials: [{ normalTexture: BUMPS }], tangents: true },
  'gltf-back-faces': { materials: [{ pbrMetallicRoughness: { baseColorTexture: HOLES }, normalTexture: RIDGES, alphaMode: 'MASK', alphaCutoff: 0.6, doubleSided: true }] },
  'metal-rough': { materials: [{ pbrMetallicRoughness: { ...COLOR, metallicFactor: 1, roughnessFactor: 1 } }] },
  'metal-satin': { materials: [{ pbrMetallicRoughness: { metallicFactor: 1, roughnessFactor: 0.6 } }] },
};

/** @param {(u: number, v: number) => number[]} texel */
function imageUri(texel) {
  const png = new PNG({ width: 128, height: 128 });
  for (let at = 0; at < 128 * 128; at++) png.data.set(texel((at % 128) / 128, Math.floor(at / 128) / 128).map((it) => Math.round(it * 255)), at * 4);
  return `data:image/png;base64,${PNG.sync.write(png).toString('base64')}`;
}

/**
 * Its tangents are turned from the way that u runs, so that a reader which ignores them is found out.
 * @param {Feature} feature
 */
function ball(feature) {
  /** @type {Record<string, number[][]>} */
  const attributes = { POSITION: [], NORMAL: [], TEXCOORD_0: [], TANGENT: [], COLOR_0: [] };
  const indices = [];
  for (let ring = 0; ring <= RINGS; ring++) {
    for (let spoke = 0; spoke <= SPOKES; spoke++) {
      const [round, down, at] = [(spoke / SPOKES) * 2 * Math.PI, (ring / RINGS) * Math.PI, ring * (SPOKES + 1) + spoke];
      const normal = [Math.sin(round) * Math.sin(down), Math.cos(down), Math.cos(round) * Math.sin(down)];
      const [east, south] = [[Math.cos(round), 0, -Math.sin(round)], [Math.sin(round) * Math.cos(down), -Math.sin(down), Math.cos(round) * Math.cos(down)]];
      attributes.POSITION.push(normal);
      attributes.NORMAL.push(normal);
      attributes.TEXCOORD_0.push([spoke / SPOKES, ring / RINGS]);
      if (feature.tangents) attributes.TANGENT.push([...east.map((it, axis) => 0.6 * it + 0.8 * south[axis]), 1]);
      if (feature.colors) attributes.COLOR_0.push([1, 0, 0]);
      if (ring < RINGS && spoke < SPOKES) indices.push([at], [at + SPOKES + 1], [at + 1], [at + 1], [at + SPOKES + 1], [at + SPOKES + 2]);
    }
  }
  return { attributes: Object.entries(attributes).filter(([, values]) => values.length > 0), indices };
}

/** @param {Feature} feature */
function documentOf(feature) {
  const { attributes, indices } = ball(feature);
  const lists = [...attributes.map(([, values]) => values), indices];
  const bytes = lists.map((list) => Buffer.from((list === indices ? Uint32Array : Float32Array).from(list.flat()).buffer));
  const typeOf = (/** @type {number[][]} */ list) => (list === indices ? { componentType: 5125, type: 'SCALAR' } : { componentType: 5126, type: `VEC${list[0].length}` });
  const primitive = { attributes: Object.fromEntries(attributes.map(([name], place) => [name, place])), indices: attributes.length };
  return {
    asset: { version: '2.0' },
    extensionsUsed: ['VRMC_materials_mtoon'],
    extensions: feature.legacy ? { VRM: { materialProperties: [{ shader: 'VRM/MToon', ...feature.legacy }] } } : {},
    buffers: bytes.map((it) => ({ byteLength: it.length, uri: `data:application/octet-stream;base64,${it.toString('base64')}` })),
    bufferViews: bytes.map((it, buffer) => ({ buffer, byteLength: it.length })),
    accessors: lists.map((list, bufferView) => ({ bufferView, count: list.length, ...typeOf(list), ...(bufferView === 0 ? { min: [-1, -1, -1], max: [1, 1, 1] } : {}) })),
    images: Object.values(IMAGES).map((texel) => ({ uri: imageUri(texel) })),
    textures: Object.values(IMAGES).map((_, source) => ({ source })),
    materials: feature.materials,
    meshes: [{ primitives: feature.materials.map((_, material) => ({ ...primitive, material })) }],
    nodes: [{ mesh: 0, name: 'ball' }],
    scenes: [{ nodes: [0] }],
    scene: 0,
  };
}

/** Writes the files, and gives each one's path and whether its outline is to be drawn. */
export function featureFiles() {
  fs.mkdirSync(FOLDER, { recursive: true });
  return Object.entries(FEATURES).map(([name, feature]) => {
    const file = path.join(FOLDER, `${name}.gltf`);
    fs.writeFileSync(file, JSON.stringify(documentOf(feature)));
    return { name, file, outline: feature.outline ?? false };
  });
}

/**
 * @param {string} kind
 * @param {Buffer} bytes
 */
function chunk(kind, bytes) {
  const padded = Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, ' ')]);
  return Buffer.concat([Buffer.from(Uint32Array.of(padded.length).buffer), Buffer.from(kind), padded]);
}

/** Writes a ball as an avatar of each version of VRM, and gives the files. */
export function avatarFiles() {
  fs.mkdirSync(FOLDER, { recursive: true });
  return ['mtoon-shade-map', 'mtoon0-shading'].map((name) => {
    const { buffers, extensions, ...document } = documentOf(FEATURES[name]);
    const bytes = buffers.map((it) => Buffer.from(it.uri.split(',')[1], 'base64'));
    const bufferViews = bytes.map((it, at) => ({ buffer: 0, byteOffset: Buffer.concat(bytes.slice(0, at)).length, byteLength: it.length }));
    const json = { ...document, extensions: FEATURES[name].legacy ? extensions : { VRMC_vrm: {} }, bufferViews, buffers: [{ byteLength: Buffer.concat(bytes).length }] };
    const body = Buffer.concat([chunk('JSON', Buffer.from(JSON.stringify(json))), chunk('BIN\0', Buffer.concat(bytes))]);
    const file = path.join(FOLDER, `${name}.vrm`);
    fs.writeFileSync(file, Buffer.concat([Buffer.from('glTF'), Buffer.from(Uint32Array.of(2, body.length + 12).buffer), body]));
    return file;
  });
}
