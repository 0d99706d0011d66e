// Each feature, drawn off and on. What it changes in an engine has to be what it changes in shadelab.
// A whole outline or rim is a few percent of a picture, so comparing whole pictures cannot tell that one is missing.
import fs from 'node:fs';
import path from 'node:path';

/**
 * @typedef {object} Feature
 * @property {string} name
 * @property {string} thing Its table, with `; ` between the lines. It is placed in the middle of a cell.
 * @property {string} on What switches it on, as settings of that table.
 * @property {string[]} [engines] The ones that carry it, if not all that have shaders.
 * @property {string} [packed] What the pack gets in place of `on`, to show that the judge fails it.
 */
/** @typedef {{ name: string, off: string, on: string, cells: { name: string, box: number[], mustFail: boolean }[], packed: string }} Sheet */

/** How much the two changes may differ, as a share of shadelab's. A feature that is missing scores 100. */
export const LIMIT = 35;
export const BACKGROUND = [0x60, 0x70, 0x80];
const [COLUMNS, ROWS, DISTANCE, FOV] = [4, 3, 12, 20];
const SHADED = ['three', 'godot', 'unity', 'bevy'];
const ALL = [...SHADED, 'gltf'];

const BALL = '[[object]]; mesh = "sphere"; color = "#c06040"';
const FLAT = `${BALL}; shading = "unlit"`;
const BOX = '[[object]]; mesh = "cube"; color = "#f0c080"; rotation = [25, 35, 0]; scale = [0.7, 0.7, 0.7]';
const CARD = '[[object]]; mesh = "quad"; shading = "unlit"; texture = "letter"';
const ROCK = '[[object]]; mesh = "sphere"; shading = "pbr"; scale = [1.3, 1.3, 1.3]; triplanar.scale = 0.3';
const LINED = `${FLAT}; outline.mode = "pixels"; outline.thickness = 8`;
const SPARKS = '[[emitter]]; rate = 5; lifetime = 1; size = [0.6, 0.6]; velocity = [0, 0.3, 0]; color = "#ff4020"; color_end = "#ff4020"';

