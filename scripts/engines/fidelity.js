// Holds the importers and MToon against three.js and three-vrm, and fails if a picture is past the limits.
// usage: node fidelity.js FOLDER_FOR_PICTURES [MODEL[#EXPRESSION=WEIGHT,...] ...]    With no models, each of materials.js.
// A VRM is also tuned and packed. three-vrm then draws what came back, and shadelab the original with the look on it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';
import { drawWith, withEachPack } from './browser.js';
import { avatarFiles, featureFiles } from './materials.js';

const SHADELAB = process.env.SHADELAB ?? fileURLToPath(new URL('../../target/debug/shadelab', import.meta.url));
const [LEAST_OVERLAP, MOST_LEVELS, SIDE] = [0.985, 4, 256];
const TUNING = [
  'color = "#ffe0c0"',
  'toon = { shade = "#7080d0", threshold = 0.3, softness = 0.3, linear = true, rim = 0.4, rim_power = 3, rim_color = "#40c0ff" }',
];
const [MODES, THICKNESS] = [['world', 'pixels'], 4];

/**
 * @param {string} mode
 * @param {number} thickness
 */
const tuning = (mode, thickness) => [...TUNING, `outline = { mode = "${mode}", thickness = ${thickness}, color = "#802000", welded = false }`];

/**
 * @typedef {object} Job
 * @property {string} name
 * @property {string} pack The model's folder.
 * @property {string} file
 * @property {string} [original] The avatar that `file` was packed from.
 * @property {string[]} [tuning] What three-vrm should show of the look that it was given.
 * @property {number[]} size
 * @property {number[]} eye
 * @property {number[]} target
 * @property {number[]} sun
 * @property {number} time
 * @property {boolean} outline
 * @property {Record<string, number>} morphs
 * @property {{ view: string, output: string }[]} views
 */

/**
 * A three-quarter view, in the middle of the first clip.
 * @param {string} folder
 * @param {{ name: string, file: string, outline: boolean }} model
 * @returns {Job}
 */
function jobFor(folder, { name, file: typed, outline }) {
  const [file, weights] = typed.split('#');
  const info = JSON.parse(execFileSync(SHADELAB, ['info', file, '--json'], { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] }));
  /** @type {{ min: number[], max: number[] }} */
  const { min, max } = info.bounds;
  const [target, width] = [min.map((it, axis) => (it + max[axis]) / 2), Math.hypot(...min.map((it, axis) => max[axis] - it))];
  const text = fs.readFileSync(file, 'latin1');
  const [isLit, front] = [(/mtoon/i.test(text) && !name.startsWith('gltf-')) || name.startsWith('metal-'), text.includes('"blendShapeMaster"') ? -1 : 1];
  return {
    name,
    pack: path.dirname(path.resolve(file)),
    file: path.basename(file),
    size: [SIDE, SIDE],
    eye: [0.45 * front, 0.4, 1.1 * front].map((it, axis) => target[axis] + it * width),
    target,
    sun: [-0.6 * front, 0.6, 0.4 * front],
    time: info.clips.length > 0 ? info.clips[0].seconds * 0.47 : 1.3,
    outline,
    morphs: Object.fromEntries((weights?.split(',') ?? []).map((it) => it.split('=')).map(([key, weight]) => [key, Number(weight)])),
    views: ['albedo', 'normals', ...(isLit ? ['shaded'] : [])].map((view) => ({ view, output: path.join(folder, `${name}-${view}-three.png`) })),
  };
}

/**
 * @param {Job} job
 * @param {string} view
 * @param {string} output
 */
