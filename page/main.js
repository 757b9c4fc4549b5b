// Fills the header, and joins the search, the selection and the theme to the page's parts.

const profile = readProfile(byId("profile", HTMLScriptElement).text);
const values = flameValues(profile);
const valueSelector = byId("value", HTMLSelectElement);
const searchBox = byId("search", HTMLInputElement);

/** In UTC, so that everyone who is sent the page reads the same. @param {Figure} seconds */
function formatDate(seconds) {
  const date = new Date((seconds || NaN) * 1000);
  return isNaN(date.getTime()) ? "" : date.toISOString().replace(/T(.*)\..*/, " $1 UTC");
}

function showHeader() {
  const {command, host, pid, rank, ranges, functions, sampling} = profile;
  if (command) {
    byId("command", HTMLElement).textContent = command;
    document.title = `${command} · profile`;
  }
  byId("run", HTMLElement).textContent = [
    host,
    formatDate(profile.start_time),
    pid && `pid ${pid}`,
    rank != null && `rank ${rank}`,
    profile.forked && "forked child",
    profile.moment === "signal" && `ended by ${profile.signal ?? "a signal"}`,
    profile.moment === "running" && "saved while running",
  ].filter(Boolean).join(" · ");

  const summary = [["Duration", formatDuration(profile.duration_ns)]];
  if (sampling)
    summary.push(["Processor time", formatDuration(sampling.cpu_ns)],
                 ["Samples", formatCount(sampling.samples)]);
  if (functions.some(each => each.calls))
    summary.push(["Counted calls",
                  formatCount(functions.reduce((sum, each) => sum + (each.calls ?? 0), 0))]);
  if (functionTable.items.length)
    summary.push(["Functions", formatCount(functionTable.items.length)]);
  if (ranges.length)
    summary.push([functions.length ? "Calls of ranges" : "Calls",
                  formatCount(ranges.reduce((sum, range) => sum + range.count, 0))],
                 ["Ranges", formatCount(ranges.length)]);
  const threads = profile.threads?.reduce((sum, each) => sum + 1 + (each.earlier_threads ?? 0), 0);
  if (threads) summary.push(["Threads", formatCount(threads)]);
  byId("summary", HTMLElement).append(...definitions(summary));
}

function showNotes() {
  /** As the text report writes them. @type {string} */
  const text = JSON.parse(byId("notes-text", HTMLScriptElement).text);
  const notes = text.split("\n").filter(Boolean);
  byId("notes", HTMLElement).append(...notes.map(note => element("p", {}, note)));
  byId("notes", HTMLElement).hidden = !notes.length;
}

/** A profile with nothing in it keeps one table, to say so. */
function hideEmptyParts() {
  const hasFunctions =
    functionTable.items.length > 0 || Boolean(profile.sampling && !profile.ranges.length);
  functionTable.section.hidden = !hasFunctions;
  rangeTable.section.hidden = hasFunctions && !profile.ranges.length;
  if (!hasFunctions || profile.sampling || profile.tree.length) return;
  // Counted calls alone make no tree.
  byId("flame-section", HTMLElement).hidden = true;
  functionTable.toolbar.append(searchBox);
}

function offerValues() {
  const initial = JSON.parse(byId("initial-value", HTMLScriptElement).text);
  for (const {name, title} of values)
    valueSelector.add(new Option(title, name, false, name === initial));
}

/** @param {Subject} subject */
function select(subject) {
  const parts = [];
  if (subject.function != null) parts.push(functionDetails(profile, subject.function));
  if (subject.range != null) parts.push(rangeDetails(profile.ranges[subject.range]));
  const panel = byId("details", HTMLElement);
  panel.replaceChildren(...parts.map(part => element("article", {}, ...part)));
  panel.hidden = !parts.length;
  functionTable.setSelected(subject.function);
  rangeTable.setSelected(subject.range);
  flame.setSelected(subject);
}

/** @param {Matches} matches */
function describeMatches(matches) {
  const {layout} = flame;
  const share = layout.value.isSampled ? formatSampledShare : formatShare;
  return [
    !functionTable.section.hidden && plural(functionTable.listed().length, "function"),
    !rangeTable.section.hidden && plural(rangeTable.listed().length, "range"),
    `${share(layout.covered(matches), layout.total[WHOLE])} of the graph`,
  ].filter(Boolean).join(" · ");
}

function search() {
  const wanted = searchBox.value.toLowerCase();
  const matches = wanted ? {
    ranges: profile.ranges.map(range => range.label.toLowerCase().includes(wanted)),
    functions: profile.functions.map(each => each.name.toLowerCase().includes(wanted)),
  } : null;
  flame.setMatches(matches);
  functionTable.setMatches(matches?.functions);
  rangeTable.setMatches(matches?.ranges);
  byId("matches", HTMLElement).textContent = matches ? describeMatches(matches) : "";
}

function followTheme() {
  /** @param {boolean} [isDark] Left out, the other theme. */
  const setTheme = isDark => {
    document.documentElement.classList.toggle("dark", isDark);
    flame.draw();
  };
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
  byId("theme", HTMLElement).addEventListener("click", () => setTheme());
  setTheme(prefersDark.matches);
}

offerValues();
const flame = new FlameGraph(profile, values[valueSelector.selectedIndex], select);
const functionTable =
  new Table("functions", functionTableContents(profile), item => select({function: item}));
const rangeTable = new Table("ranges", rangeTableContents(profile), range => select({range}));
showHeader();
showNotes();
hideEmptyParts();
followTheme();
select(functionTable.items.length ? {function: functionTable.order[0]}
                                  : {range: rangeTable.order[0]});

searchBox.addEventListener("input", search);
valueSelector.addEventListener("change", () => {
  flame.setValue(values[valueSelector.selectedIndex]);
  if (searchBox.value) search();
});
document.addEventListener("keydown", event => {
  if (event.key !== "/" || event.target === searchBox) return;
  event.preventDefault();
  searchBox.focus();
});
