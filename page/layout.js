// Places the call tree's frames for one value. A node comes after its parent, so each step is one
// pass over arrays and no depth can overflow the stack.
/* exported FlameLayout */

/** The frame above every root. Frame N is the value's node N - 1. */
const WHOLE = 0;

/** @param {Subject} subject */
function subjectKey(subject) {
  return subject.function ?? -1 - (subject.range ?? 0);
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
    /** @type {Map<number, number>} */
    this.ownBySubject = new Map();
    tree.forEach((node, index) => {
      const frame = index + 1;
      this.parent[frame] = (node.parent ?? -1) + 1;
      this.depth[frame] = this.depth[this.parent[frame]] + 1;
      this.own[frame] = value.own(node) ?? 0;
      this.ownBySubject.set(subjectKey(node), this.ownOfSubject(frame) + this.own[frame]);
    });
    this.largestOwn = [...this.ownBySubject.values()].reduce((a, b) => Math.max(a, b), 0);

    this.total = this.own.slice();
    for (let frame = this.size - 1; frame > WHOLE; frame--) {
      // A stated total is the larger where a node's children were filtered out.
      this.total[frame] = Math.max(this.total[frame], value.total?.(tree[frame - 1]) ?? 0);
      this.total[this.parent[frame]] += this.total[frame];
    }

    /** Frames that have a width, from left to right within each row. */
    this.order = new Int32Array(0);
    this.start = new Float64Array(this.size);
    this.placeWidestFirst();
  }

  /** @param {number} frame @returns {TreeNode} */
  node(frame) {
    return frame === WHOLE ? {} : this.value.nodes[frame - 1];
  }

  /** What the frame's function or range has to itself, in all its frames. @param {number} frame */
  ownOfSubject(frame) {
    return this.ownBySubject.get(subjectKey(this.node(frame))) ?? 0;
  }

  /** @param {number} frame @param {Matches} matches */
  isMatch(frame, matches) {
    const node = this.node(frame);
    return (node.range != null && matches.ranges[node.range]) ||
           (node.function != null && matches.functions[node.function]);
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

  /** What matching frames cover, counting a match inside another once. @param {Matches} matches */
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
