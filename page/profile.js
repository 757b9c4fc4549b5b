// The profile's shape (docs/profiles.md), and the values that can size its flame graph.
/* exported readProfile, figureOf, flameValues, sourceLocation, NOT_SHOWN */

/**
 * @typedef {Record<string, Figure>} Amounts
 * @typedef {[amount: number, calls: number][]} Histogram
 * @typedef {{histogram?: Histogram | null}} Distribution
 * @typedef {{file?: string | null, line?: Figure}} Place
 * @typedef {Distribution & Place & {label: string, count: number, total_ns: Figure,
 *   untimed_count?: Figure, device_peak?: Distribution, host_peak?: Distribution,
 *   self_counters?: Amounts, by_rank?: Amounts[]}} ProfileRange
 * @typedef {{name: string, count: number, total_ns: number, bytes?: number}} DeviceWork
 * @typedef {{name: string, functionName?: string, range?: Figure, function?: Figure,
 *   parent?: Figure, count?: Figure, self_ns?: Figure, total_ns?: Figure, work?: Amounts | null,
 *   counters?: Amounts, samples?: number, total_samples?: number, node?: Figure,
 *   worker_ns?: number, selfCalls?: Figure, isSelfEstimated?: boolean,
 *   remark?: string | null, launched?: DeviceWork[], deviceWork?: DeviceWork}} TreeNode
 *   An item of `tree` or of `frames`. The page adds the names, the marks and the frames' totals.
 * @typedef {Place & {name: string, self_ns?: Figure, total_ns?: Figure, calls?: Figure,
 *   total_samples?: Figure, library?: string | null}} ProfileFunction
 * @typedef {Place & {function: number, samples: number, self_ns: number}} SampledLine
 * @typedef {{range: number, count: number, total_ns: Figure, mean_ns: Figure, min_ns: Figure,
 *   max_ns: Figure}} ThreadRow
 * @typedef {{id: number, name: string | null, earlier_threads: number, ranges: ThreadRow[]}} Thread
 * @typedef {{ranges: ProfileRange[], tree: TreeNode[], functions: ProfileFunction[],
 *   frames: TreeNode[], lines: SampledLine[], threads: Thread[], counters: Amounts,
 *   sampling?: {samples: number, cpu_ns: number}, command?: string | null, host?: string | null,
 *   pid?: Figure, rank?: Figure, ranks?: number[], world_size?: Figure, start_time?: Figure,
 *   duration_ns?: Figure, tree_regrouped?: boolean, partial?: string[],
 *   moment?: string, signal?: string | null, forked?: boolean}} Profile
 * @typedef {{name: string, title: string, format: Format, nodes: TreeNode[], isSampled?: boolean,
 *   own: (node: TreeNode) => Figure, note?: string}} Value
 */

const NO_RANGE = "(no range)";
/** Stands for what --filter or --depth left out, as in tools/prof/redact.c. */
const NOT_SHOWN = "(not shown)";

/** A frame comes after its parent. @param {TreeNode[]} frames */
function addUpSamples(frames) {
  for (let index = frames.length - 1; index >= 0; index--) {
    const frame = frames[index];
    frame.total_samples = (frame.total_samples ?? 0) + (frame.samples ?? 0);
    if (frame.parent == null) continue;
    const parent = frames[frame.parent];
    parent.total_samples = (parent.total_samples ?? 0) + frame.total_samples;
  }
}

/** @param {string} json @param {TextReport} report */
function readProfile(json, {nodeMarks}) {
  /** @type {Profile} */
  const profile = {frames: [], lines: [], counters: {}, ...JSON.parse(json)};
  for (const node of [...profile.tree, ...profile.frames]) {
    if (node.function != null) node.name = node.functionName = profile.functions[node.function].name;
    if (node.range != null) node.name = profile.ranges[node.range].label;
  }
  profile.tree.forEach((node, index) => {
    [node.isSelfEstimated, node.remark] = nodeMarks[index] ?? [];
    // A label's calls of itself are saved as a child with no time.
    const parent = profile.tree[node.parent ?? -1];
    if (parent?.range === node.range && !node.total_ns) parent.selfCalls = node.count;
  });
  addUpSamples(profile.frames);
  return profile;
}

/** @param {object | undefined} holder @param {string} key @returns {number | null} */
function figureOf(holder, key) {
  const figure = holder && Reflect.get(holder, key);
  return typeof figure === "number" ? figure : null;
}

/** @param {TreeNode[]} nodes @param {FigureKind[]} figures @returns {Value[]} */
function workValues(nodes, figures) {
  return figures.flatMap(({workKey: key, ...figure}) => key ? [{
    name: key, title: figure.heading, format: formatOf(figure), nodes,
    own: node => node.work?.[key]}] : []);
}

/** Each kernel and kind of copy becomes a frame under the range that launched it.
 * @param {TreeNode[]} tree @param {FigureKind[]} figures @returns {Value[]} */
function launchedValues(tree, figures) {
  const device = figures.find(figure => figure.name === "device");
  const leaves = tree.flatMap(({launched = []}, parent) =>
    launched.map(deviceWork => ({name: deviceWork.name, parent, deviceWork})));
  return device && leaves.length ? [{
    name: "launched", title: "Kernels and copies", format: formatOf(device),
    nodes: [...tree, ...leaves], own: node => node.deviceWork?.total_ns,
    note: "Time on the device. Work that overlaps counts in full."}] : [];
}

/** What was counted outside all ranges gets a root of its own.
 * @param {Profile} profile @returns {Value[]} */
function counterValues({counters, ranges, tree}) {
  const outside = new Map(Object.entries(counters));
  for (const range of ranges)
    for (const [name, amount] of Object.entries(range.self_counters ?? {}))
      if (outside.has(name)) outside.set(name, (outside.get(name) ?? 0) - (amount ?? 0));
  const nodes = [...tree, {name: NO_RANGE, counters: Object.fromEntries(outside)}];
  const amounts = nodes.flatMap(node => Object.entries(node.counters ?? {}));
  const negative = new Set(amounts.filter(([, amount]) => (amount ?? 0) < 0).map(([name]) => name));
  return [...new Set([...outside.keys(), ...amounts.map(([name]) => name)])].map(name => ({
    name: `counter:${name}`, title: name, format: formatCount, nodes,
    own: node => Math.max(figureOf(node.counters, name) ?? 0, 0),
    note: negative.has(name) ? "Amounts below 0 count as 0 in the graph. The table has them." : "",
  }));
}

/** At least one. @param {Profile} profile @param {TextReport} report @returns {Value[]} */
function flameValues(profile, report) {
  const {sampling, frames, tree: nodes} = profile;
  /** @type {Value[]} */
  const values = [];
  const format = profile.partial?.includes("samples") ? lowerBound(formatEstimate) : formatEstimate;
  if (sampling && (sampling.samples || !nodes.length))
    values.push({name: "samples", title: "Samples", format, nodes: frames, isSampled: true,
                 own: frame => frame.self_ns});
  if (!sampling || nodes.length)
    values.push({name: "time", title: "Time", format: formatDuration, nodes, own: node => node.self_ns},
                {name: "count", title: "Calls", format: formatCount, nodes, own: node => node.count},
                ...launchedValues(nodes, report.figures), ...workValues(nodes, report.figures));
  return [...values, ...counterValues(profile)];
}

/** @param {Place} place */
function sourceLocation({file, line}) {
  return file && line ? `${file}:${line}` : file ?? "";
}
