// A section with a sortable table, or a choice of several. Only one page of rows is in the document
// at a time.
/* exported TableSection, cellText, fitNames */

/** @typedef {ReportTable & {histogramOf?: (label: string) => Histogram | null | undefined}} Table */

const ROWS_PER_PAGE = 25;
/** A table starts sorted by the first of these that it has. */
const USUAL_SORTS = ["Self", "Calls", "Total", "Device", "Max"];
const COLUMNS_WITH_BARS = ["Self", "Calls", "Total", "Device"];
/** Their figures name a rank or a thread, and are no amounts. */
const COLUMNS_OF_IDS = ["Slowest", "Rank", "Thread"];
const FEWEST_LETTERS_FOR_ONE_LINE = 36;

/** @param {string} heading @param {string} cell */
function cellText(heading, cell) {
  return COLUMNS_OF_IDS.includes(heading) ? cell : withCommas(cell);
}

/** Shortens the names in a part of the page, each of which is its element's title, to fit.
 * @param {HTMLElement} part */
function fitNames(part) {
  const places = [...part.querySelectorAll(".name")];
  const context = document.createElement("canvas").getContext("2d");
  if (!places.length || !context) return;
  const {fontSize, fontFamily} = getComputedStyle(places[0]);
  context.font = `${fontSize} ${fontFamily}`;
  const width = Math.min(...places.map(place => place.clientWidth));
  const letters = Math.floor((width - 1) / context.measureText("m").width);
  if (letters < 1) return;
  const room = letters < FEWEST_LETTERS_FOR_ONE_LINE ? 2 * letters : letters;
  const names = places.map(place => place.getAttribute("title") ?? "");
  const shortener = new NameShortener(names);
  places.forEach((place, index) => (place.textContent = shortener.shorten(names[index], room)));
}

class TableSection {
  /**
   * @param {string} id Also begins the section's fields in the address.
   * @param {string} title @param {Table[]} tables @param {Address} address
   */
  constructor(id, title, tables, address) {
    this.id = id;
    this.title = title;
    this.tables = tables;
    this.address = address;
    this.table = tables[0];
    /** The indices of the rows that the search has left, in order. @type {number[]} */
    this.listed = [];
    this.page = 0;
    /** What the rows were last made from. @type {unknown[]} */
    this.inputs = [];

    this.head = document.createElement("thead");
    this.body = document.createElement("tbody");
    this.viewport = element("div", {class: "table-viewport"},
                            element("table", {}, this.head, this.body));
    this.choice = document.createElement("select");
    this.choice.setAttribute("aria-label", `Which table of ${title}`);
    this.choice.hidden = tables.length < 2;
    for (const table of tables) this.choice.add(new Option(table.title));
    this.rowsShown = element("output", {class: "muted pushed"});
    /** @param {number} step */
    const turn = step => address.set({[`${id}.page`]: String(this.page + 1 + step)});
    this.previous = button({class: "previous", "aria-label": "Previous page"}, "‹", () => turn(-1));
    this.next = button({class: "next", "aria-label": "Next page"}, "›", () => turn(1));
    this.section = element(
      "section", {id, "aria-label": title},
      element("div", {class: "toolbar"}, element("h2", {}, title), this.choice, this.rowsShown,
              element("span", {class: "pager"}, this.previous, this.next)),
      this.viewport);
    this.listen();
  }

  listen() {
    const {id, address} = this;
    this.choice.addEventListener("change", () => address.set(
      {[id]: this.tables[this.choice.selectedIndex].title, [`${id}.page`]: null}));
    new ResizeObserver(() => requestAnimationFrame(() => this.fit())).observe(this.viewport);
    this.viewport.addEventListener("scroll", () => this.markHiddenColumns());
    // position: sticky cannot follow the window from inside a box that scrolls sideways.
    addEventListener("scroll", () => this.keepHeadingsInView(), {passive: true});
  }

