// A sortable table in a section of its own. Only one page of rows is in the document at a time.
/* exported Table, figureColumn */

/**
 * A column is about the items of one list, and takes an item's index. Without `key` it cannot be
 * sorted by.
 * @typedef {{title: string, cell: (item: number) => HTMLElement, isText?: boolean,
 *   key?: (item: number) => Figure | string}} Column
 * @typedef {{title: string, items: number[], labelTitle: string, label: (item: number) => string,
 *   columns: Column[], sortTitles: string[], rowsPerPage: number}} TableContents
 */

/**
 * The column, or none if no item has the figure.
 * @param {number[]} items @param {string} title @param {Format} format
 * @param {(item: number) => Figure} figure @param {boolean} [hasBar] @returns {Column[]}
 */
function figureColumn(items, title, format, figure, hasBar) {
  if (!items.some(item => figure(item) != null)) return [];
  const largest = items.reduce((most, item) => Math.max(most, figure(item) ?? 0), 1);
  /** @param {number} item */
  const bar = item => ({class: "share", style: `--share: ${(figure(item) ?? 0) / largest}`});
  return [{title, key: figure,
           cell: item => element("td", hasBar ? bar(item) : {}, format(figure(item)))}];
}

class Table {
  /** @param {string} id @param {TableContents} contents @param {(item: number) => void} onSelect */
  constructor(id, {title, items, labelTitle, label, columns, sortTitles, rowsPerPage}, onSelect) {
    this.items = items;
    this.rowsPerPage = rowsPerPage;
    this.onSelect = onSelect;
    /** @type {Column[]} */
    this.columns = [
      {title: labelTitle, isText: true, key: label, cell: item =>
        element("td", {}, element("button", {type: "button", title: label(item)}, label(item)))},
      ...columns];
    this.order = items;
    /** @type {boolean[] | undefined} */
    this.matches = undefined;
    /** @type {Figure} */
    this.selected = null;
    this.page = 0;

    this.headings = this.columns.map(column => this.heading(column));
    this.body = document.createElement("tbody");
    this.rowsShown = element("output", {class: "muted pushed"});
    this.previousButton = this.pageButton("Previous", -1);
    this.nextButton = this.pageButton("Next", 1);
    this.toolbar = element("div", {class: "toolbar"}, element("h2", {}, title), this.rowsShown,
                           this.previousButton, this.nextButton);
    this.section = byId(id, HTMLElement);
    this.section.append(this.toolbar, element("div", {class: "table-viewport"}, element(
      "table", {}, element("thead", {}, element("tr", {}, ...this.headings)), this.body)));
    const preferred = sortTitles.flatMap(wanted => columns.filter(each => each.title === wanted));
    this.sortBy(preferred[0] ?? this.columns[0]);
  }

  /** @param {string} title @param {number} step */
  pageButton(title, step) {
    const button = element("button", {type: "button", class: title.toLowerCase()}, title);
    button.addEventListener("click", () => this.showPage(this.page + step));
    return button;
  }

  /** @param {Column} column */
  heading(column) {
    const button = element("button", {type: "button"}, column.title);
    button.addEventListener("click", () => this.sortBy(column));
    return element("th", {scope: "col", class: column.isText ? "text" : ""},
                   column.key ? button : column.title);
  }

  /** Sorting by the same column again turns the order round. @param {Column} column */
  sortBy(column) {
    const heading = this.headings[this.columns.indexOf(column)];
    const before = heading.getAttribute("aria-sort");
    const ascends = before ? before === "descending" : column.isText;
    for (const other of this.headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", ascends ? "ascending" : "descending");

    const sign = ascends ? 1 : -1;
    // An unknown figure goes last either way, and equal ones keep the order of the items.
    this.order = this.items
      .map(item => ({item, key: column.key?.(item) ?? sign * Infinity}))
      .sort((a, b) => a.key === b.key ? 0 : a.key < b.key ? -sign : sign)
      .map(({item}) => item);
    this.showPage(0);
  }

  /** @param {boolean[] | undefined} matches */
  setMatches(matches) {
    this.matches = matches;
    this.showPage(0);
  }

  listed() {
    return this.order.filter(item => this.matches?.[item] ?? true);
  }

  /** @param {Figure} item */
  setSelected(item) {
    this.selected = item;
    for (const row of this.body.rows)
      row.setAttribute("aria-current", String(row.dataset.item === String(item)));
  }

  /** @param {number} page */
  showPage(page) {
    const listed = this.listed();
    const first = page * this.rowsPerPage;
    const end = Math.min(listed.length, first + this.rowsPerPage);
    this.page = page;
    this.body.replaceChildren(...listed.slice(first, end).map(item => this.row(item)));
    this.setSelected(this.selected);
    this.previousButton.toggleAttribute("disabled", page === 0);
    this.nextButton.toggleAttribute("disabled", end === listed.length);
    this.previousButton.hidden = this.nextButton.hidden = listed.length <= this.rowsPerPage;
    const whyEmpty = this.items.length ? "Nothing matches" : "Nothing was recorded";
    this.rowsShown.textContent = listed.length
      ? `${formatCount(first + 1)}–${formatCount(end)} of ${formatCount(listed.length)}` : whyEmpty;
  }

  /** @param {number} item */
  row(item) {
    const row = element("tr", {"data-item": item}, ...this.columns.map(({cell}) => cell(item)));
    row.addEventListener("click", () => this.onSelect(item));
    return row;
  }
}
