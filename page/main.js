// Makes the page's parts, and has them follow the address.

const report = readReport(byId("report", HTMLScriptElement).text);
const profile = readProfile(byId("profile", HTMLScriptElement).text, report);
const values = flameValues(profile, report);
const valueSelector = byId("value", HTMLSelectElement);
const searchBox = byId("search", HTMLInputElement);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
/** As in page.css: the details then lie over the bottom of the window. */
const isNarrow = matchMedia("(width < 1000px)");
const address = new Address(showView);

/** Kept while the text is the same, so that the tables can tell. @type {Matcher | null} */
let matches = null;
let searched = "";

function chosenValue() {
  const named = [address.get("value"), report.value].flatMap(name =>
    values.filter(value => value.name === name));
  return named[0] ?? values[0];
}

function isDark() {
  return (address.get("theme") ?? (prefersDark.matches ? "dark" : "light")) === "dark";
}

/** @param {Matcher} matcher */
function describeMatches(matcher) {
  const {layout} = flame;
  const counts = report.tables
    .filter(({title}) => ["Functions", "Ranges", "Kernels"].includes(title))
    .map(({title, rows}) =>
      plural(rows.filter(row => matcher(row.label)).length, title.toLowerCase().slice(0, -1)));
  const share = formatShare(layout.covered(matcher), layout.total[WHOLE]);
  if (layout.total[WHOLE]) counts.push(`${estimateIf(layout.value.isSampled, share)} of the graph`);
  return counts.join(" · ");
}

function showView() {
  const value = chosenValue();
  const search = address.get("search") ?? "";
  if (search !== searched) [matches, searched] = [matcherFor(search), search];
  if (searchBox.value !== search) searchBox.value = search;
  valueSelector.selectedIndex = values.indexOf(value);
  byId("value-note", HTMLElement).textContent = value.note ?? "";
  byId("value-note", HTMLElement).hidden = !value.note;
  document.documentElement.classList.toggle("dark", isDark());

  const selected = address.get("select") ?? (isNarrow.matches ? null : firstName);
  details.show(selected);
  for (const section of sections) section.show(selected, matches);
  flame.show(value, address.get("zoom"), selected, matches);
  byId("matches", HTMLElement).textContent = matches ? describeMatches(matches) : "";
}

/** @param {string} text */
function search(text) {
  const firstPages = Object.fromEntries(sections.map(({id}) => [`${id}.page`, null]));
  address.set({...firstPages, search: text || null}, "search");
}

/** @param {KeyboardEvent} event */
function pressAnywhere(event) {
  const isTyping = event.target === searchBox;
  if (event.key === "Escape" && isTyping && searchBox.value) search("");
  else if (event.key === "Escape") address.set({zoom: null, search: null, select: null});
  else if (event.key === "/" && !isTyping) searchBox.focus();
  else return;
  event.preventDefault();
}

function listen() {
  document.addEventListener("keydown", pressAnywhere);
  searchBox.addEventListener("input", () => search(searchBox.value));
  valueSelector.addEventListener(
    "change", () => address.set({value: values[valueSelector.selectedIndex].name}));
  byId("reset-zoom", HTMLElement).addEventListener("click", () => address.set({zoom: null}));
  byId("theme", HTMLElement).addEventListener(
    "click", () => address.set({theme: isDark() ? "light" : "dark"}));
  for (const query of [prefersDark, isNarrow]) query.addEventListener("change", showView);
}

/** @param {number} frame */
function chooseFrame(frame) {
  const {layout} = flame;
  address.set({zoom: layout.idOf(frame), select: frame === WHOLE ? null : layout.node(frame).name});
}

showHeader(profile, report);
showNotes(report);
for (const {title} of values) valueSelector.add(new Option(title));
// Counted calls alone make no tree.
byId("flame-section", HTMLElement).hidden =
  profile.functions.length > 0 && !values.some(value => value.nodes.length);
const flame = new FlameGraph(profile, chosenValue(), chooseFrame);
const parts = {threads: threadTables(profile), ranks: rankTables(profile, report)};
const details =
  new Details(profile, report, [...parts.ranks.slice(0, 1), ...parts.threads.slice(0, 1)], address);
const sections = arrangeTables(profile, report, parts)
  .map(({id, title, tables}) => new TableSection(id, title, tables, address));
for (const {title, section} of sections) {
  byId("tables", HTMLElement).append(section);
  byId("contents", HTMLElement).append(button({}, title, () => section.scrollIntoView()));
}
/** What a wide window's details show until something is selected. */
const firstName = sections[0].firstLabel();
listen();
showView();
