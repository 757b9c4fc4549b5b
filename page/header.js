// Fills the top of the page: what was run, its totals, and the report's notes.
/* exported showHeader, showNotes */

const LONGEST_SHORT_NOTE = 200;

/** In UTC, so that everyone who is sent the page reads the same. @param {Figure} seconds */
function formatDate(seconds) {
  const date = new Date((seconds || NaN) * 1000);
  return isNaN(date.getTime()) ? "" : date.toISOString().replace(/T(.*)\..*/, " $1 UTC");
}

/** @param {Profile} profile @param {TextReport} report */
function summaryOf(profile, {tables}) {
  const {functions, partial, ranks, world_size, sampling} = profile;
  const summary = [["Duration", formatDuration(profile.duration_ns)]];
  if (ranks) {
    const expected = Math.max(world_size ?? 0, (ranks.at(-1) ?? 0) + 1);
    const outOf = ranks.length < expected ? ` of ${formatCount(expected)}` : "";
    summary.push(["Ranks", formatCount(ranks.length) + outOf]);
  }
  if (sampling)
    summary.push(["Processor time", formatDuration(sampling.cpu_ns)],
                 ["Samples", formatCount(sampling.samples)]);
  for (const {title, rows} of tables)
    if (["Functions", "Ranges", "Kernels"].includes(title))
      summary.push([title, formatCount(rows.length)]);
  const counted = functions.reduce((sum, each) => sum + (each.calls ?? 0), 0);
  const calls = profile.ranges.reduce((sum, range) => sum + range.count, 0);
  if (counted)
    summary.push(["Counted calls", formatCount(counted) + (partial?.includes("calls") ? "+" : "")]);
  if (calls) summary.push([functions.length ? "Calls of ranges" : "Calls", formatCount(calls)]);
  if (threadCount(profile) > 1)
    summary.push([sampling ? "Threads with ranges" : "Threads", formatCount(threadCount(profile))]);
  return summary;
}

/** @param {Profile} profile @param {TextReport} report */
function showHeader(profile, report) {
  const {command, host, pid, rank, ranks} = profile;
  if (command) {
    byId("command", HTMLElement).textContent = command;
    document.title = `${command} · profile`;
  }
  byId("run", HTMLElement).textContent = [
    host,
    formatDate(profile.start_time),
    pid && `pid ${pid}`,
    rank != null && !ranks && `rank ${rank}`,
    profile.forked && "forked child",
    profile.moment === "signal" && `ended by ${profile.signal ?? "a signal"}`,
    profile.moment === "running" && "saved while running",
  ].filter(Boolean).join(" · ");
  byId("summary", HTMLElement).append(...definitions(summaryOf(profile, report)));
}

/** Its first clause stands out, and the lines under it are folded. @param {Note} note */
function noteItem({text, lines}) {
  const [lead] = text.split(/(?<=[.:;]) /, 1);
  const words = [element("b", {}, lead), text.slice(lead.length)];
  return element("li", {}, ...lines.length
    ? [element("details", {}, element("summary", {}, ...words), element("pre", {}, lines.join("\n")))]
    : words);
}

/** A note with advice comes first, and long lists of labels last. @param {TextReport} report */
function showNotes({notes}) {
  /** @param {Note} note */
  const place = ({text, lines}) => lines.length ? 0 : text.length < LONGEST_SHORT_NOTE ? 1 : 2;
  const sorted = [...notes].sort((a, b) => place(a) - place(b));
  byId("notes", HTMLElement).append(element("ul", {}, ...sorted.map(noteItem)));
  byId("notes", HTMLElement).hidden = !notes.length;
}
