// What the flame graph says about a frame.
/* exported frameLabel, describeFrame */

/** @param {Profile} profile @param {Subject} subject */
function frameLabel({ranges, functions}, subject) {
  if (subject.range != null) return ranges[subject.range].label;
  return subject.function != null ? functions[subject.function].name : "all";
}

/** What was counted and timed of a range among sampled frames.
 * @param {Profile} profile @param {TreeNode} frame */
function exactFigures({ranges, tree}, {range, node}) {
  if (range == null) return "";
  if (node == null) return ranges[range].count ? "range: timed within another frame" : "range";
  const {count, total_ns} = tree[node];
  // A range that only leads to a match of --filter has no count.
  if (!count) return "range";
  return `range: ${plural(count, "call")}, ${formatRangeTime(ranges[range], total_ns)} elapsed`;
}

/** @param {Profile} profile @param {FlameLayout} layout @param {number} frame */
function describeFrame(profile, layout, frame) {
  const {total, own, value: {format, isSampled, nodes}} = layout;
  if (frame === WHOLE) {
    const samples = nodes.reduce((sum, node) => sum + (node.samples ?? 0), 0);
    return format(total[WHOLE]) + (isSampled ? ` · ${plural(samples, "sample")}` : "");
  }
  const node = layout.node(frame);
  const share = (isSampled ? formatSampledShare : formatShare)(total[frame], total[WHOLE]);
  return [
    `${format(total[frame])} (${share})`,
    node.total_samples != null && plural(node.total_samples, "sample"),
    `self ${format(own[frame])}`,
    isSampled ? exactFigures(profile, node) : node.count != null && plural(node.count, "call"),
  ].filter(Boolean).join(" · ");
}
