// Makes small models that the built-in ones have no match for. Each function gives the path of a temporary file.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/**
 * @param {string} name
 * @param {(Float32Array | Uint32Array)[]} lists
 * @param {number} vectors How many of the lists, from the first, hold three numbers to an item.
 * @param {object} rest
 */
function written(name, lists, vectors, rest) {
  const accessor = (/** @type {Float32Array | Uint32Array} */ it, /** @type {number} */ at) => ({
    bufferView: at,
    componentType: it instanceof Float32Array ? 5126 : 5125,
    ...(at < vectors ? { type: 'VEC3', count: it.length / 3 } : { type: 'SCALAR', count: it.length }),
  });
  const model = {
    asset: { version: '2.0' },
    buffers: lists.map((it) => ({ byteLength: it.byteLength, uri: `data:application/octet-stream;base64,${Buffer.from(it.buffer).toString('base64')}` })),
    bufferViews: lists.map((it, buffer) => ({ buffer, byteLength: it.byteLength })),
    accessors: lists.map(accessor),
    scenes: [{ nodes: [0] }],
    ...rest,
  };
  const file = path.join(fs.mkdtempSync(path.join(os.tmpdir(), 'shadelab-')), name);
  fs.writeFileSync(file, JSON.stringify(model));
  return file;
}

/** Four wedges that share one mesh and one material. A clip lifts the sign. */
export function signpost() {
  const lists = [
    new Float32Array([-0.5, -0.4, 0.1, 0.5, -0.4, 0.1, 0.2, 0.5, 0, 0, -0.4, -0.3]),
    new Float32Array([0.6, 1.4, 0, 0.9, 2.2, 0]),
    new Float32Array([0, 4]),
    new Uint32Array([0, 1, 2, 1, 3, 2, 3, 0, 2, 0, 3, 1]),
  ];
  return written('signpost.gltf', lists, 2, {
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 3 }] }],
    nodes: [
      { name: 'Post', mesh: 0, children: [1, 2, 3] },
      { name: 'Sign', mesh: 0, translation: [0.6, 1.4, 0], rotation: [0, 0.6, 0, 0.8] },
      { name: 'Lamp', mesh: 0, translation: [-0.5, 1, 0] },
      { name: 'Spare', mesh: 0, translation: [0, 0.4, 0.8] },
    ],
    animations: [{ samplers: [{ input: 2, output: 1 }], channels: [{ sampler: 0, target: { node: 1, path: 'translation' } }] }],
  });
}

/** It has two morph targets: one rests at a weight, and a clip drives the other. */
export function morphingTent() {
  const lists = [
    [-1, 0, 1, 1, 0, 1, 1, 0, -1, -1, 0, -1, 0, 0.5, 0],
    [...Array(12).fill(0), 0, 1.5, 0],
    [-1, 0, 0, ...Array(12).fill(0)],
    [0, 4],
    [0.6, 0, 0.6, 2],
  ].map((numbers) => new Float32Array(numbers));
  const all = [...lists, new Uint32Array([0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 0, 2, 1, 0, 3, 2])];
  const mesh = { primitives: [{ attributes: { POSITION: 0 }, indices: 5, targets: [{ POSITION: 1 }, { POSITION: 2 }] }], weights: [0.6, 0] };
  return written('tent.gltf', all, 3, {
    meshes: [mesh],
    nodes: [{ mesh: 0 }],
    animations: [{ samplers: [{ input: 3, output: 4 }], channels: [{ sampler: 0, target: { node: 0, path: 'weights' } }] }],
  });
}
