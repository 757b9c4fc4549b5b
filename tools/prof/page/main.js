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
  const {command, host, pid, rank, ranges} = profile;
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

  const summary = [
    ["Duration", formatDuration(profile.duration_ns)],
    ["Calls", formatCount(ranges.reduce((sum, range) => sum + range.count, 0))],
    ["Ranges", formatCount(ranges.length)],
  ];
  const threads = profile.threads?.reduce((sum, each) => sum + 1 + (each.earlier_threads ?? 0), 0);
  if (threads) summary.push(["Threads", formatCount(threads)]);
  byId("summary", HTMLElement).append(...definitions(summary));
}

function offerValues() {
  const initial = JSON.parse(byId("initial-value", HTMLScriptElement).text);
  for (const {name, title} of values)
    valueSelector.add(new Option(title, name, name === initial, name === initial));
}

/** @param {number} range */
function selectRange(range) {
  showDetails(profile.ranges[range]);
  table.setSelectedRange(range);
  flame.setSelectedRange(range);
}

function search() {
  const wanted = searchBox.value.toLowerCase();
  const matches =
    wanted ? profile.ranges.map(range => range.label.toLowerCase().includes(wanted)) : null;
  flame.setMatches(matches);
  table.setMatches(matches);
  byId("matches", HTMLElement).textContent = matches
    ? `${plural(matches.filter(Boolean).length, "range")} · ` +
      `${formatShare(flame.layout.covered(matches), flame.layout.total[WHOLE])} of the graph`
    : "";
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

showHeader();
offerValues();
const flame = new FlameGraph(profile, values[valueSelector.selectedIndex], selectRange);
const table = new RangeTable(profile.ranges, selectRange);
followTheme();
if (profile.ranges.length) selectRange(table.order[0]);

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
