// Draws histograms. Both axes are logarithmic: one range's calls often differ a thousandfold, and
// one slow call in a million must still show.
/* exported sparkline, histogramChart */

class Bins {
  /** @param {Histogram} histogram Not empty. @param {number} size */
  constructor(histogram, size) {
    // The offset of 1 gives zero a place, and the margin gives a lone amount an axis.
    const margin = 0.05;
    this.low = Math.max(0, Math.log1p(histogram[0][0]) - margin);
    this.span = Math.log1p(histogram[histogram.length - 1][0]) + margin - this.low;
    this.calls = new Float64Array(size);
    for (const [amount, calls] of histogram)
      this.calls[Math.min(size - 1, Math.floor(this.positionOf(amount) * size))] += calls;
    this.tallest = Math.max(...this.calls);
  }

  /** From 0 to 1. @param {number} amount */
  positionOf(amount) {
    return Math.min(1, Math.max(0, (Math.log1p(amount) - this.low) / this.span));
  }

  /** @param {number} position */
  amountAt(position) {
    return Math.round(Math.expm1(this.low + position * this.span));
  }

  /** @param {number} width @param {number} height @param {Format} format */
  bars(width, height, format) {
    const size = this.calls.length;
    return [...this.calls].flatMap((calls, bin) => {
      if (!calls) return [];
      const tall = height * Math.log1p(calls) / Math.log1p(this.tallest);
      const [from, to] = [bin, bin + 1].map(edge => format(this.amountAt(edge / size)));
      return svgElement(
        "rect", {x: bin * width / size, y: height - tall, width: width / size - 1, height: tall},
        svgElement("title", {}, `${from} to ${to}: ${plural(calls, "call")}`));
    });
  }
}

/** @param {Histogram} histogram */
function sparkline(histogram) {
  return svgElement("svg", {viewBox: "0 0 84 16", "aria-hidden": "true"},
                    ...new Bins(histogram, 21).bars(84, 16, formatDuration));
}

/**
 * @param {Histogram} histogram @param {Format} format
 * @param {[name: string, amount: Figure][]} percentiles Ascending.
 */
function histogramChart(histogram, format, percentiles) {
  const [width, height, margin, nameWidth] = [346, 104, 18, 36];
  const bins = new Bins(histogram, 48);
  const chart = svgElement("svg", {
    class: "histogram", viewBox: `0 ${-margin} ${width} ${height + 2 * margin}`, role: "img",
    "aria-label": `Histogram from ${format(bins.amountAt(0))} to ${format(bins.amountAt(1))}`,
  }, svgElement("line", {x2: width, y1: height, y2: height}), ...bins.bars(width, height, format));

  for (const position of [0, 0.25, 0.5, 0.75, 1]) {
    const anchor = position === 0 ? "start" : position === 1 ? "end" : "middle";
    chart.append(svgElement("text", {x: position * width, y: height + 13, "text-anchor": anchor},
                            format(bins.amountAt(position))));
  }
  let firstFreeX = 0;
  for (const [name, amount] of percentiles) {
    if (amount == null) continue;
    const x = bins.positionOf(amount) * width;
    const nameX = Math.min(width - nameWidth / 2, Math.max(nameWidth / 2, x));
    if (nameX < firstFreeX) continue;
    firstFreeX = nameX + nameWidth;
    chart.append(svgElement("line", {class: "percentile", x1: x, x2: x, y1: -4, y2: height}),
                 svgElement("text", {x: nameX, y: -7, "text-anchor": "middle"}, name));
  }
  return chart;
}
