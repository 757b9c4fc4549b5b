// A browser's tab, and the ways in which the checks open, read and use a page in it.
const {execFileSync} = require("node:child_process");
const fs = require("node:fs");
const {pathToFileURL} = require("node:url");

/** @param {...string} words @returns {string} Its output. */
const prof = (...words) =>
  execFileSync("prof", words, {encoding: "utf8", maxBuffer: Infinity, stdio: "pipe"});

class Tab {
  /** @param {import("puppeteer-core").Page} page */
  constructor(page) {
    this.page = page;
    this.opened = 0;
    /** @type {string[]} */
    this.errors = [];
    page.setDefaultTimeout(0);
    page.on("pageerror", error => this.errors.push(error.message));
  }

  /** Exports and opens it. @param {object | string} profile Or its file. @param {...string} options */
  async open(profile, ...options) {
    this.saved = typeof profile === "string" ? profile : "page.json";
    if (typeof profile !== "string") fs.writeFileSync(this.saved, JSON.stringify(profile));
    const path = `page-${this.opened++}.html`;
    prof("export", "--format", "html", "-o", path, ...options, this.saved);
    await this.go(pathToFileURL(path).href);
  }

  /** @param {string} url */
  async go(url) {
    await this.page.goto(url);
    await this.settle();
  }

  /** Waits until what follows a scroll or a change of size has been drawn. */
  settle() {
    return this.page.evaluate(async () => {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    });
  }

  /** @param {number} width @param {number} height */
  async resize(width, height) {
    const now = this.page.viewport();
    if (now?.width !== width || now.height !== height) await this.page.setViewport({width, height});
  }

  /** @param {string} selector */
  text(selector) {
    return this.page.$eval(selector, found => found.textContent);
  }

  /** The text of each cell of a table's rows. @param {string} selector */
  rows(selector) {
    return this.page.$$eval(`${selector} tbody tr`, rows =>
      rows.map(row => [...row.cells].map(cell => cell.textContent)));
  }

  /** @param {string} selector */
  async labels(selector) {
    return (await this.rows(selector)).map(([label]) => label);
  }

  /** The cells of one row, by their headings. @param {string} selector @param {string} label */
  row(selector, label) {
    return this.page.$eval(selector, (table, label) => {
      const row = [...table.querySelectorAll(".name")].find(name => name.title === label)
        ?.closest("tr");
      return row && Object.fromEntries([...table.querySelectorAll("th")].map(
        (heading, column) => [heading.textContent, row.cells[column].textContent]));
    }, label);
  }

  /** @param {string} selector */
  box(selector) {
    return this.page.$eval(selector, found => found.getBoundingClientRect().toJSON());
  }

  /** Whether nothing covers the element's middle, and the window holds it. @param {string} selector */
  isInSight(selector) {
    return this.page.$eval(selector, found => {
      const {x, y, width, height} = found.getBoundingClientRect();
      return found.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    });
  }

  /** @param {string} label @param {string} [table] */
  clickRow(label, table = "#ranges") {
    return this.page.click(`${table} .name[title=${JSON.stringify(label)}]`);
  }

  /** @param {string} heading @param {string} [table] */
  sortBy(heading, table = "#ranges") {
    return this.page.click(`${table} ::-p-xpath(.//th/button[.="${heading}"])`);
  }

  /** @param {string} selector @param {string} option Its text. */
  choose(selector, option) {
    return this.page.select(selector, option);
  }

  /** @param {...string} keys */
  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** @param {string} text */
  async search(text) {
    await this.page.$eval("#search", box => {
      box.focus();
      box.select();
    });
    await this.page.keyboard.type(text);
  }

  /** What the flame graph has drawn, each with its `name`. */
  frames() {
    return this.page.evaluate("flame.boxes.map(box => ({...box, name: flame.label(box.frame)}))");
  }

  /** @param {string} name @param {number} [count] 2 for a double click. */
  async clickFrame(name, count = 1) {
    await this.page.$eval("#flame", canvas => canvas.scrollIntoView({block: "nearest"}));
    const canvas = await this.box("#flame");
    const {x, y, width} = (await this.frames()).find(frame => frame.name === name);
    await this.page.mouse.click(canvas.x + x + width / 2, canvas.y + y + 8, {count});
  }

  /** The name of the frame that the graph is zoomed to. */
  zoomed() {
    return this.page.evaluate("flame.label(flame.zoomed)");
  }

  picture() {
    return this.page.$eval("#flame", canvas => canvas.toDataURL());
  }
}

module.exports = {Tab, prof};
