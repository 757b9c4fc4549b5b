// The pointer, the keys, the address and small windows do what the page says they do.
const assert = require("node:assert/strict");

const {deep, server} = require("./profiles.js");

/** @typedef {import("./tab.js").Tab} Tab */

/** @param {Tab} tab */
const viewOf = async tab => ({
  zoomed: await tab.zoomed(), selected: await tab.text("#details h2"),
  search: await tab.page.$eval("#search", box => box.value), labels: await tab.labels("#ranges"),
  value: await tab.page.$eval("#value", choice => choice.value)});

/** @param {Tab} tab */
const goBack = tab => tab.page.evaluate(() => new Promise(resolve => {
  addEventListener("popstate", () => resolve());
  history.back();
}));

/** @type {Record<string, (tab: Tab) => Promise<void>>} */
module.exports = {
  async "a click zooms, as a double click does, and Esc resets from anywhere"(tab) {
    await tab.open(server());
    const whole = await tab.picture();
    await tab.clickFrame("write_json");
    const frames = await tab.frames();
    assert.equal(frames.find(frame => frame.name === "write_json").width, frames[0].width);
    assert.notEqual(await tab.picture(), whole);
    assert.equal(await tab.text("#details h2"), "write_json");
    await tab.page.click("#reset-zoom");
    assert.equal(await tab.zoomed(), "all");

    await tab.clickFrame("serve");
    await tab.clickRow("alloc");
    await tab.press("Escape");
    assert.equal(await tab.zoomed(), "all");

    // A zoom to a deep frame scrolls the graph, which puts another frame under the pointer.
    await tab.open(deep());
    await tab.clickFrame("level20", 2);
    assert.equal(await tab.zoomed(), "level20");
  },

  async "the arrows move a cursor that stays in sight"(tab) {
    await tab.open(server());
    await tab.clickFrame("main");
    let before = await tab.picture();
    for (const key of ["ArrowDown", ...Array(14).fill("ArrowRight")]) {
      await tab.press(key);
      const name = await tab.text("#frame code"), picture = await tab.picture();
      assert.ok((await tab.frames()).some(frame => frame.name === name && frame.width > 4), name);
      assert.notEqual(picture, before, `the cursor does not show on ${name}`);
      before = picture;
    }
    await tab.press("Enter");
    assert.equal(await tab.zoomed(), "speck");

    await tab.clickRow("read_json");
    await tab.press("ArrowDown");
    assert.equal(await tab.text("#details h2"), "write_json");
  },

  async "a search takes patterns, spaces and any letter case"(tab) {
    await tab.open(server());
    const before = await tab.picture();
    for (const text of ["*json*", "json ", "JSON", "*_js?n"]) {
      await tab.search(text);
      assert.deepEqual(await tab.labels("#ranges"), ["read_json", "write_json"], text);
      assert.equal(await tab.text("#matches"), "2 ranges · 64.4% of the graph");
    }
    assert.notEqual(await tab.picture(), before);
    await tab.press("Escape");
    assert.equal(await tab.picture(), before);
  },

  async "a table sorts by each column, either way"(tab) {
    await tab.open(server());
    for (const [heading, first] of [["Count", "read_json"], ["Total", "main"], ["Total", "speck"],
                                    ["Label", "alloc"], ["Label", "write_json"]]) {
      await tab.sortBy(heading);
      assert.equal((await tab.labels("#ranges"))[0], first, heading);
    }
  },

  async "a reload, a shared address and Back give the same view"(tab) {
    await tab.open(server());
    const first = await viewOf(tab);
    await tab.clickFrame("serve");
    const zoomed = await viewOf(tab);
    await tab.search("json");
    const searched = await viewOf(tab);
    await tab.choose("#value", "Calls");
    await tab.sortBy("Label");
    await tab.sortBy("Label");
    const last = await viewOf(tab);
    assert.deepEqual(last, {zoomed: "serve", selected: "serve", search: "json", value: "Calls",
                            labels: ["write_json", "read_json"]});
    const url = await tab.page.evaluate(() => location.href);

    await tab.page.reload();
    assert.deepEqual(await viewOf(tab), last);
    for (const view of [null, null, searched, zoomed, first]) {
      await goBack(tab);
      if (view) assert.deepEqual(await viewOf(tab), view);
    }
    await tab.go("about:blank");
    await tab.go(url);
    assert.deepEqual(await viewOf(tab), last);
    await tab.go(url.replace(/#.*/, "#zoom=no&value=no&ranges=no&ranges.sort=no&ranges.page=99"));
    assert.deepEqual(await viewOf(tab), first);
  },

  async "in a small window, details, labels and headings stay in sight"(tab) {
    for (const width of [700, 390]) {
      await tab.resize(width, 500);
      await tab.open(server());
      assert.ok(await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      await tab.clickRow("task3");
      await tab.settle();
      assert.ok(await tab.isInSight("#details h2"));
      assert.ok(await tab.isInSight("#ranges [aria-current=true] .name"));
      await tab.page.click("#close-details");

      await tab.page.$eval("#ranges .table-viewport", viewport => {
        viewport.scrollLeft = 1000;
        scrollBy(0, viewport.getBoundingClientRect().top + 100);
      });
      await tab.settle();
      assert.ok((await tab.box("#ranges .table-viewport")).top < -50);
      assert.ok(await tab.isInSight("#ranges th:last-child"));
      assert.ok(await tab.isInSight("#ranges .name[title=task3]"));
    }
  },
};
