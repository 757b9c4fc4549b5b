// What the table of functions holds: their sampled time, and their counted calls.
/* exported functionFigures, functionTableContents */

/**
 * @param {Profile} profile
 * @returns {{title: string, format: Format, figure: (each: ProfileFunction) => Figure,
 *   hasBar?: boolean}[]}
 */
function functionFigures({sampling}) {
  return [
    {title: "Self", format: formatSampled, figure: each => each.self_ns, hasBar: true},
    {title: "Share", format: part => formatSampledShare(part ?? 0, sampling?.sampled_ns ?? 0),
     figure: each => each.self_ns},
    {title: "Total", format: formatSampled, figure: each => each.total_ns, hasBar: true},
    {title: "Samples", format: formatCount, figure: each => each.samples},
    {title: "Calls", format: formatCount, figure: each => each.calls, hasBar: !sampling},
    {title: "Per call", format: formatSampled, figure: ({calls, total_ns}) =>
      calls && total_ns ? Math.max(1, Math.round(total_ns / calls)) : null},
  ];
}

/** @param {Profile} profile @returns {TableContents} */
function functionTableContents(profile) {
  const {functions} = profile;
  const items = [...functions.keys()].filter(item => isMeasured(functions[item]));
  items.sort((a, b) => (functions[b].total_ns ?? 0) - (functions[a].total_ns ?? 0) ||
                       (functions[b].calls ?? 0) - (functions[a].calls ?? 0));
  const columns = functionFigures(profile).flatMap(({title, format, figure, hasBar}) =>
    figureColumn(items, title, format, item => figure(functions[item]), hasBar));
  /** @param {number} item */
  const place = item => shortLocation(functions[item]) || (functions[item].library ?? "");
  if (items.some(place))
    columns.push({title: "Location", isText: true, key: place, cell: item => element(
      "td", {class: "text muted", title: sourceLocation(functions[item])}, place(item))});
  return {title: "Functions", items, labelTitle: "Function", label: item => functions[item].name,
          columns, sortTitles: ["Self", "Calls"], rowsPerPage: 25};
}
