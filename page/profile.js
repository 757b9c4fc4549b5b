// The profile's shape (docs/profiles.md), and the values that it offers.
/* exported readProfile, figureOf, FORMATS, counterNames, flameValues, isMeasured,
   formatRangeTime, sourceLocation, shortLocation */

/**
 * @typedef {Record<string, Figure>} Work
 * @typedef {[amount: number, calls: number][]} Histogram
 * @typedef {{histogram?: Histogram | null}} Distribution
 * @typedef {Distribution & {label: string, count: number, total_ns: Figure, self_ns?: Figure,
 *   file?: string | null, line?: Figure, work?: Work | null, device_peak?: Distribution,
 *   host_peak?: Distribution, counters?: Work}} ProfileRange
 * @typedef {{range?: Figure, function?: Figure}} Subject What a frame or a row is about, as
 *   indices. A marked function is both.
 * @typedef {Subject & {parent?: Figure, count?: Figure, self_ns?: Figure, total_ns?: Figure,
 *   work?: Work | null, counters?: Work, samples?: number, total_samples?: number,
 *   node?: Figure}} TreeNode An item of `tree` or of `frames`.
 * @typedef {{ranges: boolean[], functions: boolean[]}} Matches
 * @typedef {{file?: string | null, line?: Figure}} Place
 * @typedef {Place & {name: string, self_ns?: Figure, total_ns?: Figure, calls?: Figure,
 *   samples?: Figure, total_samples?: Figure, library?: string | null}} ProfileFunction
 * @typedef {Place & {function: number, samples: number, self_ns: number}} SampledLine
 * @typedef {{samples: number, sampled_ns: number, cpu_ns: number}} Sampling
 * @typedef {{ranges: ProfileRange[], tree: TreeNode[], functions: ProfileFunction[],
 *   frames: TreeNode[], lines: SampledLine[], sampling?: Sampling, command?: string | null,
 *   host?: string | null, pid?: Figure, rank?: Figure, start_time?: Figure, duration_ns?: Figure,
 *   moment?: string, signal?: string | null, forked?: boolean,
 *   threads?: {earlier_threads?: Figure}[]}} Profile
 * @typedef {{name: string, title: string, format: Format, nodes: TreeNode[], isSampled?: boolean,
 *   own: (node: TreeNode) => Figure, total?: (node: TreeNode) => Figure}} Value
 */

/**
 * The columns that prof makes of the runtime's table of figures. A range has each at `key`, or at
 * that key of its object `within`.
 * @type {{title: string, unit: "number" | "time" | "bytes", within?: string, key: string}[]}
 */
const COLUMNS = JSON.parse(byId("columns", HTMLScriptElement).text);
const FORMATS = {number: formatCount, time: formatDuration, bytes: formatBytes};

/** A frame comes after its parent. @param {TreeNode[]} frames */
function addUpSamples(frames) {
  const totals = frames.map(frame => frame.samples ?? 0);
  for (let index = frames.length - 1; index >= 0; index--) {
    const frame = frames[index];
    frame.total_samples = totals[index];
    if (frame.parent != null) totals[frame.parent] += totals[index];
  }
}

/** @param {string} json @returns {Profile} */
function readProfile(json) {
  const profile = {ranges: [], tree: [], functions: [], frames: [], lines: [], ...JSON.parse(json)};
  addUpSamples(profile.frames);
  return profile;
}

/** False for one that --filter or --depth kept only as a name. @param {ProfileFunction} each */
function isMeasured(each) {
  return Boolean(each.total_samples || each.calls);
}

/** @param {object | undefined} holder @param {string} key @returns {number | null} */
function figureOf(holder, key) {
  const figure = holder && Reflect.get(holder, key);
  return typeof figure === "number" ? figure : null;
}

/** @param {TreeNode[]} nodes @returns {Value[]} */
function measuredWork(nodes) {
  return COLUMNS
    .filter(({within, key}) => within === "work" && nodes.some(node => node.work?.[key] != null))
    .map(({title, unit, key}) =>
      ({name: key, title, format: FORMATS[unit], nodes, own: node => node.work?.[key]}));
}

/** @param {{counters?: Work}[]} holders Ranges or nodes. */
function counterNames(holders) {
  return [...new Set(holders.flatMap(holder => Object.keys(holder.counters ?? {})))];
}

/** @param {TreeNode[]} nodes @returns {Value[]} */
function rangeValues(nodes) {
  return [
    {name: "time", title: "Time", format: formatDuration, nodes, own: node => node.self_ns,
     total: node => node.total_ns},
    {name: "count", title: "Calls", format: formatCount, nodes, own: node => node.count},
    ...measuredWork(nodes),
    ...counterNames(nodes).map(name => ({
      name: `counter:${name}`, title: name, format: formatCount, nodes,
      own: (/** @type {TreeNode} */ node) => Math.max(figureOf(node.counters, name) ?? 0, 0)})),
  ];
}

/** At least one. @param {Profile} profile @returns {Value[]} */
function flameValues({sampling, frames, tree}) {
  if (!sampling) return rangeValues(tree);
  return [
    {name: "samples", title: "Samples", format: formatSampled, nodes: frames, isSampled: true,
     own: frame => frame.self_ns},
    ...tree.length ? rangeValues(tree) : [],
  ];
}

/** An estimate if only some calls were timed. @param {ProfileRange} range @param {Figure} time */
function formatRangeTime(range, time) {
  return figureOf(range, "untimed_count") ? formatSampled(time) : formatDuration(time);
}

/** @param {Place} place */
function sourceLocation({file, line}) {
  return file && line ? `${file}:${line}` : file ?? "";
}

/** Without the folders. @param {Place} place */
function shortLocation(place) {
  const location = sourceLocation(place);
  return location.slice(location.lastIndexOf("/") + 1);
}