  fit() {
    fitNames(this.viewport);
    this.markHiddenColumns();
    this.keepHeadingsInView();
  }

  /** Phones show no scroll bar. */
  markHiddenColumns() {
    const {scrollLeft, clientWidth, scrollWidth, classList} = this.viewport;
    classList.toggle("more-on-left", scrollLeft > 0);
    classList.toggle("more-on-right", scrollLeft + clientWidth < scrollWidth - 1);
  }

  keepHeadingsInView() {
    const {top, height} = this.viewport.getBoundingClientRect();
    const offset = Math.max(0, Math.min(-top, height - 2 * this.head.offsetHeight));
    this.head.style.transform = `translateY(${offset}px)`;
  }

  /** Follows the address. @param {string | null} selected @param {Matcher | null} matches */
  show(selected, matches) {
    const {id, address} = this;
    const [title, sort, page] = [id, `${id}.sort`, `${id}.page`].map(key => address.get(key));
    const inputs = [title, sort, page, matches];
    if (inputs.some((input, index) => input !== this.inputs[index])) {
      this.inputs = inputs;
      this.choice.selectedIndex = Math.max(0, this.tables.findIndex(each => each.title === title));
      this.table = this.tables[this.choice.selectedIndex];
      this.list(sort, matches);
      this.showPage(parseInt(page ?? "") - 1 || 0);
    }
    for (const row of this.body.rows) {
      const {label} = this.table.rows[Number(row.dataset.item)];
      row.setAttribute("aria-current", String(label === selected));
    }
  }

  /** The label of the top row in the usual order, whatever the address says. */
  firstLabel() {
    this.list(null, null);
    return this.table.rows[this.listed[0]]?.label ?? null;
  }

  /** @param {string | null} wanted A heading, after a - if the order descends.
   * @param {Matcher | null} matches */
  list(wanted, matches) {
    const {labelHeading, headings, trailerHeading, rows} = this.table;
    const sorts = [wanted ?? "", ...USUAL_SORTS.map(heading => `-${heading}`), labelHeading];
    const known = [labelHeading, ...headings, trailerHeading];
    const sort = sorts.find(each => known.includes(each.replace(/^-/, ""))) ?? labelHeading;
    const [heading, sign] = sort[0] === "-" ? [sort.slice(1), -1] : [sort, 1];
    const column = headings.indexOf(heading);
    // An unknown figure goes last either way, and equal ones keep the report's order.
    /** @param {Row} row */
    const keyOf = ({label, cells, trailer = ""}) => {
      if (column >= 0) return readFigure(cells[column]) ?? sign * Infinity;
      if (heading === labelHeading) return label;
      return COLUMNS_OF_IDS.includes(heading) ? parseInt(trailer) : trailer;
    };
    const keys = rows.map(keyOf);
    this.listed = [...rows.keys()].filter(item => matches?.(rows[item].label) ?? true)
      .sort((a, b) => keys[a] === keys[b] ? 0 : keys[a] < keys[b] ? -sign : sign);
    this.showHeadings(sort);
  }

  /** A rank or a thread tells rows apart, so it stands by the label.
   * @param {HTMLElement[]} cells @param {HTMLElement} trailer */
  withTrailer(cells, trailer) {
    const {trailerHeading} = this.table;
    if (!trailerHeading) return cells;
    return COLUMNS_OF_IDS.includes(trailerHeading) ? [trailer, ...cells] : [...cells, trailer];
  }

