// A look's materials for `WebGPURenderer`. They leave skins, shadows, fog and depth to its own nodes.
import * as THREE from 'three/webgpu';
import { withState } from './draw-state.js';
import { Stage, numberNode, recipes, tsl, variable } from './node-code.js';

const { Fn, float, vec2, vec3, vec4, mat4, attribute, cameraWorldMatrix, cameraProjectionMatrix, positionView, positionGeometry } = tsl;

/** @typedef {{ vertex: Stage, fragment: Stage, varyings: Record<string, number>, isWgsl: boolean }} Stages */

/** @param {any} inView */
const toWorld = (inView) => cameraWorldMatrix.mul(vec4(inView, 0)).xyz;

/** Hands each of the scene's lights to the look's own functions. */
class LookLighting extends THREE.LightingModel {
  /** @type {any[]} */
  suns = [];

  /**
   * @param {Stage} stage
   * @param {boolean} isFlat Whether the ambient light should be the same on all sides.
   */
  constructor(stage, isFlat) {
    super();
    this.stage = stage;
    this.isFlat = isFlat;
  }

  /** @param {any} light */
  direct({ lightDirection, lightColor, lightNode, reflectedLight }) {
    const [direction, color] = [toWorld(lightDirection).toVar(), vec3(lightColor).div(Math.PI).toVar()];
    if (lightNode.light.isDirectionalLight || lightNode.light.isSunLight) this.suns.push([direction, vec3(lightNode.baseColorNode ?? lightColor).div(Math.PI), color]);
    else reflectedLight.directDiffuse.addAssign(this.stage.call('run_lamp', 'vec3', direction, color));
  }

  /** @param {any} builder */
  indirect(builder) {
    const { irradiance, radiance, reflectedLight } = builder.context;
    const ambient = irradiance.div(Math.PI).toVar();
    for (const sky of builder.lightsNode.getLightNodes(builder).filter((/** @type {any} */ it) => this.isFlat && it.light?.isHemisphereLight)) {
      ambient.subAssign(sky.colorNode.sub(sky.groundColorNode).mul(tsl.normalWorld.dot(sky.lightDirectionNode)).div(2 * Math.PI));
    }
    reflectedLight.indirectDiffuse.addAssign(this.stage.call('run_ambient', 'vec3', ambient, builder.environmentNode ? radiance : ambient));
    for (const [direction, open, shadowed] of this.suns) {
      const shadow = shadowed.length().div(open.length().max(1e-9));
      reflectedLight.directDiffuse.addAssign(this.stage.call('run_sun', 'vec3', direction, open, shadow, ambient, numberNode('sun_direction', 3)));
    }
  }
}

/**
 * The look places a vertex in view space, and the material takes it back in the mesh's own.
 * @param {Stages} stages
 * @param {import('./types.js').Recipe} recipe
 */
function positionNode({ vertex, varyings }, { facts, entry }) {
  return Fn((/** @type {any} */ { geometry, object }) => {
    const optional = (/** @type {string} */ name, /** @type {any} */ absent) => (geometry.hasAttribute(name) && vertex.text.includes(`posed.${name === 'uv1' ? 'second_uv' : name} =`) ? attribute(name) : absent);
    const [hasNormals, isCopy] = [geometry.hasAttribute('normal'), object.isInstancedMesh === true];
    const restNormal = hasNormals ? tsl.normalGeometry : vec3(0, 1, 0);
    const tangent = geometry.hasAttribute('tangent') && entry.shader.kind === 'outline' ? (isCopy ? tsl.tangentGeometry.xyz : tsl.tangentLocal) : vec3(0);
    const tint = object.instanceColor ? tsl.referenceAttribute('instanceColor', 'vec3') : vec3(1);
    const color = vec4(facts.HAS_COLORS ? optional('color', vec4(1)) : 1).mul(vec4(facts.NUMBERS_IN_COLORS ? vec3(1) : tint, 1));
    const model = isCopy ? tsl.modelWorldMatrix.mul(tsl.referenceAttribute('instanceMatrix', 'mat4')) : tsl.modelWorldMatrix;
    const copy = numberNode('copy_number', 1).add(facts.NUMBERS_IN_COLORS ? tint.x : float(tsl.instanceIndex));
    vertex.assignParameters();
    const inView = vertex.call(
      'run_vertex', 'vec4',
      isCopy ? positionGeometry : tsl.positionLocal, isCopy || !hasNormals ? restNormal : tsl.normalLocal, tangent,
      vec4(optional('uv', vec2(0)), optional('uv1', vec2(0))), color, positionGeometry, restNormal, mat4(model), copy,
      cameraWorldMatrix, cameraProjectionMatrix, tsl.viewportSize.y.div(entry.shader.kind === 'mask' ? 2 : 1), numberNode('viewer', 3), numberNode('sun_direction', 3),
    );
    for (const [name, size] of Object.entries(varyings)) passed(name, size).assign(variable(`passed_${name}`, size));
    return tsl.modelWorldMatrixInverse.mul(cameraWorldMatrix.mul(inView)).xyz;
  })();
}

