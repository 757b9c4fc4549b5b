// What the panel says about a range: its histograms, statistics and notes.
/* exported rangeDetails */

const STATISTICS = [
  ["Min", "min"], ["Median", "median"], ["p95", "p95"], ["p99", "p99"],
  ["Max", "max"], ["Mean", "mean"], ["Std dev", "std"], ["First", "first"], ["Last", "last"],
];

const NOTES = [
  ["recursive_count", "recursed; only the outermost adds to Total."],
  ["abandoned_count", "never reached the range's end."],
  ["open_count", "had not ended when the profile was saved."],
  ["untimed_count", "had no timing of their own, so these times are estimates."],
];

/**
 * @param {string} title @param {Distribution | undefined} distribution
 * @param {string} suffix The unit that ends its keys. @param {Format} format
 */
function distributionParts(title, distribution, suffix, format) {
  if (!distribution) return [];
  /** @param {string} name */
  const figure = name => figureOf(distribution, name + suffix);
  const {histogram} = distribution;
  const chart = histogram?.length
    ? histogramChart(histogram, format, ["median", "p95", "p99"].map(name => [name, figure(name)]))
    : element("p", {class: "empty"}, "No histogram");
  const known = STATISTICS.filter(([, name]) => figure(name) !== null);
  return [
    element("h3", {}, title, element("span", {class: "muted"}, histogram?.length ? "log–log" : "")),
    chart,
    element("dl", {}, ...definitions(known.map(([term, name]) => [term, format(figure(name))]))),
  ];
}

/** @param {ProfileRange} range */
function rangeDetails(range) {
  const facts = ["Range", sourceLocation(range), plural(range.count, "call")].filter(Boolean);
  const notes = NOTES.flatMap(([key, text]) => {
    const calls = figureOf(range, key);
    return calls ? element("p", {class: "note"}, `${plural(calls, "call")} ${text}`) : [];
  });
  const times = [["Total", "total_ns"], ["Self", "self_ns"], ["CPU", "cpu_ns"]]
    .filter(([, key]) => figureOf(range, key) !== null)
    .map(([term, key]) => [term, formatRangeTime(range, figureOf(range, key))]);
  return [
    element("h2", {}, range.label),
    element("p", {class: "muted"}, facts.join(" · ")),
    element("dl", {}, ...definitions(times)),
    ...distributionParts("Calls by duration", range, "_ns", formatDuration),
    ...distributionParts("Calls by peak device memory", range.device_peak, "_bytes", formatBytes),
    ...distributionParts("Calls by peak host memory", range.host_peak, "_bytes", formatBytes),
    ...notes,
  ];
}
