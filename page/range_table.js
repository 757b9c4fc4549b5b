// What the table of ranges holds.
/* exported rangeTableContents */

/** @param {Profile} profile @returns {TableContents} */
function rangeTableContents({ranges}) {
  const items = [...ranges.keys()];
  const columns = [
    ...COLUMNS.flatMap(({title, unit, within, key}) => figureColumn(
      items, title, FORMATS[unit],
      item => figureOf(within ? Reflect.get(ranges[item], within) : ranges[item], key),
      key === "total_ns" || key === "self_ns")),
    ...counterNames(ranges).flatMap(name =>
      figureColumn(items, name, formatCount, item => figureOf(ranges[item].counters, name))),
  ];
  if (ranges.some(range => range.histogram?.length))
    columns.push({title: "Histogram", cell: item => {
      const {histogram} = ranges[item];
      return element("td", {}, histogram?.length ? sparkline(histogram) : "");
    }});
  return {title: "Ranges", items, labelTitle: "Label", label: item => ranges[item].label, columns,
          sortTitles: ["Self", "Total"], rowsPerPage: 50};
}
