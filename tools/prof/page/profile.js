// The profile's shape (docs/profiles.md), and the values that it offers.
/* exported readProfile, figureOf, FORMATS, counterNames, flameValues, rangeLocation */

/**
 * @typedef {Record<string, Figure>} Work
 * @typedef {[amount: number, calls: number][]} Histogram
 * @typedef {{histogram?: Histogram | null}} Distribution
 * @typedef {Distribution & {label: string, count: number, total_ns: Figure, self_ns?: Figure,
 *   file?: string | null, line?: Figure, work?: Work | null, device_peak?: Distribution,
 *   host_peak?: Distribution, counters?: Work}} ProfileRange
 * @typedef {{range: number, parent?: number | null, count?: Figure, self_ns?: Figure,
 *   total_ns?: Figure, work?: Work | null, counters?: Work}} TreeNode
 * @typedef {{ranges: ProfileRange[], tree: TreeNode[], command?: string | null,
 *   host?: string | null, pid?: Figure, rank?: Figure, start_time?: Figure, duration_ns?: Figure,
 *   moment?: string, signal?: string | null, forked?: boolean,
 *   threads?: {earlier_threads?: Figure}[]}} Profile
 * @typedef {{name: string, title: string, format: Format, own: (node: TreeNode) => Figure,
 *   total?: (node: TreeNode) => Figure}} Value
 */

/**
 * The columns that prof makes of the runtime's table of figures. A range has each at `key`, or at
 * that key of its object `within`.
 * @type {{title: string, unit: "number" | "time" | "bytes", within?: string, key: string}[]}
 */
const COLUMNS = JSON.parse(byId("columns", HTMLScriptElement).text);
const FORMATS = {number: formatCount, time: formatDuration, bytes: formatBytes};

/** @param {string} json @returns {Profile} */
function readProfile(json) {
  const profile = JSON.parse(json);
  return {...profile, ranges: profile.ranges ?? [], tree: profile.tree ?? []};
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
      ({name: key, title, format: FORMATS[unit], own: node => node.work?.[key]}));
}

/** @param {{counters?: Work}[]} holders Ranges or nodes. */
function counterNames(holders) {
  return [...new Set(holders.flatMap(holder => Object.keys(holder.counters ?? {})))];
}

/** @param {Profile} profile @returns {Value[]} */
function flameValues(profile) {
  return [
    {name: "time", title: "Time", format: formatDuration, own: node => node.self_ns,
     total: node => node.total_ns},
    {name: "count", title: "Calls", format: formatCount, own: node => node.count},
    ...measuredWork(profile.tree),
    ...counterNames(profile.tree).map(name => ({
      name: `counter:${name}`, title: name, format: formatCount,
      own: (/** @type {TreeNode} */ node) => Math.max(figureOf(node.counters, name) ?? 0, 0)})),
  ];
}

/** @param {ProfileRange} range */
function rangeLocation({file, line}) {
  return file && line ? `${file}:${line}` : file ?? "";
}