/** @type {Feature[]} */
const FEATURES = [
  { name: 'a line in pixels', thing: FLAT, on: 'outline.mode = "pixels"; outline.thickness = 5', engines: ALL },
  { name: 'a line scaled by FOV', thing: FLAT, on: 'outline.thickness = 5', engines: ALL },
  { name: 'a line in the world', thing: FLAT, on: 'outline.mode = "world"; outline.thickness = 10', engines: ALL },
  { name: 'a line round a box', thing: BOX, on: 'outline.mode = "pixels"; outline.thickness = 5' },
  { name: 'a flood', thing: FLAT, on: 'outline.mode = "flood"; outline.thickness = 6' },
  { name: "a flood's glow", thing: `${FLAT}; scale = [0.7, 0.7, 0.7]; outline.mode = "flood"; outline.color = "#ffffff"`, on: 'outline.glow = 12' },
  { name: 'inner lines', thing: `${BOX}; outline.thickness = 0`, on: 'outline.inner = 5' },
  { name: 'edges', thing: BOX, on: 'outline.mode = "edges"; outline.thickness = 5' },
  { name: 'a wobbling hull', thing: LINED, on: 'outline.wobble = 5' },
  { name: 'a wobbling crease', thing: `${BOX}; outline.mode = "pixels"; outline.inner = 4`, on: 'outline.wobble = 5' },
  { name: 'a rim in pixels', thing: `${BALL}; toon.rim_pixels = 6`, on: 'toon.rim = 1' },
  { name: 'a face', thing: `${BOX}; toon.shade = "#101030"`, on: 'toon.face = true' },
  { name: 'a face map', thing: `${BALL}; toon.shade = "#101030"`, on: 'toon.face_map = "letter"' },
  { name: 'a thinner lit side', thing: LINED, on: 'outline.lit_ratio = 0.1' },
  { name: 'a tinted line', thing: `${LINED}; outline.color = "#ffffff"`, on: 'outline.surface_tint = 1' },
  { name: "a line's greatest width", thing: LINED, on: 'outline.max_width = 3' },
  { name: 'a band of rim', thing: BALL, on: 'toon.rim = 1' },
  { name: 'a soft rim', thing: BALL, on: 'toon.rim = 1; toon.rim_power = 2; toon.rim_color = "#00ffc0"' },
  { name: 'a highlight', thing: BALL, on: 'toon.highlight = 1; toon.highlight_size = 25' },
  { name: 'more steps', thing: `${BALL}; toon.shade = "#101030"`, on: 'toon.steps = 4' },
  { name: 'a shade colour', thing: BALL, on: 'toon.shade = "#101060"' },
  { name: 'a ramp', thing: BALL, on: 'toon.ramp = "ramp-cool"' },
  { name: 'a matcap', thing: BALL, on: 'toon.matcap = "matcap-steel"' },
  { name: 'bent normals', thing: `${BOX}; toon.shade = "#101030"`, on: 'toon.sphere = 1' },
  { name: 'a triplanar albedo', thing: `${ROCK}; shading = "unlit"`, on: 'triplanar.albedo = "letter"', engines: ALL },
  { name: 'a triplanar normal map', thing: ROCK, on: 'triplanar.normal = "rock-normal"; triplanar.normal_strength = 3' },
  { name: 'a layer', thing: `${ROCK}; shading = "unlit"`, on: 'triplanar.layer = [{ albedo = "grass-albedo", slope = [0, 60] }]', engines: ALL },
  { name: 'a layer beneath', thing: `${ROCK}; shading = "unlit"`, on: 'triplanar.layer = [{ albedo = "bricks-albedo", altitude = [-99, 99], slope = [90, 180] }]', engines: ALL },
  {
    name: 'a painted layer',
    thing: `${ROCK}; shading = "unlit"; triplanar.layer = [{ albedo = "bricks-albedo", mask = "vertex-g" }]; paint_r = [[0, 0, 0, 9, 0]]`,
    on: 'paint_g = [[0, 0, 0.5, 0.5, 1]]',
    engines: ALL,
  },
  {
    name: 'parallax',
    thing: `${ROCK}; triplanar.albedo = "cobbles-albedo"; triplanar.height = "cobbles-height"`,
    on: 'triplanar.parallax = 0.15',
    engines: SHADED,
  },
  { name: 'hex tiling', thing: `${ROCK.replace('0.3', '1.2')}; triplanar.albedo = "letter"`, on: 'triplanar.hex = true' },
  { name: 'a billboard', thing: `${CARD}; rotation = [0, 70, 0]`, on: 'billboard = true', engines: ALL },
  { name: 'a spin', thing: `${CARD}; billboard.mode = "viewpoint"`, on: 'billboard.spin = 90', engines: ALL },
  { name: 'a flipbook', thing: `${CARD}; billboard.columns = 2; billboard.rows = 2; billboard.cross_fade = false`, on: 'billboard.frame_rate = 1' },
  { name: 'a size on screen', thing: `${CARD}; billboard.mode = "viewpoint"`, on: 'billboard.screen_size = 30' },
  { name: 'a cut-out', thing: CARD.replace('letter', 'oak-card'), on: 'alpha = "cutout"', engines: ALL },
  { name: 'fading', thing: BALL, on: 'opacity = 0.2' },
  { name: 'an impostor', thing: `${BOX}; scale = [0.9, 0.9, 0.9]; color = "#ffffff"; impostor.mode = "mesh"; impostor.views = 4`, on: 'impostor.mode = "flat"' },
  { name: 'particles', thing: `${SPARKS}; alpha = "add"; visible = false`, on: 'visible = true' },
  { name: 'a beam', thing: '[[beam]]; visible = false; width = 0.6', on: 'visible = true' },
  { name: 'a line that the pack has at half its width', thing: FLAT, on: 'outline.thickness = 6', packed: 'outline.thickness = 3', engines: ALL },
  { name: 'a rim that the pack lacks', thing: BALL, on: 'toon.rim = 1', packed: 'toon.rim = 0' },
];

/** These change the whole of `daylight`, so each has a pair of pictures to itself. */
export const SCENE_WIDE = [
  { name: 'shadows', off: 'render.shadows=false' },
  { name: 'haze', off: 'light.haze=0' },
  // Tone mapping leaves all below 0.7 as it is, so it needs a bright sun.
  { name: 'tone mapping', off: 'render.tonemap=false', both: ['light.intensity=6'] },
];

