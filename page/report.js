// Reads what runtime/report/html.c adds to the profile: the text report, whose tables are lines of
// JSON. Every table, note and mark of that report reaches the page this way.
/* exported readReport, rowsByLabel, groupBy, formatOf */

/**
 * @typedef {{label: string, cells: string[], remark?: string | null, trailer?: string}} Row
 * @typedef {{title: string, labelHeading: string, headings: string[], rows: Row[],
 *   trailerHeading?: string | null}} ReportTable
 * @typedef {{text: string, lines: string[]}} Note `lines` are those indented under it.
 * @typedef {{name: string, heading: string, unit: "number" | "time" | "bytes",
 *   mark: "" | "+" | "~", workKey?: string}} FigureKind
 *   A row of figures.def that was measured. With a `workKey`, it can size the flame graph.
 * @typedef {[isSelfEstimated: boolean, remark: string | null]} NodeMarks
 * @typedef {{value: string | null, figures: FigureKind[], nodeMarks: Record<number, NodeMarks>,
 *   tables: ReportTable[], notes: Note[]}} TextReport
 */

/** @param {string} title @param {string} json As grid_json.c writes it. @returns {ReportTable} */
function readTable(title, json) {
  const {labelHeading, trailerHeading, headings, rows} = JSON.parse(json);
  /** @param {string[]} row */
  const readRow = ([label, remark, ...rest]) => {
    const [file, line] = rest.slice(headings.length);
    return {label, remark, cells: rest.slice(0, headings.length),
            trailer: line ? `${file}:${line}` : file};
  };
  return {title, labelHeading: labelHeading ?? "Label", trailerHeading, headings,
          rows: rows.map(readRow)};
}

/** @param {string} json @returns {TextReport} */
function readReport(json) {
  const {text, ...rest} = JSON.parse(json);
  /** @type {TextReport} */
  const report = {...rest, tables: [], notes: []};
  /** @type {string[]} */
  const lines = text.split("\n");
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index];
    if (lines[index + 1]?.startsWith('{"'))
      report.tables.push(readTable(line.replace(/:$/, ""), lines[++index]));
    else if (line.startsWith(" "))
      report.notes.at(-1)?.lines.push(line.trim());
    else if (line)
      report.notes.push({text: line.replace(/^Note: /, ""), lines: []});
  }
  return report;
}

/** @param {ReportTable | undefined} table */
function rowsByLabel(table) {
  return new Map(table?.rows.map(row => [row.label, row]));
}

/** @template T @param {T[]} items @param {(item: T) => string} keyOf */
function groupBy(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** @param {FigureKind} figure @returns {Format} */
function formatOf({unit, mark}) {
  const format = {number: formatCount, time: formatDuration, bytes: formatBytes}[unit];
  return mark === "+" ? lowerBound(format) : figure => estimateIf(mark === "~", format(figure));
}
