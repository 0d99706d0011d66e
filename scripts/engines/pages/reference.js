// Draws a model as three.js and three-vrm read it, under a sun of pi and no other light.
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { MToonMaterial, VRMLoaderPlugin } from '@pixiv/three-vrm';

const LIBRARIES = '/node_modules/three/examples/jsm/libs';
/** @type {Record<string, string>} */
const SHOWN = { albedo: 'diffuseColor.rgb', normals: 'normalize((vec4(normal, 0.0) * viewMatrix).xyz) * 0.5 + 0.5' };

/**
 * The material, or one like it that shows its colour or its normal with no light.
 * @param {THREE.Material} material
 * @param {string} view
 * @param {import('../fidelity.js').Job} job
 */
function showing(material, view, job) {
  for (const value of Object.values(material)) if (value instanceof THREE.Texture) value.anisotropy = 8;
  if (material instanceof MToonMaterial) {
    material.visible = !material.isOutline || (job.outline && view === 'shaded');
    material.update(job.time);
    if (view !== 'shaded') material.fragmentShader = material.fragmentShader.replaceAll('vec4( col, diffuseColor.a )', `vec4(${SHOWN[view]}, diffuseColor.a)`);
    return material;
  }
  if (view === 'shaded') return material;
  let lit = material;
  if (material instanceof THREE.MeshBasicMaterial) {
    lit = new THREE.MeshStandardMaterial({ color: material.color, map: material.map });
    THREE.Material.prototype.copy.call(lit, material);
  }
  if (lit instanceof THREE.MeshPhysicalMaterial) lit.transmission = 0;
  lit.onBeforeCompile = (shader) => {
    shader.fragmentShader = shader.fragmentShader.replace('#include <opaque_fragment>', `outgoingLight = ${SHOWN[view]};\n$&`);
  };
  lit.customProgramCacheKey = () => view;
  return lit;
}

/**
 * @param {THREE.WebGLRenderer} renderer
 * @param {import('../fidelity.js').Job} job
 * @param {string} view
 */
async function sceneOf(renderer, job, view) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register((parser) => new VRMLoaderPlugin(parser));
  loader.setDRACOLoader(new DRACOLoader().setDecoderPath(`${LIBRARIES}/draco/gltf/`));
  loader.setKTX2Loader(new KTX2Loader().setTranscoderPath(`${LIBRARIES}/basis/`).detectSupport(renderer));
  const model = await loader.loadAsync(`/pack/${encodeURIComponent(job.file)}`);
  for (const [name, weight] of Object.entries(job.morphs)) model.userData.vrm.expressionManager.setValue(name, weight);
  model.userData.vrm?.expressionManager?.update();
  /** @type {Map<THREE.Material, THREE.Material>} */
  const done = new Map();
  const once = (/** @type {THREE.Material} */ it) => done.get(it) ?? done.set(it, showing(it, view, job)).get(it);
  model.scene.traverse((it) => {
    it.frustumCulled = false;
    if (it instanceof THREE.Light || it instanceof THREE.Points || it instanceof THREE.Line) it.layers.disableAll();
    if (it instanceof THREE.Mesh) it.material = Array.isArray(it.material) ? it.material.map(once) : once(it.material);
  });
  if (model.animations.length > 0) {
    const mixer = new THREE.AnimationMixer(model.scene);
    mixer.clipAction(model.animations[0]).play();
    mixer.setTime(job.time);
  }
  const sun = new THREE.DirectionalLight(0xffffff, Math.PI);
  sun.position.fromArray(job.sun);
  return new THREE.Scene().add(model.scene, sun);
}

/**
 * With straight alpha, and top row first.
 * @param {Uint16Array} halves Linear and premultiplied.
 * @param {number} side
 * @param {boolean} isColor
 */
function asPng(halves, side, isColor) {
  const encoded = (/** @type {number} */ it) => (it <= 0.0031308 ? it * 12.92 : 1.055 * it ** (1 / 2.4) - 0.055);
  const image = new ImageData(side, side);
  for (let pixel = 0; pixel < side * side; pixel++) {
    const from = ((side - 1 - Math.floor(pixel / side)) * side + (pixel % side)) * 4;
    const [red, green, blue, alpha] = [...halves.subarray(from, from + 4)].map(THREE.DataUtils.fromHalfFloat);
    const straight = [red, green, blue].map((it) => (alpha > 0 ? it / Math.min(alpha, 1) : 0));
    image.data.set([...straight.map((it) => (isColor ? encoded(it) : it)), alpha].map((it) => it * 255), pixel * 4);
  }
  const canvas = Object.assign(document.createElement('canvas'), { width: side, height: side });
  canvas.getContext('2d', { willReadFrequently: true })?.putImageData(image, 0, 0);
  return canvas.toDataURL();
}

/** @param {import('../fidelity.js').Job} job */
export async function draw(job) {
  const [renderer, [side]] = [new THREE.WebGLRenderer({ alpha: true }), job.size];
  const pictures = [];
  const distance = new THREE.Vector3().fromArray(job.eye).distanceTo(new THREE.Vector3().fromArray(job.target));
  const camera = new THREE.PerspectiveCamera(45, 1, distance / 20, distance * 20);
  camera.position.fromArray(job.eye);
  camera.lookAt(new THREE.Vector3().fromArray(job.target));
  // Floats, so that blending is in linear light as glTF says.
  const target = new THREE.WebGLRenderTarget(side, side, { type: THREE.HalfFloatType });
  for (const { view } of job.views) {
    const [scene, halves] = [await sceneOf(renderer, job, view), new Uint16Array(side * side * 4)];
    renderer.setRenderTarget(target);
    renderer.render(scene, camera);
    renderer.readRenderTargetPixels(target, 0, 0, side, side, halves);
    pictures.push(asPng(halves, side, view !== 'normals'));
  }
  return pictures;
}