function drawOwn(job, view, output) {
  const near = Math.min(Math.max(Math.hypot(...job.eye.map((it, axis) => it - job.target[axis])) / 20, 0.001), 10);
  // Shadelab's sun is three quarters as bright on a physical surface, to leave room for a sky that three.js lacks here.
  const [shading, light] = job.name.startsWith('metal-') ? ['pbr', 'ambient = 0, intensity = 1.3333'] : ['toon', 'ambient = 1'];
  const scene = [
    `camera = { position = [${job.eye}], target = [${job.target}], near = ${near} }`,
    `light = { direction = [${job.sun}], ${light} }`,
    `render = { view = "${view}", background = "transparent", msaa = 1, shadows = false }`,
    `[[object]]\nmesh = ${JSON.stringify(job.original ?? path.join(job.pack, job.file))}\nshading = "${shading}"`,
    ...(job.tuning ?? [`outline = ${job.outline && view === 'shaded'}`]),
    ...Object.entries(job.morphs).map(([name, weight]) => `morphs.${name} = ${weight}`),
  ];
  fs.writeFileSync(`${output}.toml`, scene.join('\n'));
  execFileSync(SHADELAB, ['render', `${output}.toml`, '--size', `${SIDE}x${SIDE}`, '--time', `${job.time}`, '-o', output], { stdio: 'pipe' });
}

/**
 * The share of either silhouette that both have, and the mean difference there in levels.
 * @param {string[]} files
 */
function measure(...files) {
  const [own, theirs] = files.map((file) => PNG.sync.read(fs.readFileSync(file)).data);
  let [either, both, levels] = [0, 0, 0];
  for (let at = 0; at < own.length; at += 4) {
    const shown = [own, theirs].filter((it) => it[at + 3] >= 128).length;
    either += Number(shown > 0);
    both += Number(shown === 2);
    if (shown === 2) levels += [0, 1, 2].reduce((sum, channel) => sum + Math.abs(own[at + channel] - theirs[at + channel]), 0) / 3;
  }
  return { overlap: both / either, levels: levels / both };
}

/**
 * @param {string} folder
 * @param {string} original
 * @param {string} mode The outline's.
 * @returns {Job}
 */
function returned(folder, original, mode) {
  const name = `returned-${mode}-${path.parse(original).name}`;
  const [scene, pack] = [path.join(folder, `${name}.toml`), path.join(folder, name)];
  fs.writeFileSync(scene, ['[[object]]', `mesh = ${JSON.stringify(path.resolve(original))}`, ...tuning(mode, THICKNESS)].join('\n'));
  execFileSync(SHADELAB, ['pack', scene, '--engine', 'vrm', '--size', `${SIDE}x${SIDE}`, '-o', pack], { stdio: 'pipe' });
  const job = jobFor(folder, { name, file: path.join(pack, path.basename(original)), outline: true });
  // VRM 1.0 gives a width on screen as a share of the picture's height. three-vrm takes it for a share of half of that.
  const isHalved = mode === 'pixels' && !fs.readFileSync(original, 'latin1').includes('"materialProperties"');
  return { ...job, original: path.resolve(original), tuning: tuning(mode, THICKNESS / (isHalved ? 2 : 1)), views: job.views.filter((it) => it.view === 'shaded') };
}

const [folder, ...named] = process.argv.slice(2);
fs.mkdirSync(folder, { recursive: true });
const models = named.map((file, place) => ({ name: `${place}-${path.parse(file.split('#')[0]).name}`, file, outline: false }));
const jobs = (named.length > 0 ? models : featureFiles()).map((model) => jobFor(folder, model));
jobs.push(...(named.length > 0 ? named.filter((it) => it.endsWith('.vrm')) : avatarFiles()).flatMap((it) => MODES.map((mode) => returned(folder, it, mode))));
await withEachPack(jobs, async (page, job) => {
  const failure = await drawWith(page, '/pages/reference.js', job).catch((error) => error.message);
  const results = (failure ? [] : job.views).map(({ view, output }) => {
    const own = output.replace(/three\.png$/, 'own.png');
    drawOwn(job, view, own);
    return { view, ...measure(own, output) };
  });
  const passes = !failure && results.every((it) => it.overlap >= LEAST_OVERLAP && it.levels <= MOST_LEVELS);
  const levels = results.map((it) => `${it.view} ${it.levels.toFixed(2)}`).join(', ');
  console.log(`${passes ? 'ok     ' : 'DIFFERS'} ${job.name}: ${failure ?? `overlap ${Math.min(...results.map((it) => it.overlap)).toFixed(4)}, ${levels}`}`);
  if (!passes) process.exitCode = 1;
}, false);
