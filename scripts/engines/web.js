// Uses the browser build in Chromium, on WebGPU, and holds its pictures against the native program's.
// usage: node scripts/engines/web.js OUT [CHECK ...]
// SHADELAB and SITE may name the program and the built folder, and MODELS more models, one to a line.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';

/** @typedef {import('playwright-core').Page} Page */
/** @typedef {import('playwright-core').BrowserContext} Context */

const [out, ...wanted] = process.argv.slice(2);
const [SHADELAB, SITE] = [process.env.SHADELAB ?? 'target/debug/shadelab', process.env.SITE ?? 'target/web'];
const [MAX_BYTES, MAX_LEVELS] = [10e6, 4];
const WEBGPU = ['--enable-unsafe-webgpu', '--enable-features=Vulkan', '--use-vulkan=swiftshader', '--use-webgpu-adapter=swiftshader', '--use-angle=swiftshader'];
/** @type {Record<string, string>} */
const TYPES = { '.js': 'text/javascript', '.html': 'text/html' };
/** Where the controls are, in a page of 900 x 600. */
const AT = {
  middle: [615, 300], fovOfModel: [190, 42], fov: [215, 92], file: [24, 15], copyLink: [50, 140], cube: [100, 285],
  export: [270, 15], pack: [600, 292], forMyGame: [615, 105], addon: [610, 280], record: [250, 569], frames: [640, 175], start: [655, 223],
  tools: [218, 15], sheet: [280, 66], writeSheet: [595, 371], lookName: [617, 543], saveLook: [768, 543],
};
/** The same on a phone, held both ways. */
const PHONES = [
  { size: [375, 667], panel: [335, 333], fov: [300, 358], screenshot: [48, 537] },
  { size: [844, 390], panel: undefined, fov: [262, 91], screenshot: [48, 270] },
];
const FBX = `; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *12 { a: 0,0,0, 1,0,0, 1,1,0, 0,1,0 }
    PolygonVertexIndex: *4 { a: 0,1,2,-4 }
  }
  Model: 2, "Model::quad", "Mesh" { }
}
Connections: {
  C: "OO",1,2
  C: "OO",2,0
}
`;
const STILL = '?open=unwelded-normals&time=1';

