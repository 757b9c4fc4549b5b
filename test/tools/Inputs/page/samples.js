// The page shows samples and counted calls, with or without ranges.
const assert = require("node:assert/strict");

const SAMPLED = require("../sampled.json");
const {times} = require("./profiles.js");

/** @typedef {import("./tab.js").Tab} Tab */

const NO_RANGES = {ranges: [], tree: []};

/** @param {Tab} tab */
const parts = tab => tab.page.evaluate(() =>
  ["notes", "flame-section", "range-legend", "functions", "ranges"]
    .filter(id => document.getElementById(id)?.checkVisibility()));

/** @type {Record<string, (tab: Tab) => Promise<void>>} */
module.exports = {
  async "samples with ranges"(tab) {
    await tab.open(SAMPLED);
    assert.deepEqual(await parts(tab),
                     ["notes", "flame-section", "range-legend", "functions", "ranges"]);
    assert.deepEqual(await tab.rows("#functions"), [
      ["relax<float>", "~150.0ms", "~75.0%", "~150.0ms", "150", "3,000", "~50.0us", "solver.c:10"],
      ["pack", "~50.0ms", "~25.0%", "~50.0ms", "50", "-", "-", '</script>"\\.so'],
      ["main", "~0", "~0.0%", "~200.0ms", "0", "1", "~200.0ms", "solver.c:40"]]);
    assert.deepEqual(await tab.rows("#lines"), [["solver.c:14", "~120.0ms", "~80.0%", "120"],
                                                ["solver.c:12", "~30.0ms", "~20.0%", "30"]]);
    assert.deepEqual(await tab.rows("#sampled-callers"), [["main", "150", "~150.0ms", "~100.0%"]]);
    for (const note of ["from 200 samples", "got no samples", "mostly waited",
                        '</script>"\\.so, which has no debug information'])
      assert.ok((await tab.text("#notes")).includes(note), note);

    await tab.clickFrame("step");
    assert.equal(await tab.text("#frame span"),
                 "~150.0ms (~75.0%) · 150 samples · self ~0 · range: 3 calls, 900.0ms elapsed");
    assert.equal(await tab.text("#details dl"), "Count3Total900.0msSelf900.0msCPU160.0ms");
    await tab.choose("#value", "Time");
    assert.equal(await tab.text("#frame span"), "900.0ms");
    await tab.choose("#value", "Samples");

    await tab.sortBy("Calls", "#functions");
    assert.deepEqual(await tab.labels("#functions"), ["relax<float>", "main", "pack"]);
    await tab.search("PACK");
    assert.deepEqual(await tab.labels("#functions"), ["pack"]);
    assert.match(await tab.text("#matches"), /0 ranges · 1 function · ~25.0% of the graph/);
  },

  async "with no sample, the graph shows the ranges"(tab) {
    await tab.open({...SAMPLED, sampling: {...SAMPLED.sampling, samples: 0},
                    functions: [], frames: [], lines: []});
    assert.equal(await tab.text("#value"), "TimeCalls");
  },

  async "samples alone"(tab) {
    const frames = SAMPLED.functions.map(({samples, self_ns}, index) =>
      ({samples, self_ns, function: index, parent: index ? 0 : null}));
    await tab.open({...SAMPLED, ...NO_RANGES, frames});
    assert.deepEqual(await parts(tab), ["notes", "flame-section", "functions"]);
    assert.equal(await tab.text("#value"), "Samples");
    assert.doesNotMatch(await tab.text("#summary"), /Ranges/);
  },

  async "many counted calls alone"(tab) {
    const functions = times(20000, index => ({name: `f${index + 1}`, calls: index + 1}));
    await tab.open({format: "prof", version: 1, ...NO_RANGES, functions});
    assert.deepEqual(await parts(tab), ["functions"]);
    assert.deepEqual((await tab.rows("#functions"))[0].slice(0, 2), ["f20000", "20,000"]);
    await tab.search("f12345");
    assert.deepEqual(await tab.labels("#functions"), ["f12345"]);
  },

  async "a name that an export hides is nowhere in the page"(tab) {
    for (const [options, shown, hidden] of [
      [["--filter", "relax*"], ["relax<float>", "main"], /\bpack\b/],
      [["--filter", "pack"], ["pack", "main"], /relax|"step/],
      [["--depth", "1"], ["main"], /relax|\bpack\b/]]) {
      await tab.open(SAMPLED, ...options);
      assert.deepEqual(await tab.labels("#functions"), shown);
      assert.doesNotMatch(await tab.text("#profile") + await tab.text("#report"), hidden);
    }
  },
};