/**
 * @param {string} name
 * @param {number} size
 */
function passed(name, size) {
  return tsl.varyingProperty(size === 1 ? 'float' : `vec${size}`, `look_${name}`);
}

/**
 * Its columns are: the colour or the emission, and alpha; the normal, and roughness; where to look for a shadow, and coverage.
 * @param {Stages} stages
 * @param {import('./types.js').Recipe} recipe
 */
function pixelNode({ fragment, varyings }, { entry }) {
  return Fn((/** @type {any} */ { camera, renderer }) => {
    fragment.assignParameters();
    for (const [name, size] of Object.entries(varyings)) variable(`passed_${name}`, size).assign(passed(name, size));
    const toViewZ = camera.isOrthographicCamera ? tsl.orthographicDepthToViewZ : renderer.logarithmicDepthBuffer ? tsl.logarithmicDepthToViewZ : tsl.perspectiveDepthToViewZ;
    const gap = entry.shader.parameters.includes('billboard_soft') ? positionView.z.sub(toViewZ(tsl.viewportDepthTexture().x, tsl.cameraNear, tsl.cameraFar)) : float(0);
    const toEye = toWorld(camera.isOrthographicCamera ? vec3(0, 0, 1) : positionView.normalize().negate());
    return fragment.call('run_pixel', 'mat4', tsl.screenCoordinate.xy, tsl.frontFacing, toEye, gap, cameraWorldMatrix, numberNode('sun_direction', 3));
  })();
}

/**
 * @param {Stages} stages
 * @param {import('./types.js').Recipe} recipe
 * @returns {object} The properties of a node material.
 */
function meshNodes(stages, recipe) {
  const pixel = pixelNode(stages, recipe);
  const [color, normal, probe] = [0, 1, 2].map((column) => pixel.element(column));
  const nodes = {
    positionNode: positionNode(stages, recipe),
    ...(recipe.state.blend === 'cutout' && { maskShadowNode: probe.w.greaterThan(0.5) }),
    setupDiffuseColor() {
      tsl.diffuseColor.assign(color);
      probe.w.lessThan(0.002).discard();
    },
    setupVariants() {
      tsl.roughness.assign(normal.w);
    },
    setupLightingModel: () => new LookLighting(stages.fragment, stages.fragment.text.includes('toon_ambient_gain')),
  };
  const ofLit = () => ({ emissiveNode: color.rgb, normalNode: tsl.cameraViewMatrix.mul(vec4(normal.xyz, 0)).xyz, receivedShadowPositionNode: tsl.positionWorld.add(probe.xyz) });
  // Given no node, three.js would add the emission of the game's own material.
  return { ...nodes, ...(recipe.entry.is_lit ? ofLit() : { emissiveNode: vec3(0) }) };
}

/**
 * @param {Stages} stages
 * @param {import('./types.js').Recipe} recipe
 */
