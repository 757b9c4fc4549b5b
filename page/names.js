// Shortens long names so that they can still be told apart. A name keeps the function's own name
// and the places where it differs from those shown with it, and loses what they share.
/* exported NameShortener */

const ELLIPSIS = "…";
const LETTERS_TO_KNOW_A_NAME = 10;
const FEWEST_LETTERS_FOR_DIFFERENCES = 12;
const MOST_DIFFERENCES = 8;
const C_PREFIX = /^([a-z\d]+)_+(?=\w+$)/i;

/** Where the scopes of a C++ name begin, and last the name itself. @param {string[]} letters */
function scopeStarts(letters) {
  const starts = [0];
  let depth = 0;
  letters.forEach((letter, index) => {
    if ("<([".includes(letter)) depth++;
    else if (">)]".includes(letter)) depth = Math.max(0, depth - 1);
    else if (!depth && letter === ":" && letters[index - 1] === ":") starts.push(index + 1);
  });
  return starts;
}

/** The letters that a short name keeps, as they are chosen in order of importance. */
class KeptLetters {
  /** @param {string[]} letters @param {number} room */
  constructor(letters, room) {
    this.letters = letters;
    this.isKept = new Uint8Array(letters.length);
    this.left = room - ELLIPSIS.length;
  }

  /** False if there is no room. Each gap costs an ellipsis. @param {number} index */
  keep(index) {
    if (index < 0 || index >= this.letters.length) return false;
    if (this.isKept[index]) return true;
    const gapsBeside = [index - 1, index + 1].filter(each => this.isKept[each] === 0).length;
    if (gapsBeside > this.left) return false;
    this.left -= gapsBeside;
    this.isKept[index] = 1;
    return true;
  }

  /** @param {number} index @param {number} step @param {RegExp} [kind] @param {number} [most] */
  keepRun(index, step, kind = /[^]/, most = Infinity) {
    while (most-- > 0 && kind.test(this.letters[index] ?? "") && this.keep(index)) index += step;
  }

  toString() {
    return this.letters.map((letter, index) =>
      this.isKept[index] ? letter : this.isKept[index - 1] === 0 ? "" : ELLIPSIS).join("");
  }
}

/**
 * @param {string[]} letters @param {number[]} starts As scopeStarts gives them.
 * @param {number} room @param {number[]} differences Indices of letters to keep.
 */
function abbreviate(letters, starts, room, differences) {
  if (letters.length <= room) return letters.join("");
  const [name, scope] = [starts.at(-1) ?? 0, starts.at(-2) ?? 0];
  // In a tiny frame, the first letters of the name say more than scattered differences.
  if (room < FEWEST_LETTERS_FOR_DIFFERENCES && name + room <= letters.length)
    return letters.slice(name, name + room - 1).join("") + ELLIPSIS;
  const kept = new KeptLetters(letters, room);
  /** @param {RegExp} kind */
  const keepAroundDifferences = kind => differences.forEach(index => {
    kept.keepRun(index + 1, 1, kind);
    kept.keepRun(index - 1, -1, kind);
  });
  kept.keepRun(name, 1, /\w/, Math.min(LETTERS_TO_KNOW_A_NAME, room / 3));
  for (const index of differences) kept.keep(index);
  kept.keepRun(name, 1, /\w/, LETTERS_TO_KNOW_A_NAME);
  keepAroundDifferences(/[\p{L}\d]/u);
  kept.keepRun(name, 1, /\w/);
  keepAroundDifferences(/\w/);
  // A class says something of its method, but a namespace is the same for most names.
  const isMethod = name > 0 && (letters[name - 3] === ">" || /[A-Z]/.test(letters[scope]));
  if (isMethod && kept.left > LETTERS_TO_KNOW_A_NAME) {
    kept.keepRun(name - 1, -1, /:/);
    kept.keepRun(scope, 1, /\w/);
  }
  kept.keepRun(name, 1);
  for (let each = starts.length - 1; each > 0 && starts[each] - starts[each - 1] <= kept.left; each--)
    kept.keepRun(starts[each] - 1, -1, undefined, starts[each] - starts[each - 1]);
  return String(kept);
}

class NameShortener {
  /** @param {string[]} names Those that are shown together. */
  constructor(names) {
    const distinct = [...new Set(names)];
    const prefixes = groupBy(distinct, name => C_PREFIX.exec(name)?.[1] ?? "");
    /** C has prefixes for namespaces. This is the one that most of the names have, if any. */
    this.prefix = [...prefixes].find(([, some]) => some.length > Math.max(3, distinct.length / 2))?.[0];
    /** Only names that begin alike, after their scopes, can be mistaken for each other. */
    this.families = groupBy(distinct, name => this.familyOf(name));
    /** @type {Map<string, string>} */
    this.known = new Map();
  }

  /** @param {string} name */
  startsOf(name) {
    const [whole = "", prefix] = C_PREFIX.exec(name) ?? [];
    return prefix && prefix === this.prefix ? [0, whole.length] : scopeStarts([...name]);
  }

  /** @param {string} name */
  familyOf(name) {
    return [...name][this.startsOf(name).at(-1) ?? 0] ?? "";
  }

  /** @param {string} name @param {number} room In letters. */
  shorten(name, room) {
    if (name.length <= room) return name;
    if (!this.known.has(`${room} ${name}`))
      this.tellApart(this.families.get(this.familyOf(name)) ?? [name], room);
    return this.known.get(`${room} ${name}`) ?? name;
  }

  /**
   * Names that would read alike also keep the first place at which they differ. That may push out
   * what told them from others, so all are compared again.
   * @param {string[]} names @param {number} room
   */
  tellApart(names, room) {
    /** @type {{name: string, letters: string[], differences: number[]}[]} */
    const items = names.map(name => ({name, letters: [...name], differences: []}));
    const rounds = room < FEWEST_LETTERS_FOR_DIFFERENCES ? 1 : MOST_DIFFERENCES;
    for (let round = 0, changed = items; changed.length && round < rounds; round++) {
      for (const {name, letters, differences} of changed)
        this.known.set(`${room} ${name}`, abbreviate(letters, this.startsOf(name), room, differences));
      const groups = groupBy(items, ({name}) => this.known.get(`${room} ${name}`) ?? name);
      const clashes = [...groups.values()].filter(alike => alike.length > 1);
      for (const alike of clashes) {
        let index = 0;
        while (alike.every(({letters}) => letters[index] === alike[0].letters[index])) index++;
        for (const {differences} of alike) differences.push(index);
      }
      changed = clashes.flat();
    }
  }
}
