// Decides which names a search finds.
/* exported matcherFor */

/** @typedef {(name: string) => boolean} Matcher */

/** As --filter has it: * stands for any text, and ? for any one character. A regular expression
 * could take exponential time. @param {string} pattern @param {string} name */
function matchesPattern(pattern, name) {
  let next = 0, star = -1, starEnd = 0;
  for (let at = 0; at < name.length;) {
    if (pattern[next] === "*") [star, starEnd] = [next++, at];
    else if (pattern[next] === "?" || pattern[next] === name[at]) [next, at] = [next + 1, at + 1];
    else if (star >= 0) [next, at] = [star + 1, ++starEnd];
    else return false;
  }
  return /^\**$/.test(pattern.slice(next));
}

/**
 * A name matches if it holds the text, or fits it as a pattern, in any letter case.
 * @param {string} text @returns {Matcher | null} Null if there is nothing to search for.
 */
function matcherFor(text) {
  const wanted = text.trim().toLowerCase();
  if (!wanted) return null;
  /** @type {Map<string, boolean>} */
  const known = new Map();
  return name => {
    if (!known.has(name)) {
      const lower = name.toLowerCase();
      known.set(name, lower.includes(wanted) || matchesPattern(wanted, lower));
    }
    return Boolean(known.get(name));
  };
}
