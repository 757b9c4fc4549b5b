// Finds a name's callers and callees, by the rules of tools/prof/call_graph.h. Under recursion each
// moment counts once: for the caller of the outermost call, and for the callee of the innermost.
/* exported callsOf, timeOf */

/**
 * @typedef {{name: string | null, count: number, time: number | null, isRecursive: boolean,
 *   isEstimate: boolean}} CallEdge
 *   `name` is the other end's, and null for no caller. `count` is of calls, or of samples. `time`
 *   is null where recursion gives it all to other edges.
 * @typedef {{name: string, parent: number, count: number, selfNs: number, samples: number,
 *   workerNs: number, isEstimate: boolean}} Call A parent comes first, and -1 is none.
 */

/** @param {Profile} profile @returns {Call[]} */
function rangeCalls(profile) {
  return profile.tree.map(node => ({
    name: node.name, parent: node.parent ?? -1, count: node.count ?? 0, selfNs: node.self_ns ?? 0,
    samples: 0, workerNs: node.worker_ns ?? 0, isEstimate: hasEstimatedTotal(profile, node)}));
}

/** A frame that is only a range, or that repeats its caller, adds to the function around it.
 * @param {Profile} profile */
function functionCalls({frames}) {
  /** @type {Call[]} */
  const calls = [];
  const callOf = new Int32Array(frames.length);
  frames.forEach(({functionName: name, parent, total_samples, samples = 0, self_ns}, index) => {
    let call = parent == null ? -1 : callOf[parent];
    if (name != null && total_samples && name !== calls[call]?.name)
      call = calls.push(
        {name, parent: call, count: 0, selfNs: 0, samples: 0, workerNs: 0, isEstimate: true}) - 1;
    callOf[index] = call;
    if (call < 0) return;
    calls[call].selfNs += self_ns ?? 0;
    calls[call].samples += samples;
  });
  return calls;
}

/** For each call, the first call whose name is entered again at or under it. @param {Call[]} calls */
function highestReentered(calls) {
  const highest = calls.map(({name, parent}) => {
    while (parent >= 0 && calls[parent].name !== name) parent = calls[parent].parent;
    return parent < 0 ? Infinity : parent;
  });
  for (let index = calls.length - 1; index >= 0; index--) {
    const {parent} = calls[index];
    if (parent >= 0) highest[parent] = Math.min(highest[parent], highest[index]);
  }
  return highest;
}

/** @param {Map<string | null, CallEdge>} edges @param {string | null} name */
function edgeTo(edges, name) {
  const edge = edges.get(name) ?? {name, count: 0, time: null, isRecursive: false, isEstimate: false};
  edges.set(name, edge);
  return edge;
}

/** @param {CallEdge} edge @param {Call} call @param {boolean} isOnEdge False for a call under it. */
function addOwnTime(edge, call, isOnEdge) {
  edge.time = (edge.time ?? 0) + call.selfNs - (isOnEdge ? 0 : call.workerNs);
  edge.count += call.samples;
  edge.isEstimate ||= isOnEdge && call.isEstimate;
}

/**
 * @param {Profile} profile @param {string} name @param {boolean} isSampled
 * @returns {{callers: CallEdge[], callees: CallEdge[], selfNs: number}}
 */
function callsOf(profile, name, isSampled) {
  const calls = isSampled ? functionCalls(profile) : rangeCalls(profile);
  /** @type {Map<string | null, CallEdge>[]} */
  const [callers, callees] = [new Map(), new Map()];
  /** The edges that each call's own time goes to. @type {(CallEdge | undefined)[][]} */
  const [callerOf, calleeOf] = [[], []];
  const reentered = highestReentered(calls);
  let selfNs = 0;
  calls.forEach((call, index) => {
    const parentName = calls[call.parent]?.name ?? null;
    let [caller, callee] = [callerOf[call.parent], calleeOf[call.parent]];
    const isOutermost = call.name === name && !caller;
    if (parentName === name) {
      callee = edgeTo(callees, call.name);
      callee.count += call.count;
      callee.isRecursive ||= reentered[index] <= call.parent;
    }
    if (call.name === name) {
      const edge = edgeTo(callers, parentName);
      edge.count += call.count;
      edge.isRecursive ||= !isOutermost;
      [caller, callee] = [caller ?? edge, undefined];
      selfNs += call.selfNs;
    }
    if (caller) addOwnTime(caller, call, isOutermost);
    if (callee) addOwnTime(callee, call, parentName === name);
    [callerOf[index], calleeOf[index]] = [caller, callee];
  });

  // Recursion is folded, so of the callees that lead to it only the sum is exact.
  const loops = [...callees.values()].filter(edge => edge.isRecursive && edge.time !== null);
  for (const edge of loops) edge.isEstimate ||= loops.length > 1;
  /** @param {Map<string | null, CallEdge>} edges */
  const sorted = edges =>
    [...edges.values()].sort((a, b) => (b.time ?? 0) - (a.time ?? 0) || b.count - a.count);
  return {callers: sorted(callers), callees: sorted(callees), selfNs};
}

/** @param {CallEdge[]} edges */
function timeOf(edges) {
  return edges.reduce((sum, edge) => sum + (edge.time ?? 0), 0);
}
