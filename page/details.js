// The panel that gathers all that is known of one name: its rows in the tables, its callers and
// callees, its hottest lines and its histograms.
/* exported Details */

const MOST_LINES = 12;
const ROWS_BEFORE_MORE = 15;
const RECURSIVE = "↻";

const CALL_NOTES = [
  ["recursive_count", "recursed; only the outermost adds to Total."],
  ["abandoned_count", "never reached the range's end."],
  ["open_count", "had not ended when the profile was saved."],
  ["untimed_count", "had no timing of their own, so times with a ~ are estimates."],
];

/** @param {string} title @param {string} [aside] */
function subheading(title, aside = "") {
  return element("h3", {}, title, element("span", {class: "muted"}, aside));
}

/** @param {string[]} headings @param {Row} row @param {string[]} [leftOut] */
function figureList(headings, {cells}, leftOut = []) {
  return element("dl", {}, ...definitions(headings.flatMap((heading, column) =>
    leftOut.includes(heading) ? [] : [[heading, cellText(heading, cells[column])]])));
}

/** A long one shows its first rows, and a button for the rest.
 * @param {string} id @param {string[]} headings @param {(Node | string)[][]} rows */
function smallTable(id, headings, rows) {
  /** @param {(Node | string)[]} cells */
  const row = cells => element("tr", {}, ...cells.map(cell => element("td", {}, cell)));
  const body = element("tbody", {}, ...rows.slice(0, ROWS_BEFORE_MORE).map(row));
  const head = element("tr", {}, ...headings.map(title => element("th", {scope: "col"}, title)));
  const table = element("table", {id}, element("thead", {}, head), body);
  const more = button({class: "more"}, `Show all ${formatCount(rows.length)}`, () => {
    for (const cells of rows.slice(ROWS_BEFORE_MORE)) body.append(row(cells));
    more.remove();
    fitNames(table);
  });
  return rows.length > ROWS_BEFORE_MORE ? [table, more] : [table];
}

/** @param {Distribution | undefined} values @param {string} unit It ends the keys.
 * @param {Format} format */
function histogramOf(values, unit, format) {
  if (!values?.histogram?.length) return [];
  return [histogramChart(values.histogram, format,
                         ["median", "p95", "p99"].map(key => [key, figureOf(values, key + unit)]))];
}

/** The slowest first. @param {ReportTable} table Of all ranks or threads. @param {string} name */
function onEachPart({trailerHeading, rows}, name) {
  const kind = trailerHeading?.toLowerCase();
  const own = rows.filter(row => row.label === name)
    .sort((a, b) => (readFigure(b.cells[1]) ?? 0) - (readFigure(a.cells[1]) ?? 0))
    .map(({trailer = "", cells: [count, total]}) => [trailer, withCommas(count), total]);
  return own.length ? [subheading(`On each ${kind}`, formatCount(own.length)),
                       ...smallTable(`on-${kind}s`, [trailerHeading ?? "", "Count", "Total"], own)]
    : [];
}

class Details {
  /**
   * @param {Profile} profile @param {TextReport} report
   * @param {ReportTable[]} ofParts The tables of all ranks and of all threads.
   * @param {Address} address
   */
  constructor(profile, report, ofParts, address) {
    this.profile = profile;
    this.tables = report.tables.filter(table => table.title !== "Most Self time");
    this.address = address;
    this.ofParts = ofParts;
    this.panel = byId("details", HTMLElement);
    /** @type {string | null} */
    this.name = null;
    byId("close-details", HTMLElement).addEventListener("click", () => address.set({select: null}));
    new ResizeObserver(() => requestAnimationFrame(() => this.fitNames())).observe(this.panel);
  }

  fitNames() {
    for (const table of this.panel.querySelectorAll("table")) fitNames(table);
  }

