// Spells figures as the text reports do, whatever the reader's locale.
/* exported formatDuration, formatBytes, formatCount, formatShare, formatEstimate,
   estimateIf, lowerBound, plural, readFigure, withCommas */

/** @typedef {number | null | undefined} Figure */
/** @typedef {(figure: Figure) => string} Format */

const UNKNOWN = "-";
const COUNT_FORMAT = new Intl.NumberFormat("en-US", {maximumFractionDigits: 0});
const DURATION_UNITS = ["ns", "us", "ms", "s"];
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];

/** @type {Format} */
function formatDuration(nanoseconds) {
  if (nanoseconds == null) return UNKNOWN;
  // Round first, since that can carry into the next unit.
  const rounded = Number(nanoseconds.toPrecision(4));
  let unit = 0;
  while (unit < DURATION_UNITS.length - 1 && rounded >= 1000 ** (unit + 1)) unit++;
  const amount = rounded / 1000 ** unit;
  const digits = Number.isInteger(amount) && amount < 1000 ? amount.toFixed(1) : amount;
  return digits + DURATION_UNITS[unit];
}

/** @type {Format} */
function formatBytes(bytes) {
  if (bytes == null) return UNKNOWN;
  let unit = 0;
  while (unit < BYTE_UNITS.length - 1 && Math.round(bytes / 1024 ** unit) >= 1024) unit++;
  return Number((bytes / 1024 ** unit).toPrecision(4)) + BYTE_UNITS[unit];
}

/** @type {Format} */
function formatCount(count) {
  return count == null ? UNKNOWN : COUNT_FORMAT.format(count);
}

/** @param {number} part @param {number} whole */
function formatShare(part, whole) {
  return whole > 0 ? `${(100 * part / whole).toFixed(1)}%` : UNKNOWN;
}

/** @param {boolean | Figure} isEstimate @param {string} text */
function estimateIf(isEstimate, text) {
  return isEstimate && text !== UNKNOWN ? `~${text}` : text;
}

/** @type {Format} */
function formatEstimate(nanoseconds) {
  return estimateIf(true, nanoseconds === 0 ? "0" : formatDuration(nanoseconds));
}

/** A lower bound of 0 says nothing, so it is unknown. @param {Format} format @returns {Format} */
function lowerBound(format) {
  return figure => figure ? `${format(figure)}+` : UNKNOWN;
}

/** @param {number} count @param {string} noun */
function plural(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** The size of a figure that a report has spelt; null if it is unknown. @param {string} text */
function readFigure(text) {
  const [, digits, unit] = /^~?([-+]?[\d.]+)([a-zA-Z]*)/.exec(text) ?? [];
  if (!digits) return null;
  return Number(digits) * 1000 ** Math.max(0, DURATION_UNITS.indexOf(unit)) *
         1024 ** Math.max(0, BYTE_UNITS.indexOf(unit));
}

/** Groups the digits of a figure that has no unit. @param {string} text */
function withCommas(text) {
  return text.replace(/^(~?-?)(\d+)(?=(\.\d+)?\+?$)/,
                      (_, sign, digits) => sign + COUNT_FORMAT.format(BigInt(digits)));
}