  /** @param {string} sort */
  showHeadings(sort) {
    const {labelHeading, headings, trailerHeading, histogramOf} = this.table;
    const hadFocus = this.head.contains(document.activeElement);
    /** A second click turns the order round. @param {string} title @param {boolean} isText */
    const heading = (title, isText) => {
      const [first, second] = isText ? [title, `-${title}`] : [`-${title}`, title];
      const cell = element("th", {scope: "col", class: isText ? "text" : ""}, button(
        {}, title, () => this.address.set(
          {[`${this.id}.sort`]: sort === first ? second : first, [`${this.id}.page`]: null})));
      if (sort === first || sort === second)
        cell.setAttribute("aria-sort", sort === title ? "ascending" : "descending");
      return cell;
    };
    this.head.replaceChildren(element(
      "tr", {}, heading(labelHeading, true),
      ...this.withTrailer(headings.map(title => heading(title, false)),
                          heading(trailerHeading ?? "", true)),
      histogramOf ? element("th", {scope: "col"}, "Histogram") : ""));
    const sorted = this.head.querySelector("[aria-sort] button");
    if (hadFocus && sorted instanceof HTMLElement) sorted.focus();
  }

  /** @param {number} wanted From 0. */
  showPage(wanted) {
    const {listed, table: {headings, rows}} = this;
    this.page = Math.max(0, Math.min(wanted, Math.ceil(listed.length / ROWS_PER_PAGE) - 1));
    const first = this.page * ROWS_PER_PAGE;
    const shown = listed.slice(first, first + ROWS_PER_PAGE);
    const end = first + shown.length;
    const barScales = headings.map((heading, column) => COLUMNS_WITH_BARS.includes(heading)
      ? rows.reduce((most, row) => Math.max(most, readFigure(row.cells[column]) ?? 0), 0) : 0);
    this.body.replaceChildren(...shown.map(item => this.row(item, barScales)));
    const longest = Math.max(0, ...shown.map(item => rows[item].label.length));
    const longestRemark = Math.max(0, ...shown.map(item => rows[item].remark?.length ?? 0));
    this.viewport.style.setProperty("--letters", String(longest + longestRemark));
    this.previous.toggleAttribute("disabled", this.page === 0);
    this.next.toggleAttribute("disabled", end === listed.length);
    this.previous.hidden = this.next.hidden = listed.length <= ROWS_PER_PAGE;
    const whyEmpty = rows.length ? "Nothing matches" : "Nothing was recorded";
    this.rowsShown.textContent = listed.length
      ? `${formatCount(first + 1)}–${formatCount(end)} of ${formatCount(listed.length)}` : whyEmpty;
    this.fit();
  }

  /** @param {number} item @param {number[]} barScales 0 for a column with no bars. */
  row(item, barScales) {
    const {headings, histogramOf, rows} = this.table;
    const {label, remark, cells, trailer = ""} = rows[item];
    const histogram = histogramOf?.(label);
    /** @param {number} column @returns {Attributes} */
    const bar = column => barScales[column]
      ? {class: "share", style: `--share: ${(readFigure(cells[column]) ?? 0) / barScales[column]}`}
      : {};
    const row = element(
      "tr", {"data-item": item},
      element("td", {}, element(
        "div", {class: "label"},
        element("button", {type: "button", class: "name", title: label, "aria-label": label}, label),
        remark ? element("span", {class: "remark"}, remark) : "")),
      ...this.withTrailer(
        cells.map((cell, column) => element("td", bar(column), cellText(headings[column], cell))),
        element("td", {class: "text muted", title: trailer}, trailer)),
      histogramOf ? element("td", {}, histogram?.length ? sparkline(histogram) : "") : "");
    row.addEventListener("click", () => this.select(row));
    row.addEventListener("keydown", event => {
      const neighbour = {ArrowUp: row.previousElementSibling, ArrowDown: row.nextElementSibling};
      const other = Reflect.get(neighbour, event.key);
      if (!other) return;
      event.preventDefault();
      this.select(other, "arrows");
    });
    return row;
  }

  /** @param {HTMLElement} row @param {string} [gesture] */
  select(row, gesture) {
    this.address.set({select: this.table.rows[Number(row.dataset.item)].label}, gesture);
    // The details may have opened over the row.
    const name = row.querySelector("button");
    name?.focus({preventScroll: true});
    const {scrollLeft} = this.viewport;
    name?.scrollIntoView({block: "nearest"});
    this.viewport.scrollLeft = scrollLeft;
  }
}
