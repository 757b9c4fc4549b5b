// Places the call tree's frames for one value. A node comes after its parent, so each step is one
// pass over arrays and no depth can overflow the stack.
/* exported FlameLayout */

/** The frame above every root. Frame N is the value's node N - 1. */
const WHOLE = 0;

/** FNV-1a. @param {string} text @param {number} hash Of what came before the text. */
function hashOf(text, hash) {
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}

class FlameLayout {
  /** @param {Value} value */
  constructor(value) {
    const tree = value.nodes;
    this.size = tree.length + 1;
    this.value = value;
    this.parent = new Int32Array(this.size);
    this.depth = new Int32Array(this.size);
    this.own = new Float64Array(this.size);
    /** A hash of the names on each frame's path. It finds the frame again in a later profile. */
    this.path = new Uint32Array(this.size);
    /** @type {Map<string, number>} */
    this.ownByName = new Map();
    tree.forEach((node, index) => {
      const frame = index + 1;
      this.parent[frame] = (node.parent ?? -1) + 1;
      this.depth[frame] = this.depth[this.parent[frame]] + 1;
      this.path[frame] = hashOf(`${node.name}\n`, this.path[this.parent[frame]]);
      this.own[frame] = value.own(node) ?? 0;
      this.ownByName.set(node.name, this.ownOfName(frame) + this.own[frame]);
    });
    this.ownByName.delete(NOT_SHOWN);
    this.largestOwn = [...this.ownByName.values()].reduce((a, b) => Math.max(a, b), 0);

    this.total = this.own.slice();
    for (let frame = this.size - 1; frame > WHOLE; frame--)
      this.total[this.parent[frame]] += this.total[frame];

    /** Frames that have a width, from left to right within each row. */
    this.order = new Int32Array(0);
    this.start = new Float64Array(this.size);
    this.placeWidestFirst();
  }

  /** @param {number} frame @returns {TreeNode} */
  node(frame) {
    return frame === WHOLE ? {name: "all"} : this.value.nodes[frame - 1];
  }

  /** What the frame's function or range has to itself, in all its frames. @param {number} frame */
  ownOfName(frame) {
    return this.ownByName.get(this.node(frame).name) ?? 0;
  }

  /** @param {number} frame @param {Matcher} matches */
  isMatch(frame, matches) {
    const {name, functionName} = this.node(frame);
    return frame !== WHOLE && (matches(name) || matches(functionName ?? name));
  }

  /** What the address calls the frame. @param {number} frame */
  idOf(frame) {
    return frame === WHOLE ? null : this.path[frame].toString(36);
  }

  /** WHOLE if no frame with a width has the id. @param {string | null} id */
  frameWithId(id) {
    const path = parseInt(id ?? "", 36);
    return this.order.find(frame => this.path[frame] === path) ?? WHOLE;
  }

  placeWidestFirst() {
    const {parent, depth, total, start} = this;
    this.order = Int32Array.from(total.keys()).filter(frame => total[frame] > 0);
    this.order.sort((a, b) => depth[a] - depth[b] || total[b] - total[a] || a - b);
    const filled = new Float64Array(this.size);
    for (const frame of this.order.subarray(1)) {
      start[frame] = start[parent[frame]] + filled[parent[frame]];
      filled[parent[frame]] += total[frame];
    }
    this.order.sort((a, b) => depth[a] - depth[b] || start[a] - start[b]);
  }

  rowCount() {
    return this.order.length ? this.depth[this.order[this.order.length - 1]] + 1 : 0;
  }

  /** @param {number} frame */
  widestChild(frame) {
    return this.order.find(child => child !== WHOLE && this.parent[child] === frame) ?? frame;
  }

  /** @param {number} frame @param {number} step -1 for the left, 1 for the right. */
  neighbour(frame, step) {
    const next = this.order[this.order.indexOf(frame) + step];
    return this.depth[next] === this.depth[frame] ? next : frame;
  }

  /** What matching frames cover, counting a match inside another once. @param {Matcher} matches */
  covered(matches) {
    const isCovered = new Uint8Array(this.size);
    let sum = 0;
    for (let frame = 1; frame < this.size; frame++) {
      isCovered[frame] = isCovered[this.parent[frame]];
      if (isCovered[frame] || !this.isMatch(frame, matches)) continue;
      isCovered[frame] = 1;
      sum += this.total[frame];
    }
    return sum;
  }
}