/**
 * Later lines take the place of earlier ones with the same key.
 * @param {string[]} lists
 */
function table(...lists) {
  const lines = lists.flatMap((it) => it.split('; ')).filter(Boolean);
  return [...new Map(lines.map((line) => [line.split(' = ')[0], line])).values()].join('\n');
}

/**
 * Writes scenes in which each feature has a cell of a grid: all off, all on, and all as they are to be packed.
 * @param {string} folder
 * @param {string} engine
 * @param {number[]} size
 * @returns {Sheet[]}
 */
export function sheets(folder, engine, [width, height]) {
  const own = FEATURES.filter((it) => (it.engines ?? SHADED).includes(engine));
  const metres = (2 * DISTANCE * Math.tan((FOV * Math.PI) / 360)) / height;
  const head = `[render]\nbackground = "#${Buffer.from(BACKGROUND).toString('hex')}"\nshadows = false\n[light]\ndirection = [-1, 0.8, 0.5]\n[camera]\nposition = [0, 0, ${DISTANCE}]\nfov = ${FOV}\n`;
  const boxOf = (/** @type {number} */ cell) => {
    const [column, row] = [cell % COLUMNS, Math.floor(cell / COLUMNS)];
    return [(column * width) / COLUMNS, (row * height) / ROWS, ((column + 1) * width) / COLUMNS, ((row + 1) * height) / ROWS].map(Math.round);
  };
  const place = (/** @type {Feature} */ { thing }, /** @type {number} */ cell) => {
    const [left, top, right, bottom] = boxOf(cell);
    const [x, y] = [((left + right - width) / 2) * metres, ((height - top - bottom) / 2) * metres];
    return thing.startsWith('[[beam]]') ? `from = [${x - 0.3}, ${y}, 0]; to = [${x + 0.3}, ${y}, 0]` : `position = [${x}, ${y}, 0]`;
  };
  return [...Array(Math.ceil(own.length / (COLUMNS * ROWS))).keys()].map((number) => {
    const [name, features] = [`features-${number + 1}`, own.slice(number * COLUMNS * ROWS, (number + 1) * COLUMNS * ROWS)];
    const written = (/** @type {string} */ state, /** @type {(feature: Feature) => string} */ more) => {
      const file = path.join(folder, `${name}-${state}.toml`);
      fs.writeFileSync(file, head + features.map((it, cell) => table(it.thing, place(it, cell), more(it))).join('\n'));
      return file;
    };
    const cells = features.map((it, cell) => ({ name: it.name, box: boxOf(cell), mustFail: it.packed !== undefined }));
    return { name, cells, off: written('off', () => ''), on: written('on', (it) => it.on), packed: written('packed', (it) => it.packed ?? it.on) };
  });
}

/**
 * How far the engine's change is from shadelab's within a box, as a percentage of shadelab's.
 * Blocks of 4 x 4 pixels are compared, since engines put their samples in other places.
 * @param {import('pngjs').PNG[]} pictures Shadelab's with the feature off and on, and then the engine's.
 * @param {number[]} box
 */
export function mismatch([ourOff, ourOn, theirOff, theirOn], [left, top, right, bottom]) {
  let [change, error] = [0, 0];
  for (let y = top; y + 4 <= bottom; y += 4) {
    for (let x = left; x + 4 <= right; x += 4) {
      for (const channel of [0, 1, 2]) {
        const places = [...Array(16).keys()].map((at) => ((y + (at >> 2)) * ourOff.width + x + (at & 3)) * 4 + channel);
        const [ours, theirs] = [[ourOff, ourOn], [theirOff, theirOn]].map(([off, on]) => places.reduce((sum, at) => sum + on.data[at] - off.data[at], 0));
        [change, error] = [change + Math.abs(ours), error + Math.abs(ours - theirs)];
      }
    }
  }
  // As much as 40 pixels that go from black to white.
  if (change < 40 * 3 * 255) throw new Error('a feature changes next to nothing');
  return (100 * error) / change;
}
