// The scenes that the engines are judged on.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { featureFiles } from './materials.js';
import { morphingTent, signpost, walkerSheet } from './models.js';

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {string} input
 * @property {string[]} settings
 * @property {number} limit The percentage of pixels that may differ.
 * @property {string[]} engines
 * @property {number[]} [background] Pixels of this colour show nothing. With none, all count.
 * @property {boolean} [isPlain] It is packed without the strips along hard edges.
 * @property {number} [linePixels] The width of a black line around red things on white.
 * @property {string[]} [inCompatibility] More settings for Godot's Compatibility renderer, which part translucent
 *   layers: it blends sRGB numbers, so it cannot match where they overlap.
 */

const [STILL, RIGGED, PARTICLES] = [8, 12, 15];
const WITH_SHADERS = ['three', 'godot', 'unity', 'bevy'];
const TENT = morphingTent();
const SIGNPOST = signpost();
const WALKER = walkerSheet();
const MTOON = featureFiles().filter((it) => /rim-map|matcap|turn|shift-map|queue|lit-line|0-shading|emission/.test(it.name));
const GREY = [0x60, 0x70, 0x80];
const ON_WHITE = { background: [255, 255, 255], engines: [...WITH_SHADERS, 'gltf'] };

/**
 * @param {string} name
 * @param {number} limit
 * @param {Partial<Case>} more
 * @returns {Case}
 */
function scene(name, limit, more = {}) {
  const input = fileURLToPath(new URL(`scenes/${name.split('+')[0]}.toml`, import.meta.url));
  return { name, input, settings: [], limit, engines: WITH_SHADERS, background: GREY, ...more };
}

export const CASES = [
  scene('widths', STILL, { ...ON_WHITE, linePixels: 6 }),
  scene('widths+flood', STILL, { ...ON_WHITE, linePixels: 6, settings: ['outline.mode=flood'], engines: WITH_SHADERS }),
  scene('lines', STILL),
  scene('lines+miters', STILL, { isPlain: true, settings: ['outline.creases=false'] }),
  scene('lines+orthographic', STILL, { settings: ['camera.projection=orthographic', 'camera.height=5'] }),
  scene('floods', STILL),
  scene('widths+edges', STILL, { ...ON_WHITE, settings: ['outline.mode=edges'], engines: WITH_SHADERS }),
  scene('edges', STILL, { engines: ['three', 'godot'] }),
  scene('faces', RIGGED),
  scene('billboards', STILL),
  scene('triplanar', STILL),
  scene('characters', RIGGED),
  scene('morphs', RIGGED, { settings: [0, 1].map((object) => `object.${object}.mesh=${TENT}`) }),
  scene('toon', STILL),
  scene('mtoon', STILL, {
    settings: MTOON.map(({ file }, object) => `object.${object}.mesh=${file}`),
    inCompatibility: [`object.${MTOON.findIndex((it) => it.name.includes('queue'))}.visible=false`],
  }),
  scene('parts', RIGGED, { settings: [0, 1].map((object) => `object.${object}.mesh=${SIGNPOST}`) }),
  scene('inner', STILL),
  scene('copies', STILL),
  scene('sprites', RIGGED, { settings: [0, 1, 2, 3].map((object) => `object.${object}.sheet=${WALKER}`) }),
  scene('effects', PARTICLES),
  scene('bursts', PARTICLES, { inCompatibility: ['emitter.1.spread=2'] }),
  scene('lamps', PARTICLES),
  scene('lamps+bloom', PARTICLES, { settings: ['render.bloom=0.3', 'render.occlusion=0.4'] }),
  scene('environment', STILL, { background: undefined }),
  scene('daylight', STILL, { background: undefined }),
  scene('baked', RIGGED, { engines: ['gltf'] }),
  scene('parts+baked', RIGGED, { engines: ['gltf'], settings: [...[0, 1].map((object) => `object.${object}.mesh=${SIGNPOST}`), ...[0, 1, 2].map((object) => `object.${object}.shading=unlit`)] }),
  scene('baked+lit', STILL, { engines: ['gltf'], settings: ['object.rock.shading=pbr', 'object.block.shading=pbr'] }),
];

/**
 * @param {string} name One of the cases, or else anything that shadelab opens.
 * @returns {Case}
 */
export function caseNamed(name) {
  const other = { name: path.parse(name).name, input: name, settings: [], limit: PARTICLES, engines: [] };
  return CASES.find((it) => it.name === name) ?? other;
}
