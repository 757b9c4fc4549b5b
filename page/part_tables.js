// The ranges on each thread and on each rank, as `prof report --group-by` gives them.
/* exported threadTables, rankTables, threadCount */

/**
 * First one table of all the parts, then one for each.
 * @param {string} kind @param {string[]} headings @param {Row[]} rows Each trailer names a part.
 * @returns {ReportTable[]}
 */
function tablesOfParts(kind, headings, rows) {
  const parts = [...groupBy(rows, row => row.trailer ?? "")]
    .sort(([a], [b]) => parseInt(a) - parseInt(b));
  const columns = {labelHeading: "Label", headings};
  return rows.length ? [
    {...columns, title: `All ${kind.toLowerCase()}s`, trailerHeading: kind, rows},
    ...parts.map(([name, rows]) => ({...columns, title: `${kind} ${name}`, rows}))] : [];
}

/** @param {Profile} profile */
function threadCount({threads}) {
  return threads.reduce((sum, thread) => sum + 1 + thread.earlier_threads, 0);
}

/** None for a single thread. @param {Profile} profile */
function threadTables(profile) {
  if (threadCount(profile) < 2) return [];
  const rows = profile.threads.flatMap(({id, name, earlier_threads, ranges}) =>
    ranges.map(({range, count, total_ns, mean_ns, min_ns, max_ns}) => ({
      label: profile.ranges[range].label,
      cells: [String(count), ...[total_ns, mean_ns, min_ns, max_ns].map(
        time => estimateIf(profile.ranges[range].untimed_count, formatDuration(time)))],
      trailer: `${id} (${name ?? ""})${earlier_threads ? ` and ${earlier_threads} finished` : ""}`,
    })));
  return tablesOfParts("Thread", ["Count", "Total", "Mean", "Min", "Max"], rows);
}

/**
 * A rank's figure has the marks of the sum over all ranks, and is unknown where that is.
 * @param {Profile} profile @param {TextReport} report
 */
function rankTables({ranges}, {tables, figures}) {
  const whole = tables.find(table => table.title === "Ranges");
  const sums = rowsByLabel(whole);
  const columns = (whole?.headings ?? []).flatMap(each =>
    figures.filter(figure => figure.heading === each));
  const rows = ranges.flatMap(({label, by_rank = []}) => by_rank.map(row => ({
    label,
    trailer: String(row.rank),
    cells: columns.map((column, index) => {
      const sum = sums.get(label)?.cells[index] ?? UNKNOWN;
      return sum === UNKNOWN ? sum : estimateIf(sum[0] === "~", formatOf(column)(row[column.name]));
    }),
  })));
  return tablesOfParts("Rank", columns.map(column => column.heading), rows);
}