function floodNodes({ fragment, isWgsl }, { pass, state }) {
  // As the pictures are stored, whichever way up that is.
  const coordinates = isWgsl ? tsl.screenCoordinate.xy : tsl.expression('gl_FragCoord.xy', 'vec2');
  const result = Fn(() => {
    fragment.assignParameters();
    if (pass === 'SEEDING') return fragment.call('run_seed', 'vec4', coordinates);
    if (pass) return fragment.call('run_jump', 'vec4', coordinates, numberNode('jump', 1));
    return fragment.call('run_pixel', 'mat4', coordinates, tsl.screenUV.mul(vec2(2, -2)).add(vec2(-1, 1)), cameraProjectionMatrix, cameraWorldMatrix);
  })();
  const vertexNode = vec4(positionGeometry.xy, 0.5, 1);
  if (pass) return { vertexNode, fragmentNode: result, fog: false };
  const [line, viewZ] = [result.element(0), result.element(1).x.negate()];
  const depthNode = Fn((/** @type {any} */ { camera, renderer }) => {
    if (renderer.logarithmicDepthBuffer && !camera.isOrthographicCamera) return tsl.viewZToLogarithmicDepth(viewZ, tsl.cameraNear, tsl.cameraFar);
    const clip = cameraProjectionMatrix.mul(vec4(0, 0, viewZ, 1));
    return isWgsl || renderer.reversedDepthBuffer ? clip.z.div(clip.w) : clip.z.div(clip.w).mul(0.5).add(0.5);
  })();
  return { vertexNode, colorNode: line, maskNode: line.a.greaterThan(0), ...(state.tests_depth && { depthNode }), fog: false };
}

/** @param {Stages} stages */
function skyNodes({ fragment }) {
  const inView = tsl.cameraProjectionMatrixInverse.mul(vec4(positionGeometry.xy, 0.5, 1));
  const direction = tsl.varying(Fn((/** @type {any} */ { camera }) => toWorld(camera.isOrthographicCamera ? vec3(inView.xy.mul(cameraProjectionMatrix.element(1).y.mul(0.4142)), -1) : inView.xyz.div(inView.w)))());
  const colorNode = Fn(() => {
    fragment.assignParameters();
    return fragment.call('run_pixel', 'vec3', direction.normalize(), numberNode('sun_direction', 3), numberNode('sun_color', 3));
  })();
  return { vertexNode: Fn((/** @type {any} */ { renderer }) => vec4(positionGeometry.xy, renderer.reversedDepthBuffer ? 0 : 1, 1))(), colorNode, fog: false };
}

/**
 * @param {any} renderer
 * @returns {Promise<import('./types.js').Backend>}
 */
export async function backend(renderer) {
  await renderer.init();
  const isWgsl = renderer.backend.isWebGPUBackend === true;
  /** @type {Map<string, import('./types.js').NodeShader>} */
  const sources = new Map();
  /** Materials that share their nodes share one built shader. @type {Map<string, object>} */
  const graphs = new Map();

  /** @param {import('./types.js').Recipe} recipe */
  function graphOf(recipe) {
    const { entry: { shader }, facts, pass, state } = recipe;
    const source = /** @type {import('./types.js').NodeShader} */ (sources.get(shader.name));
    const key = JSON.stringify([shader.name, facts, pass, state]);
    if (!graphs.has(key)) {
      const stages = { vertex: new Stage(source.vertex, recipe, isWgsl), fragment: new Stage(source.fragment, recipe, isWgsl), varyings: source.varyings, isWgsl };
      graphs.set(key, shader.kind === 'flood' ? floodNodes(stages, recipe) : shader.kind === 'sky' ? skyNodes(stages) : meshNodes(stages, recipe));
    }
    return graphs.get(key);
  }

  return {
    renderer,
    startsAtTop: isWgsl,
    load: async (shader) => void sources.set(shader.name, (await shader.forNodes()).default),
    target: (options) => new THREE.RenderTarget(1, 1, options),
    material(recipe) {
      const { shader, is_lit: lights } = recipe.entry;
      const fog = recipe.own.fog !== false && recipe.state.blend !== 'add' && !['mask', 'bake'].includes(shader.kind);
      const material = Object.assign(lights ? new THREE.MeshStandardNodeMaterial() : new THREE.NodeMaterial(), { fog }, graphOf(recipe));
      recipes.set(material, recipe);
      return withState(material, recipe);
    },
    shadowMaterial: () => undefined,
    drawSolidDepth() {},
  };
}