// From a subfolder, as GitHub Pages serves a project.
const server = http.createServer((request, response) => {
  const file = path.join(SITE, path.basename(new URL(request.url ?? '', 'http://localhost').pathname.replace(/\/$/, '/index.html')));
  if (!request.url?.startsWith('/project/') || !fs.existsSync(file)) return response.writeHead(404).end();
  return response.writeHead(200, { 'Content-Type': TYPES[path.extname(file)] ?? 'application/octet-stream' }).end(fs.readFileSync(file));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const HOME = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}/project/`;

/** @param {string[]} words */
const native = (...words) => execFileSync(SHADELAB, words, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] });

/**
 * The mean difference of two PNGs, in levels of 255.
 * @param {Buffer[]} files
 */
function levelsBetween(...files) {
  const [a, b] = files.map((file) => PNG.sync.read(file));
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  return a.data.reduce((sum, value, at) => sum + (at % 4 < 3 ? Math.abs(value - b.data[at]) : 0), 0) / (a.width * a.height * 3);
}

/**
 * Waits until the page has drawn or failed, and gives the message of a failure.
 * @param {Page} page
 */
async function failureOf(page) {
  await page.waitForSelector('body:not([data-state="loading"])', { state: 'attached' });
  return page.evaluate(() => (document.body.dataset.state === 'drawn' ? '' : document.getElementById('message')?.textContent ?? 'none'));
}

/**
 * @param {Context} context
 * @param {string} address
 */
async function visit(context, address, width = 900, height = 600) {
  const page = await context.newPage();
  await page.setViewportSize({ width, height });
  await page.addInitScript(WATCH_GPU);
  // Playwright takes a moment to start listening, and would miss a dialog that opens at once.
  page.on('filechooser', () => {});
  await page.goto(new URL(address, HOME).href);
  assert.equal(await failureOf(page), '');
  return page;
}

/** Runs in the page. It keeps count of the GPU's work, which on a software driver takes seconds a frame. */
const WATCH_GPU = `{
  window.work = { sent: 0, done: 0 };
  const { submit } = GPUQueue.prototype;
  GPUQueue.prototype.submit = function (buffers) {
    submit.call(this, buffers);
    work.sent++;
    this.onSubmittedWorkDone().finally(() => work.done++);
  };
}`;

/**
 * Gives the page's picture once it has drawn nothing, and had no worker, for a while.
 * @param {Page} page
 */
async function atRest(page) {
  for (let [last, same, tries] = [-1, 0, 0]; same < 3; tries++) {
    assert.ok(tries < 200, 'the page never comes to rest');
    await page.waitForTimeout(400);
    const { sent, done } = /** @type {{ sent: number, done: number }} */ (await page.evaluate('work'));
    [last, same] = [done, sent === last && page.workers().length === 0 ? same + 1 : 0];
  }
  return page.screenshot();
}

/**
 * @param {Page} page
 * @param {number[]} place
 */
async function click(page, [x, y]) {
  await page.mouse.move(x, y);
  await page.mouse.click(x, y, { delay: 300 });
  await atRest(page);
}

/**
 * @param {Page} page
 * @param {() => Promise<unknown>} cause
 */
async function downloaded(page, cause) {
  const [download] = await Promise.all([page.waitForEvent('download'), cause()]);
  const file = path.join(out, download.suggestedFilename());
  await download.saveAs(file);
  return file;
}

/** @param {Page} page */
const savedScene = async (page) => fs.readFileSync(await downloaded(page, () => page.keyboard.press('Control+s')), 'utf8');

/**
 * @param {Page} page
 * @param {Record<string, Buffer>} files
 */
async function drop(page, files) {
  await page.evaluate((named) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of named) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    dispatchEvent(new DragEvent('drop', { dataTransfer }));
  }, Object.entries(files).map(([name, bytes]) => /** @type {[string, number[]]} */ ([name, [...bytes]])));
}

/**
 * Waits for the worker that something sets off. On a busy machine that takes seconds.
 * @param {Page} page
 * @param {() => Promise<unknown>} cause
 */
async function readByWorker(page, cause) {
  const closed = page.waitForEvent('worker').then((worker) => new Promise((resolve) => void worker.once('close', resolve)));
  await Promise.all([closed, cause()]);
}

/**
 * Picks files in the dialog, and waits until they are shown.
 * @param {Page} page
 * @param {string[]} files
 */
async function pick(page, files) {
  // A page may open a dialog only within seconds of a key, and a software driver's frame can take longer.
  await atRest(page);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.keyboard.press('Control+o')]);
  await readByWorker(page, () => chooser.setFiles(files));
  await atRest(page);
}

/** @param {number[]} color */
function plainImage(color) {
  const image = new PNG({ width: 64, height: 64 });
  image.data.fill(Buffer.from([...color, 255]));
  return PNG.sync.write(image);
}

/**
 * How many pixels are pink, and how many green.
 * @param {Page} page
 */
async function pinkAndGreen(page) {
  const { data } = PNG.sync.read(await atRest(page));
  const count = (/** @type {boolean[]} */ bright) => data.filter((_, at) => at % 4 === 0 && bright.every((it, channel) => (it ? data[at + channel] > 120 : data[at + channel] < 70))).length;
  return [count([true, false, true]), count([false, true, false])].map((it) => it > 3000);
}

/**
 * A triangle, with its vertices in `card.bin` and the texture `skin.png`.
 * @param {number} width
 */
function card(width) {
  const model = {
    asset: { version: '2.0' },
    nodes: [{ mesh: 0, scale: [width, 1, 1] }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, extensions: { KHR_materials_unlit: {} } }],
    textures: [{ source: 0 }],
    images: [{ uri: 'skin.png' }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: 'card.bin', byteLength: 36 }],
  };
  return Buffer.from(JSON.stringify(model));
}
const CARD_BIN = Buffer.from(new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]).buffer);
const [PINK, GREEN] = [plainImage([255, 0, 255]), plainImage([0, 255, 0])];

/**
 * As a Mac does it: while Cmd is down, no other key is said to go up.
 * @param {Page} page
 * @param {string} key
 */
async function withCommand(page, key) {
  const [keys, meta] = [await page.context().newCDPSession(page), { key: 'Meta', code: 'MetaLeft' }];
  await keys.send('Input.dispatchKeyEvent', { type: 'keyDown', modifiers: 4, ...meta });
  await keys.send('Input.dispatchKeyEvent', { type: 'keyDown', modifiers: 4, key, code: `Key${key.toUpperCase()}` });
  await keys.send('Input.dispatchKeyEvent', { type: 'keyUp', ...meta });
  await atRest(page);
}

/**
 * @param {Page} page
 * @param {string[]} keys
 */
async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await atRest(page);
  }
}

/** @param {Page} page */
async function reload(page) {
  await page.reload();
  assert.equal(await failureOf(page), '');
  return atRest(page);
}

/** @param {string} scene */
const objectsIn = (scene) => scene.split('[[object]]').length - 1;

/** @type {Record<string, (context: Context) => Promise<void>>} */
const CHECKS = {
  async size() {
    const bytes = fs.readdirSync(SITE).reduce((sum, name) => sum + fs.statSync(path.join(SITE, name)).size, 0);
    console.log(`       ${bytes} bytes`);
    assert.ok(bytes < MAX_BYTES);
  },

  async presets(context) {
    for (const name of native('presets').trim().split('\n').map((line) => line.split(' ')[0])) {
      const [page, own] = [await visit(context, `?open=${name}&panel=0&time=1.5`, 480, 270), path.join(out, `${name}-native.png`)];
      native('render', name, '--size', '480x270', '--time', '1.5', '-o', own);
      const levels = levelsBetween(await page.screenshot({ path: path.join(out, `${name}.png`) }), fs.readFileSync(own));
      console.log(`       ${name}: ${levels.toFixed(2)} levels`);
      assert.ok(levels <= MAX_LEVELS, name);
      await page.close();
    }
  },

  async 'slider, reload, link and screenshot'(context) {
    const page = await visit(context, STILL);
    const first = await atRest(page);
    await click(page, AT.fov);
    assert.ok(levelsBetween(first, await atRest(page)) > 1, 'the slider moves the picture');
    await page.keyboard.press('c');
    await atRest(page);
    await page.reload();
    assert.equal(await failureOf(page), '');
    await atRest(page);
    await click(page, AT.file);
    await click(page, AT.copyLink);
    const [link, scene] = [await page.evaluate(() => navigator.clipboard.readText()), await savedScene(page)];
    assert.ok(/^fov = /m.test(scene) && !scene.includes('[compare.right]'), 'unsaved work outlasts a reload');
    const linked = await visit(context, link);
    assert.equal(await savedScene(linked), scene);
    const [picture, again] = [await downloaded(linked, () => linked.keyboard.press('F12')), path.join(out, 'again.png')];
    native('render', picture, '-o', again, '--size', '570x600');
    assert.ok(levelsBetween(fs.readFileSync(picture), fs.readFileSync(again)) <= MAX_LEVELS);
  },

  async 'dropped files'(context) {
    const texture = new PNG({ width: 2, height: 2 });
    texture.data.fill(Buffer.from([255, 0, 255, 255]));
    const files = {
      'дерево 木.obj': Buffer.from('mtllib a.mtl\r\nusemtl a\r\nv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nvt 0 0\r\nf 1/1 2/1 3/1\r\n'),
      'a.mtl': Buffer.from('newmtl a\nKd 1 1 1\nmap_Kd textures/Pink.PNG\n'),
      'pink.png': PNG.sync.write(texture),
    };
    const page = await visit(context, STILL);
    const pink = async (shown = page) => PNG.sync.read(await atRest(shown)).data.filter((red, at, all) => at % 4 === 0 && red > 120 && all[at + 1] < 70 && all[at + 2] > 120).length;
    await drop(page, { 'broken.glb': Buffer.from('glTF is not what this is') });
    assert.equal(await pink(), 0);
    await drop(page, files);
    assert.ok(await pink() > 3000, 'the model has its texture');
    await click(page, AT.file);
    await click(page, AT.copyLink);
    const linked = await visit(context, await page.evaluate(() => navigator.clipboard.readText()));
    assert.equal(await pink(linked), 0, 'files do not travel');
    await drop(linked, files);
    assert.ok(await pink(linked) > 3000, 'they are taken once they are sent along');
  },

  async 'a dropped file goes to what uses or lacks it'(context) {
    const page = await visit(context, STILL);
    await drop(page, { 'card.gltf': card(1) });
    await atRest(page);
    await drop(page, { 'card.bin': CARD_BIN });
    await atRest(page);
    await click(page, AT.fovOfModel);
    await drop(page, { 'skin.png': PINK });
    assert.deepEqual(await pinkAndGreen(page), [true, false], 'the missing buffer and texture');
    await drop(page, { 'skin.png': GREEN.subarray(0, 60) });
    await atRest(page);
    await reload(page);
    assert.deepEqual(await pinkAndGreen(page), [true, false], 'an image that is cut short leaves the good one');
    await drop(page, { 'skin.png': GREEN });
    assert.deepEqual(await pinkAndGreen(page), [false, true], 'a changed texture');
    const before = await atRest(page);
    await drop(page, { 'card.gltf': card(1.5) });
    assert.deepEqual(await pinkAndGreen(page), [false, true], 'a new export keeps its texture');
    assert.ok(levelsBetween(before, await atRest(page)) > 1);
    const scene = await savedScene(page);
    assert.ok(/^fov = /m.test(scene) && !scene.includes('triplanar'), scene);
  },

  async 'two files of one name'(context) {
    const [page, files] = [await visit(context, STILL), { 'card.gltf': card(1), 'card.bin': CARD_BIN }];
    for (const skin of [GREEN, PINK]) {
      const paths = Object.entries({ ...files, 'skin.png': skin }).map(([name, bytes]) => {
        fs.writeFileSync(path.join(out, name), bytes);
        return path.join(out, name);
      });
      await pick(page, paths);
    }
    const scene = Buffer.from(await savedScene(page));
    const other = await visit(await browser.newContext(), STILL);
    await drop(other, { 'mine.toml': scene, ...files, 'skin.png': PINK });
    assert.deepEqual(await pinkAndGreen(other), [true, false], String(scene));
    await other.context().close();
  },

  async 'keys that never seem to go up'(context) {
    const page = await visit(context, STILL);
    await drop(page, { 'one.toml': Buffer.from('[[object]]\nmesh = "cube"\n') });
    await atRest(page);
    await click(page, AT.middle);
    await page.keyboard.press('F2');
    await page.waitForTimeout(2000);
    await page.keyboard.type('rock', { delay: 100 });
    // Shift goes up first, so the key goes down as a colon and up as a semicolon.
    const keys = await context.newCDPSession(page);
    await keys.send('Input.dispatchKeyEvent', { type: 'keyDown', modifiers: 8, key: ':', text: ':', code: 'Semicolon' });
    await keys.send('Input.dispatchKeyEvent', { type: 'keyUp', key: ';', code: 'Semicolon' });
    await page.keyboard.type(' big\n', { delay: 100 });
    await atRest(page);
    for (const key of ['d', 'd', 'd', 'z']) await withCommand(page, key);
    const scene = fs.readFileSync(await downloaded(page, () => withCommand(page, 's')), 'utf8');
    assert.ok(objectsIn(scene) === 3 && scene.includes('rock: big') && !scene.includes('[camera]'), scene);
    await withCommand(page, 'y');
    await reload(page);
    await press(page, 'Control+z');
    assert.equal(objectsIn(await savedScene(page)), 4, 'all is kept, and undo leads to no start scene');
  },

  async 'a reload keeps the pose, the view and the lesson'(context) {
    const page = await visit(context, STILL);
    await readByWorker(page, () => drop(page, { 'fox.toml': Buffer.from('[[object]]\nmesh = "fox"\nclip = "wave"\nscale = [2, 2, 2]\n') }));
    await page.waitForTimeout(3000);
    await press(page, 'Space');
    await page.mouse.move(AT.middle[0], AT.middle[1]);
    await page.mouse.wheel(0, 300);
    await atRest(page);
    const shot = async (shown = page) => fs.readFileSync(await downloaded(shown, () => shown.keyboard.press('F12')));
    const before = await shot();
    await reload(page);
    assert.equal(levelsBetween(before, await shot()), 0);

    const learner = await visit(await browser.newContext(), '?learn=outlines&time=1');
    await press(learner, 'PageDown');
    const first = await shot(learner);
    await reload(learner);
    assert.equal(levelsBetween(first, await shot(learner)), 0);
    await learner.context().close();
  },

  async 'picked models, against the native picture'(context) {
    const [pack, fbx, own] = [fs.mkdtempSync(path.join(out, 'pack-')), path.join(out, 'quad.fbx'), path.join(out, 'model-native.png')];
    native('pack', 'unwelded-normals', '--engine', 'gltf', '-o', pack);
    fs.writeFileSync(fbx, FBX);
    const glb = path.join(pack, fs.readdirSync(pack).find((name) => name.endsWith('.glb')) ?? '');
    const page = await visit(context, `${STILL}&panel=0`, 480, 270);
    for (const model of [glb, fbx, ...(process.env.MODELS?.split('\n') ?? [])]) {
      await pick(page, [model]);
      const picture = await downloaded(page, () => page.keyboard.press('F12'));
      fs.copyFileSync(model, path.join(out, path.basename(model)));
      // A screenshot holds its scene and its time, and looks for the model beside itself.
      assert.ok(fs.readFileSync(picture).includes(path.basename(model)));
      native('render', picture, '--size', '480x270', '-o', own);
      const levels = levelsBetween(fs.readFileSync(picture), fs.readFileSync(own));
      console.log(`       ${path.basename(model)}: ${levels.toFixed(2)} levels`);
      assert.ok(levels <= MAX_LEVELS);
    }
  },

  async 'a pack, an add-on, a sheet and a look, as downloads'(context) {
    const page = await visit(context, STILL);
    const fileFrom = (/** @type {number[]} */ [x, y]) => downloaded(page, () => page.mouse.click(x, y, { delay: 300 }));
    const listOf = async (/** @type {number[]} */ place) => execFileSync('python3', ['-m', 'zipfile', '--list', await fileFrom(place)], { encoding: 'utf8' });
    await click(page, AT.export);
    assert.match(await listOf(AT.pack), /project\.godot/);
    await click(page, AT.forMyGame);
    assert.match(await listOf(AT.addon), /looks\/cube\.tres/);
    await press(page, 'Escape');
    for (const place of [AT.cube, AT.tools, AT.sheet]) await click(page, place);
    assert.match(await listOf(AT.writeSheet), /cube\.json/);
    await press(page, 'Escape', 'k');
    await page.mouse.click(AT.lookName[0], AT.lookName[1], { delay: 300 });
    await page.waitForTimeout(2000);
    await page.keyboard.type('mine', { delay: 100 });
    assert.match(fs.readFileSync(await fileFrom(AT.saveLook), 'utf8'), /thickness = 10/);
  },

  async 'the page answers while a worker reads a model'(context) {
    const page = await visit(context, STILL);
    const first = await atRest(page);
    /** @type {Promise<import('playwright-core').Route>} */
    const held = new Promise((resolve) => void context.route('**/worker.js', resolve, { times: 1 }));
    await drop(page, { 'card.gltf': card(1), 'card.bin': CARD_BIN, 'skin.png': PINK });
    const start = await held;
    await page.mouse.click(AT.fov[0], AT.fov[1], { delay: 300 });
    const scene = await savedScene(page);
    assert.ok(/^fov = /m.test(scene) && !scene.includes('card'), scene);
    assert.ok(levelsBetween(first, await page.screenshot()) > 1, 'the slider moves the picture');
    await start.continue();
    assert.deepEqual(await pinkAndGreen(page), [true, false]);
  },

  async 'a recording'(context) {
    const page = await visit(context, STILL);
    await click(page, AT.record);
    // A blinking caret never rests.
    await page.mouse.click(AT.frames[0], AT.frames[1], { delay: 300 });
    await page.waitForTimeout(2000);
    await page.keyboard.type('3\n', { delay: 300 });
    await atRest(page);
    const gif = fs.readFileSync(await downloaded(page, () => click(page, AT.start)));
    assert.deepEqual([gif.toString('latin1', 0, 6), gif.readUInt16LE(8), gif.at(-1)], ['GIF89a', 360, 0x3b]);
  },

  async 'fingers on a narrow screen'(context) {
    const page = await visit(context, STILL, 390, 700);
    const screen = await context.newCDPSession(page);
    await atRest(page);
    const swipe = async (/** @type {number[][]} */ ...places) => {
      for (const [step, xs] of places.entries()) {
        // A finger may rest before it moves. The page draws for as long as one is down.
        await page.waitForTimeout(1500);
        await screen.send('Input.dispatchTouchEvent', { type: step ? 'touchMove' : 'touchStart', touchPoints: xs.map((x, id) => ({ x, y: 200, id })) });
      }
      await page.waitForTimeout(1500);
      await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
      await atRest(page);
      const [x, y, z] = JSON.parse((await savedScene(page)).match(/^position = (.*)$/m)?.[1] ?? '');
      return { around: Math.atan2(x, z), distance: Math.hypot(x, y - 0.9, z) };
    };
    const [turned, zoomed] = [await swipe([60], [80], [120], [160]), await swipe([150, 230], [140, 240], [120, 260], [90, 290])];
    assert.ok(turned.around < 0.4 && Math.abs(turned.distance - 4.72) < 0.02, 'one finger orbits, where the panel would be');
    assert.ok(zoomed.distance < 3.5, 'two fingers zoom');
  },

  async "a phone's keyboard and buttons"(context) {
    for (const { size, panel, fov, screenshot } of PHONES) {
      const page = await visit(context, STILL, size[0], size[1]);
      const tap = async (/** @type {number[]} */ [x, y]) => {
        await page.touchscreen.tap(x, y);
        await page.waitForTimeout(2000);
      };
      await atRest(page);
      if (panel) await tap(panel);
      await tap(fov);
      await page.waitForFunction(() => document.activeElement?.id === 'typing');
      // A phone sends text, and no keys but Enter.
      await page.keyboard.insertText('72,5');
      await press(page, 'Enter');
      assert.match(await savedScene(page), /^fov = 72.5$/m);
      assert.match(await downloaded(page, () => tap(screenshot)), /\.png$/);
      await page.close();
    }
  },

  async messages(context) {
    const page = await context.newPage();
    await page.goto(`${HOME}?panel=0&open=${encodeURIComponent('<b>nothing</b>')}`);
    assert.match(await failureOf(page), /no preset is named `<b>nothing<\/b>`/);
    await page.goto(`${HOME}?panel=0#scene=AAAA`);
    assert.match(await failureOf(page), /damaged/);
    await page.addInitScript(() => Object.defineProperty(navigator, 'gpu', { value: undefined }));
    await page.goto(HOME);
    assert.match(await failureOf(page), /needs WebGPU/);
    assert.ok(await page.locator('img').evaluate((image) => /** @type {HTMLImageElement} */ (image).decode().then(() => true)));
  },
};

fs.mkdirSync(out, { recursive: true });
const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath, args: [...WEBGPU, '--disable-background-networking', '--disable-component-update'] });
for (const [name, check] of Object.entries(CHECKS).filter(([name]) => wanted.length === 0 || wanted.some((word) => name.includes(word)))) {
  const context = await browser.newContext({ hasTouch: true, permissions: ['clipboard-read', 'clipboard-write'] });
  /** @type {string[]} */
  const faults = [];
  context.setDefaultTimeout(120_000);
  context.on('weberror', (error) => faults.push(error.error().message));
  context.on('request', (request) => faults.push(...[request.url()].filter((url) => !url.startsWith(HOME) && /^http/.test(url))));
  await check(context).catch((error) => faults.push(error.stack));
  if (faults.length > 0) await context.pages().at(-1)?.screenshot({ path: path.join(out, `failed ${name}.png`) });
  console.log(faults.length > 0 ? `FAILED ${name}\n${faults.join('\n')}` : `ok     ${name}`);
  process.exitCode ||= Number(faults.length > 0);
  await context.close();
}
await browser.close();
server.close();
