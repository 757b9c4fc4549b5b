// The sortable table of ranges. Only one page of rows is in the document at a time.
/* exported RangeTable */

/**
 * @typedef {{title: string, format: Format, figure: (range: ProfileRange) => Figure,
 *   hasBar?: boolean}} Column
 */

const ROWS_PER_PAGE = 50;

/** The columns after the label that some range has a figure for. @param {ProfileRange[]} ranges */
function tableColumns(ranges) {
  /** @type {Column[]} */
  const columns = [
    ...COLUMNS.map(({title, unit, within, key}) => ({
      title, format: FORMATS[unit], hasBar: key === "total_ns" || key === "self_ns",
      figure: (/** @type {ProfileRange} */ range) =>
        figureOf(within ? Reflect.get(range, within) : range, key)})),
    ...counterNames(ranges).map(name => ({
      title: name, format: formatCount,
      figure: (/** @type {ProfileRange} */ range) => figureOf(range.counters, name)})),
  ];
  return columns.filter(column => ranges.some(range => column.figure(range) != null));
}

class RangeTable {
  /** @param {ProfileRange[]} ranges @param {(range: number) => void} onSelect */
  constructor(ranges, onSelect) {
    this.ranges = ranges;
    this.onSelect = onSelect;
    this.columns = tableColumns(ranges);
    this.largest = this.columns.map(({figure}) =>
      ranges.reduce((largest, range) => Math.max(largest, figure(range) ?? 0), 1));
    this.hasHistograms = ranges.some(range => range.histogram?.length);
    this.body = byId("rows", HTMLTableSectionElement);
    this.previousButton = byId("previous-page", HTMLButtonElement);
    this.nextButton = byId("next-page", HTMLButtonElement);
    this.order = [...ranges.keys()];
    /** @type {boolean[] | null} */
    this.matches = null;
    this.selectedRange = NO_RANGE;
    this.page = 0;

    this.headings = [null, ...this.columns].map(column => this.heading(column));
    byId("headings", HTMLElement).append(...this.headings);
    if (this.hasHistograms)
      byId("headings", HTMLElement).append(element("th", {scope: "col"}, "Histogram"));
    this.previousButton.addEventListener("click", () => this.showPage(this.page - 1));
    this.nextButton.addEventListener("click", () => this.showPage(this.page + 1));
    /** @param {string} title */
    const titled = title => this.columns.find(column => column.title === title);
    this.sortBy(titled("Self") ?? titled("Total") ?? null);
  }

  /** @param {Column | null} column Null for the label. */
  heading(column) {
    const button = element("button", {type: "button"}, column?.title ?? "Label");
    button.addEventListener("click", () => this.sortBy(column));
    return element("th", {scope: "col"}, button);
  }

  /** Sorting by the same column again turns the order round. @param {Column | null} column */
  sortBy(column) {
    const heading = this.headings[column ? this.columns.indexOf(column) + 1 : 0];
    const before = heading.getAttribute("aria-sort");
    const ascends = before ? before === "descending" : !column;
    for (const other of this.headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascends ? "ascending" : "descending");

    const sign = ascends ? 1 : -1;
    // An unknown figure goes last either way.
    const keys = this.ranges.map(range =>
      column ? column.figure(range) ?? sign * Infinity : range.label);
    this.order.sort((a, b) => keys[a] === keys[b] ? a - b : keys[a] < keys[b] ? -sign : sign);
    this.showPage(0);
  }

  /** @param {boolean[] | null} matches */
  setMatches(matches) {
    this.matches = matches;
    this.showPage(0);
  }

  /** @param {number} range */
  setSelectedRange(range) {
    this.selectedRange = range;
    for (const row of this.body.rows)
      row.setAttribute("aria-current", String(row.dataset.range === String(range)));
  }

  /** @param {number} page */
  showPage(page) {
    const listed = this.order.filter(range => this.matches?.[range] ?? true);
    const first = page * ROWS_PER_PAGE;
    const end = Math.min(listed.length, first + ROWS_PER_PAGE);
    this.page = page;
    this.body.replaceChildren(...listed.slice(first, end).map(range => this.row(range)));
    this.setSelectedRange(this.selectedRange);
    this.previousButton.disabled = page === 0;
    this.nextButton.disabled = end === listed.length;
    this.previousButton.hidden = this.nextButton.hidden = listed.length <= ROWS_PER_PAGE;
    const whyEmpty = this.ranges.length ? "No label matches" : "Nothing was recorded";
    byId("rows-shown", HTMLElement).textContent = listed.length
      ? `${formatCount(first + 1)}–${formatCount(end)} of ${formatCount(listed.length)}` : whyEmpty;
  }

  /** @param {number} index */
  row(index) {
    const range = this.ranges[index];
    const label = element("button", {type: "button", title: range.label}, range.label);
    const cells = this.columns.map(({figure, format, hasBar}, column) => {
      const share = (figure(range) ?? 0) / this.largest[column];
      return element("td", hasBar ? {class: "share", style: `--share: ${share}`} : {},
                     format(figure(range)));
    });
    if (this.hasHistograms)
      cells.push(element("td", {}, range.histogram?.length ? sparkline(range.histogram) : ""));
    const row = element("tr", {"data-range": index}, element("td", {}, label), ...cells);
    row.addEventListener("click", () => this.onSelect(index));
    return row;
  }
}
