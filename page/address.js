// The state of the view. It lives in the address, after the #, so that a reload, a shared link and
// the Back button all give the same view. A control changes the address, and the page follows it.
/* exported Address */

class Address {
  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    this.fields = new URLSearchParams(location.hash.slice(1));
    /** @type {string | undefined} */
    this.gesture = undefined;
    addEventListener("popstate", () => {
      this.fields = new URLSearchParams(location.hash.slice(1));
      this.gesture = undefined;
      onChange();
    });
  }

  /** @param {string} key */
  get(key) {
    return this.fields.get(key);
  }

  /**
   * @param {Record<string, string | null>} changes Null removes a field.
   * @param {string} [gesture] Changes in a row with the same one, such as the letters of a search,
   *   are one step of the history.
   */
  set(changes, gesture) {
    const before = String(this.fields);
    for (const [key, value] of Object.entries(changes)) {
      if (value === null) this.fields.delete(key);
      else this.fields.set(key, value);
    }
    if (String(this.fields) === before) return;
    try {
      const goesOn = gesture && gesture === this.gesture;
      history[goesOn ? "replaceState" : "pushState"](null, "", `#${this.fields}`);
    } catch {
      // A viewer that shows the page in a sandbox may allow no history. The view still changes.
    }
    this.gesture = gesture;
    this.onChange();
  }
}