  /** @param {string | null} name */
  show(name) {
    if (name === this.name) return;
    this.name = name;
    this.panel.hidden = name === null;
    byId("details-body", HTMLElement).replaceChildren(...name === null ? [] : this.parts(name));
    this.panel.scrollTop = 0;
    this.fitNames();
  }

  /** @param {string} name */
  parts(name) {
    const {ranges, functions} = this.profile;
    const range = ranges.find(each => each.label === name);
    const index = functions.findIndex(each => each.name === name);
    const rows = this.tables.flatMap(table =>
      table.rows.filter(row => row.label === name).map(row => ({table, row})));
    const facts = [range && "Range", index >= 0 && "Function",
                   sourceLocation(functions[index] ?? range ?? {}), functions[index]?.library];
    const remarks = new Set(rows.flatMap(({row}) => row.remark ?? []));
    if (name === NOT_SHOWN)
      remarks.add("This stands for what --filter or --depth left out.");
    /** @param {{table: ReportTable}} found */
    const isMain = ({table}) => ["Functions", "Ranges"].includes(table.title);
    return [
      element("h2", {}, name),
      element("p", {class: "muted"}, facts.filter(Boolean).join(" · ")),
      ...[...remarks].map(remark => element("p", {class: "note"}, remark)),
      ...rows.filter(isMain).map(({table, row}) => this.mainFigures(table, row)),
      ...this.callNotes(range),
      ...this.callersAndCallees(name, false, range),
      ...this.callersAndCallees(name, true, functions[index]),
      ...this.hottestLines(index),
      ...rows.filter(found => !isMain(found))
        .flatMap(({table, row}) => this.otherFigures(table, row, range)),
      ...this.ofParts.flatMap(table => onEachPart(table, name)),
    ];
  }

  /** A range's statistics are left to stand with its histogram.
   * @param {ReportTable} table @param {Row} row */
  mainFigures({title, headings}, row) {
    if (title !== "Ranges") return figureList(headings, row);
    const statistics = this.tables.find(table => table.title === "Statistics");
    const self = rowsByLabel(statistics).get(row.label)
      ?.cells[statistics?.headings.indexOf("Self") ?? 0] ?? UNKNOWN;
    /** @param {string[]} items @param {string} item */
    const afterTotal = (items, item) => [...items.slice(0, 2), item, ...items.slice(2)];
    return figureList(afterTotal(headings, "Self"), {...row, cells: afterTotal(row.cells, self)},
                      ["Mean", "Min", "Max"]);
  }

  /** @param {ReportTable} table @param {Row} row @param {ProfileRange} [range] */
  otherFigures({title, headings, trailerHeading}, row, range) {
    if (title === "Statistics" && range) {
      const format = range.untimed_count ? formatEstimate : formatDuration;
      return [subheading("Calls by duration", "log–log"), ...histogramOf(range, "_ns", format),
              figureList(headings, row, ["Count", "Total", "Self", "CPU", "SelfDevice"])];
    }
    const memory = /^Peak (\w+) memory$/.exec(title)?.[1];
    const peaks = range && memory && Reflect.get(range, `${memory}_peak`);
    const place = row.trailer && `${trailerHeading?.toLowerCase()} ${row.trailer}`;
    return [subheading(title, place), ...histogramOf(peaks, "_bytes", formatBytes),
            figureList(headings, row)];
  }

  /** @param {ProfileRange} [range] */
  callNotes(range) {
    return CALL_NOTES.flatMap(([key, text]) => {
      const calls = figureOf(range, key);
      return calls ? element("p", {class: "note"}, `${plural(calls, "call")} ${text}`) : [];
    });
  }

