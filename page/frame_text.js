// What the flame graph says about a frame.
/* exported describeFrame, hasEstimatedTotal */

/** As in the text tree, a total is exact if all the range's own calls were timed.
 * @param {Profile} profile @param {TreeNode} node */
function hasEstimatedTotal({ranges}, node) {
  if (node.name === NOT_SHOWN) return Boolean(node.isSelfEstimated);
  return node.range != null && Boolean(ranges[node.range].untimed_count);
}

/** @param {TreeNode} node */
function callsAt({count, selfCalls}) {
  return plural((count ?? 0) + (selfCalls ?? 0), "call");
}

/** What was counted and timed of a range among sampled frames.
 * @param {Profile} profile @param {TreeNode} frame */
function exactFigures(profile, frame) {
  if (frame.range == null) return "";
  if (frame.node == null) return "range: timed within another frame";
  const node = profile.tree[frame.node];
  const elapsed = estimateIf(hasEstimatedTotal(profile, frame), formatDuration(node.total_ns));
  const kind = node.worker_ns ? "summed over threads" : "elapsed";
  return `range: ${callsAt(node)}, ${elapsed} ${kind} ${node.remark ?? ""}`.trim();
}

/** @param {DeviceWork} work */
function describeDeviceWork({count, total_ns, bytes}) {
  if (!bytes) return plural(count, "time");
  const bandwidth = total_ns ? ` at ${Number((bytes / total_ns).toPrecision(3))}GB/s` : "";
  return `${plural(count, "time")} · ${formatBytes(bytes)}${bandwidth}`;
}

/** @param {Profile} profile @param {FlameLayout} layout @param {number} frame */
function describeFrame(profile, layout, frame) {
  const {total, own, value: {name, format, isSampled, nodes}} = layout;
  const isTime = name === "time";
  if (frame === WHOLE) {
    const samples = nodes.reduce((sum, node) => sum + (node.samples ?? 0), 0);
    const isEstimate =
      isTime && nodes.some(node => node.parent == null && hasEstimatedTotal(profile, node));
    const parts = profile.ranks ? "ranks" : threadCount(profile) > 1 && "threads";
    return [estimateIf(isEstimate, format(total[WHOLE])), isSampled && plural(samples, "sample"),
            isTime && parts && `summed over ${parts}`].filter(Boolean).join(" · ");
  }
  const node = layout.node(frame);
  const isEstimate = isTime && hasEstimatedTotal(profile, node);
  const share = estimateIf(isSampled || isEstimate, formatShare(total[frame], total[WHOLE]));
  // With OpenMP workers under it, a frame is wider than its range's Total.
  const hasWorkers = isTime && total[frame] > (node.total_ns ?? 0);
  return [
    `${estimateIf(isEstimate, format(total[frame]))} (${share})${hasWorkers ? " with workers" : ""}`,
    hasWorkers && `total ${estimateIf(isEstimate, format(node.total_ns))}`,
    node.total_samples != null && plural(node.total_samples, "sample"),
    node.deviceWork && describeDeviceWork(node.deviceWork),
    node.name !== NOT_SHOWN && !node.deviceWork &&
      `self ${estimateIf(isTime && node.isSelfEstimated, format(own[frame]))}`,
    isSampled ? exactFigures(profile, node) : node.count != null && callsAt(node),
    isTime && node.worker_ns && "(summed over threads)",
    isTime && node.remark,
  ].filter(Boolean).join(" · ");
}
