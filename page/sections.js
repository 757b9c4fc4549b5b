// Arranges the report's tables in sections. A table that is not named here gets one of its own.
/* exported arrangeTables */

/** @typedef {{id: string, title: string, tables: Table[]}} SectionContents */

const MOST_SECTIONS_OF_COUNTERS = 3;

/**
 * The text's table of ranges, with the statistics that are wanted most. They come last, so that
 * the figures of work are in view.
 * @param {Profile} profile @param {ReportTable} ranges @param {ReportTable} statistics
 * @returns {Table}
 */
function overviewOfRanges(profile, ranges, statistics) {
  const last = ["Mean", "Median", "P95", "Max"];
  const headings = [...new Set(["Count", "Total", "Self", ...ranges.headings])]
    .filter(heading => heading !== "Min" && !last.includes(heading)).concat(last);
  const both = [...ranges.headings, ...statistics.headings];
  const statisticsRows = rowsByLabel(statistics);
  const rows = ranges.rows.map(({label, cells}) => {
    const more = statisticsRows.get(label);
    const all = [...cells, ...more?.cells ?? []];
    return {label, remark: more?.remark, cells: headings.map(each => all[both.indexOf(each)])};
  });
  const histograms = new Map(profile.ranges.map(range => [range.label, range.histogram]));
  return {...ranges, title: "Overview", headings, rows, histogramOf: label => histograms.get(label)};
}

/** @param {string} title @param {Table[]} tables @returns {SectionContents[]} */
function sectionOf(title, tables) {
  return tables.length ? [{id: title.toLowerCase().replace(/\W+/g, "-"), title, tables}] : [];
}

/**
 * @param {Profile} profile @param {TextReport} report
 * @param {{threads: ReportTable[], ranks: ReportTable[]}} parts @returns {SectionContents[]}
 */
function arrangeTables(profile, report, parts) {
  const rest = new Set(report.tables);
  /** @param {RegExp} title */
  const take = title => [...rest].filter(table => title.test(table.title) && rest.delete(table));
  const [[ranges], [statistics]] = [take(/^Ranges$/), take(/^Statistics$/)];
  const ofRanges =
    ranges ? [overviewOfRanges(profile, ranges, statistics), statistics, ...take(/^Peak /)] : [];
  // The overview opens on the same rows.
  take(/^Most Self time$/);
  const counters = take(/^Counter /);
  const sections = [
    ...sectionOf("Functions", take(/^Functions$/)),
    ...sectionOf("Ranges", ofRanges),
    ...[...rest].flatMap(table => sectionOf(table.title, [table])),
    ...counters.length > MOST_SECTIONS_OF_COUNTERS ? sectionOf("Counters", counters)
      : counters.map((table, index) => ({id: `counter-${index}`, title: table.title, tables: [table]})),
    ...sectionOf("Ranks", parts.ranks),
    ...sectionOf("Threads", parts.threads),
  ];
  // A profile with nothing in it keeps one table, to say so.
  return sections.length ? sections
    : sectionOf("Ranges", [{title: "Ranges", labelHeading: "Label", headings: [], rows: []}]);
}
