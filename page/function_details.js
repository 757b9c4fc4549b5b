// What the panel says about a function: its figures, and its hottest lines.
/* exported functionDetails */

const MOST_LINES = 12;

/** @param {Profile} profile @param {number} index */
function hottestLines({functions, lines}, index) {
  const {self_ns} = functions[index];
  if (!self_ns) return [];
  const own = lines.filter(line => line.function === index).sort((a, b) => b.self_ns - a.self_ns);
  if (!own.length) return [element("p", {class: "note"}, "Its samples have no source lines.")];
  const headings = ["Line", "Self", "Of its Self", "Samples"];
  const rows = own.slice(0, MOST_LINES).map(line => element(
    "tr", {},
    element("td", {class: "text", title: sourceLocation(line)}, shortLocation(line)),
    element("td", {class: "share", style: `--share: ${line.self_ns / own[0].self_ns}`},
            formatSampled(line.self_ns)),
    element("td", {}, formatSampledShare(line.self_ns, self_ns)),
    element("td", {}, formatCount(line.samples))));
  const extent = rows.length < own.length ? `${rows.length} of ${formatCount(own.length)}` : "";
  return [
    element("h3", {}, "Hottest lines", element("span", {class: "muted"}, extent)),
    element("table", {id: "lines"},
            element("thead", {}, element(
              "tr", {}, ...headings.map(title => element("th", {scope: "col"}, title)))),
            element("tbody", {}, ...rows)),
  ];
}

/** @param {Profile} profile @param {number} index */
function functionDetails(profile, index) {
  const shown = profile.functions[index];
  const facts = ["Function", sourceLocation(shown), shown.library].filter(Boolean);
  const heading =
    [element("h2", {}, shown.name), element("p", {class: "muted"}, facts.join(" · "))];
  if (!isMeasured(shown))
    return [...heading, element("p", {class: "note"}, "The export left its figures out.")];
  const figures = functionFigures(profile).filter(({figure}) => figure(shown) != null)
    .map(({title, format, figure}) => [title, format(figure(shown))]);
  if (shown.total_samples != null)
    figures.push(["Samples in Total", formatCount(shown.total_samples)]);
  return [...heading, element("dl", {class: "wide"}, ...definitions(figures)),
          ...hottestLines(profile, index)];
}
