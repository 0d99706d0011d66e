// An object that has been given a look.
import * as THREE from 'three';

let wearersSoFar = 0;

/**
 * In a pattern `*` stands for any text, and `\*` for a star.
 * @param {string} pattern
 * @param {string} name
 */
function fits(pattern, name) {
  const words = pattern.split(/(?<!\\)\*/).map((word) => word.replaceAll('\\*', '*').replace(/[^\w\s]/gu, (it) => `\\u{${it.codePointAt(0)?.toString(16)}}`));
  return new RegExp(`^${words.join('.*')}$`, 'su').test(name);
}

/**
 * A skin's first joint says how large its rest pose is and which way is up. This takes out whatever a clip has added.
 * @param {THREE.Matrix4} matrix
 */
function squareUp(matrix) {
  const [x, y, z] = [0, 1, 2].map((column) => new THREE.Vector3().setFromMatrixColumn(matrix, column));
  const nearestAxis = (/** @type {THREE.Vector3} */ it) => {
    const axis = [...it].map(Math.abs).indexOf(Math.max(...[...it].map(Math.abs)));
    return new THREE.Vector3().setComponent(axis, Math.sign(it.getComponent(axis)));
  };
  const up = nearestAxis(y);
  const right = nearestAxis(x.clone().projectOnPlane(up));
  matrix.makeBasis(right, up, right.clone().cross(up)).scale(new THREE.Vector3(x.length(), y.length(), z.length()));
}

export class Wearer {
  /** @type {Record<string, any>} The parameters that it has otherwise than its look. */
  overrides = {};
  showsLine = true;
  /** Floods of different numbers draw their lines over each other. */
  number = wearersSoFar++;
  /** @type {import('./types.js').Backend | undefined} It has one once all that the look needs has loaded. */
  backend;
  /** @type {WeakMap<THREE.Mesh, THREE.Matrix4>} */
  #rests = new WeakMap();
  /** @type {string[]} */
  #materialIds = [];

  /**
   * @param {THREE.Object3D} object
   * @param {import('./types.js').Description} look
   */
  constructor(object, look) {
    this.object = object;
    this.look = look;
  }

  /**
   * The look's way of drawing one of a mesh's materials.
   * @param {THREE.Mesh} mesh
   * @param {THREE.Material} material
   */
  styleFor(mesh, material) {
    const { parts, styles } = this.look;
    const applies = (/** @type {typeof parts[0]} */ part) => fits(part.material || '*', material.name) && (!part.node || this.ancestorNamed(mesh, part.node));
    const applying = [...parts.keys()].filter((place) => applies(parts[place])).join();
    return styles.find((style) => style.parts.join() === applying) ?? styles[0];
  }

  /**
   * Edges run between materials of different numbers.
   * @param {THREE.Material} material
   */
  numberOf({ uuid }) {
    return this.#materialIds.includes(uuid) ? this.#materialIds.indexOf(uuid) : this.#materialIds.push(uuid) - 1;
  }

  /**
   * The matrix that takes a mesh's posed head back to this object at rest.
   * @param {THREE.Mesh} mesh
   */
  restFromHead(mesh) {
    const rest = this.restFrom(mesh).clone();
    if (!(mesh instanceof THREE.SkinnedMesh)) return rest;
    const { bones, boneInverses } = mesh.skeleton;
    const head = Math.max(bones.findIndex((it) => /head/i.test(it.name)), 0);
    return rest.multiply(mesh.bindMatrixInverse.clone().multiply(bones[head].matrixWorld).multiply(boneInverses[head]).multiply(mesh.bindMatrix).invert());
  }

  /**
   * The mesh itself counts. `GLTFLoader` keeps the name that a node had in its file.
   * @param {THREE.Object3D} mesh
   * @param {string} pattern
   */
  ancestorNamed(mesh, pattern) {
    for (let /** @type {THREE.Object3D | null} */ step = mesh; step && step !== this.object.parent; step = step.parent) {
      if (fits(pattern, step.name) || fits(pattern, step.userData.name ?? step.name)) return step;
    }
    return undefined;
  }

  /**
   * The matrix from a mesh at rest to this object, in metres. It is fixed when first asked for, so a pattern stays put.
   * @param {THREE.Mesh} mesh
   */
  restFrom(mesh) {
    const known = this.#rests.get(mesh);
    if (known) return known;
    const object = mesh instanceof THREE.InstancedMesh ? mesh : this.object;
    mesh.updateWorldMatrix(true, false);
    const rest = object.matrixWorld.clone().invert().multiply(mesh.matrixWorld);
    if (mesh instanceof THREE.SkinnedMesh) {
      const { bones: [joint], boneInverses: [jointFromMesh] } = mesh.skeleton;
      joint.updateWorldMatrix(true, false);
      squareUp(rest.copy(object.matrixWorld).invert().multiply(joint.matrixWorld).multiply(jointFromMesh).multiply(mesh.bindMatrix));
    }
    const size = new THREE.Vector3().setFromMatrixScale(object.matrixWorld);
    this.#rests.set(mesh, rest.premultiply(new THREE.Matrix4().scale(size)));
    return rest;
  }
}