  /**
   * @param {string} name @param {boolean} isSampled
   * @param {ProfileRange | ProfileFunction} [subject]
   */
  callersAndCallees(name, isSampled, subject) {
    const {callers, callees, selfNs} = callsOf(this.profile, name, isSampled);
    const edges = [...callers, ...callees];
    if (figureOf(subject, "untimed_count")) for (const edge of edges) edge.isEstimate = true;
    const isCut = [...this.profile.tree, ...this.profile.frames].some(node => node.name === NOT_SHOWN);
    const cutNs = isCut ? Math.max(0, (subject?.total_ns ?? 0) - timeOf(callers)) : 0;
    const recursiveCalls = callers.reduce((sum, edge) => sum + (edge.isRecursive ? edge.count : 0), 0);
    const notes = [
      edges.some(edge => edge.isRecursive) && `${RECURSIVE} marks recursion. ` +
        "Time goes to the caller of the outermost call, and to the callee of the innermost.",
      !isSampled && timeOf(callees) + selfNs > timeOf(callers) &&
        "Callees' times are summed over OpenMP threads, and their shares are of that sum.",
      isCut ? edges.length && "These lists lack any calls in the branches that are not shown."
        : (figureOf(subject, "recursive_count") ?? 0) > recursiveCalls &&
          "The profile lacks the callers of some recursive calls, so these lists may be incomplete."];
    return [...this.edgeList("Caller", callers, timeOf(callers) + cutNs, isSampled),
            ...this.edgeList("Callee", callees, timeOf(callees) + selfNs + cutNs, isSampled),
            ...notes.flatMap(note => note ? element("p", {class: "note muted"}, note) : [])];
  }

  /**
   * @param {string} noun @param {CallEdge[]} edges
   * @param {number} wholeNs What the shares are of. @param {boolean} isSampled
   */
  edgeList(noun, edges, wholeNs, isSampled) {
    if (edges.every(edge => edge.name === null)) return [];
    const rows = edges.map(({name, count, time, isRecursive, isEstimate}) => {
      const isRough = isEstimate || (this.profile.tree_regrouped && time !== wholeNs);
      // A stand-in counts the calls under the ones that it stands for too.
      const hasCount = isSampled ? time !== null : name !== NOT_SHOWN;
      return [
        element("div", {class: "line"},
                name === null ? isSampled ? "(no caller)" : NO_RANGE : this.link(name),
                isRecursive ? element("span", {title: "Recursive"}, RECURSIVE) : ""),
        hasCount ? formatCount(count) : UNKNOWN,
        isRough ? formatEstimate(time) : formatDuration(time),
        time === null ? UNKNOWN : estimateIf(isRough, formatShare(time, wholeNs))];
    });
    const title = `${isSampled ? `Sampled ${noun.toLowerCase()}` : noun}s`;
    return [subheading(title, formatCount(edges.length)),
            ...smallTable(title.toLowerCase().replace(" ", "-"),
                          [noun, isSampled ? "Samples" : "Calls", "Time", "Share"], rows)];
  }

  /** @param {string} name */
  link(name) {
    const link = element("button", {type: "button", class: "name", title: name, "aria-label": name}, name);
    // The first click of a double one has put another list under the second.
    link.addEventListener("click", event => event.detail > 1 || this.address.set({select: name}));
    return link;
  }

  /** @param {number} index A function's, or -1. */
  hottestLines(index) {
    const self = this.profile.functions[index]?.self_ns;
    if (!self) return [];
    const lines = this.profile.lines.filter(line => line.function === index)
      .sort((a, b) => b.self_ns - a.self_ns);
    if (!lines.length) return [element("p", {class: "note"}, "Its samples have no source lines.")];
    const rows = lines.slice(0, MOST_LINES).map(line => [
      element("div", {class: "line", title: sourceLocation(line)},
              element("span", {class: "file"}, line.file?.split("/").at(-1) ?? ""), `:${line.line}`),
      formatEstimate(line.self_ns), estimateIf(true, formatShare(line.self_ns, self)),
      formatCount(line.samples)]);
    const extent = rows.length < lines.length ? `${rows.length} of ${formatCount(lines.length)}` : "";
    return [subheading("Hottest lines", extent),
            ...smallTable("lines", ["Line", "Self", "Of its Self", "Samples"], rows)];
  }
}
