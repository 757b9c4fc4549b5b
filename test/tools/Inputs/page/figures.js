// The page tells all that the text report tells, and nothing false.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const {pathToFileURL} = require("node:url");

const made = require("./profiles.js");
const {prof} = require("./tab.js");

/** @typedef {import("./tab.js").Tab} Tab */

/** @param {Tab} tab @param {...string} options Those that it was exported with. */
async function expectNotesOfText(tab, ...options) {
  const notes = prof("report", "--report", "table,stats", ...options, tab.saved)
    .split("\nNote: ").slice(1);
  assert.ok(notes.length);
  assert.equal((await tab.page.$$("#notes li")).length, notes.length);
  const shown = await tab.text("#notes");
  for (const line of notes.flatMap(note => note.trim().split(/\n */)))
    assert.ok(shown.includes(line), `${line} is not in ${shown}`);
}

/** @param {Record<string, string>} row @param {Record<string, string>} cells */
const expectCells = (row, cells) => assert.deepEqual(row, {...row, ...cells});

/** @type {Record<string, (tab: Tab) => Promise<void>>} */
module.exports = {
  async "the page that a program writes keeps odd labels as text"(tab) {
    await tab.go(pathToFileURL("direct/profile.html").href);
    const {ranges} = JSON.parse(fs.readFileSync("direct/profile.json", "utf8"));
    assert.deepEqual((await tab.labels("#ranges")).sort(), ranges.map(each => each.label).sort());
    await tab.clickRow("</script><img src=x onerror=fail()>");
    await tab.page.reload();
    assert.equal(await tab.text("#details h2"), "</script><img src=x onerror=fail()>");
    assert.deepEqual(await tab.labels("#callers"), ["outer"]);
  },

  async "a saved profile of version 1 has every figure and note"(tab) {
    await tab.open(path.join(__dirname, "../../../profiles/version-1.json"));
    await expectNotesOfText(tab);
    expectCells(await tab.row("#ranges", "allocates"), {HostAlloc: "6KiB", HostPeak: "3KiB"});
    await tab.choose("#ranges select", "Peak host memory");
    expectCells(await tab.row("#ranges", "allocates"), {Min: "1KiB", Mean: "2KiB"});
    await tab.clickRow("fib");
    const bars = await tab.page.$$eval("#details .histogram", ([chart]) =>
      [...chart.querySelectorAll("title")].map(bar => parseInt(bar.textContent.split(": ")[1])));
    assert.equal(bars.reduce((sum, calls) => sum + calls), 182);
  },

  async "overhead and estimates are marked"(tab) {
    await tab.open(made.adaptive());
    await expectNotesOfText(tab);
    assert.match(await tab.text("#notes"), /^profiling itself took/);
    expectCells(await tab.row("#ranges", "read_json"), {
      Label: "read_json(mostly overhead)", Count: "842,182", Total: "~400.0ms", Self: "~300.0ms"});
    expectCells(await tab.row("#ranges", "serve"), {Total: "700.0ms", Self: "~100.0ms"});
    await tab.clickFrame("read_json");
    assert.match(await tab.text("#frame"), /~400.0ms \(~.*self ~300.0ms.*mostly overhead/);
    assert.deepEqual(await tab.rows("#callers"), [["serve", "842,182", "~400.0ms", "~100.0%"]]);
    assert.deepEqual(await tab.rows("#callees"), [["skip", "7", "~100.0ms", "~25.0%"]]);
  },

  async "many ranks have their imbalance, and the missing ones are named"(tab) {
    const files = made.times(510, index => {
      const rank = index < 7 ? index : index + 2;
      fs.writeFileSync(`rank-${rank}.json`, JSON.stringify(made.oneRank(rank)));
      return `rank-${rank}.json`;
    });
    prof("merge", "-o", "merged.json", ...files);
    await tab.open("merged.json");
    assert.match(await tab.text("#summary"), /Ranks510 of 512/);
    assert.match(await tab.text("#notes"), /missing 2 of 512 ranks: 7-8/);
    expectCells(await tab.row("#total-on-each-rank", "compute"),
                {Mean: "11.0ms", Max: "520.0ms", Imbalance: "4627.3%", Slowest: "300"});
    assert.match(await tab.text("#details"), /Imbalance4627.3%/);
    assert.deepEqual((await tab.rows("#on-ranks"))[0], ["300", "1", "520.0ms"]);
    assert.equal(await tab.text("#ranks output"), "1–25 of 510");
    await tab.choose("#ranks select", "Rank 511");
    assert.deepEqual(await tab.rows("#ranks"), [["compute", "1", ...Array(4).fill("10.0ms")]]);
  },

  async "threads have tables"(tab) {
    await tab.open(made.threaded());
    assert.deepEqual((await tab.rows("#threads")).map(row => [row[1], row[3]]),
                     [["12 (worker-12)", "30.0ms"], ["11 (worker-11)", "10.0ms"]]);
    await tab.choose("#threads select", "Thread 11 (worker-11)");
    assert.deepEqual(await tab.rows("#threads"), [["work", "1", ...Array(4).fill("10.0ms")]]);
  },

  async "many kernels are listed, and lower bounds and unknowns are marked"(tab) {
    await tab.open(made.gpu());
    await expectNotesOfText(tab);
    expectCells(await tab.row("#ranges", "step"),
                {Kernels: "3,000+", Device: "80.0ms+", SelfDevice: "80.0ms+", Copied: "-"});
    expectCells(await tab.row("#ranges", "request"), {Total: "5.0ms", Self: "-", Kernels: "-"});
    await tab.choose("#value", "Device");
    assert.equal(await tab.text("#frame span"), "80.0ms+");
    expectCells(await tab.row("#gpu-time", "step"), {Launch: "9.0ms", Idle: "~20.0ms"});
    await tab.choose("#value", "Idle");
    assert.equal(await tab.text("#frame span"), "~20.0ms");

    assert.equal(await tab.text("#kernels output"), "1–25 of 2,000");
    await tab.page.click("#kernels .next");
    const [[name, launches, device]] = await tab.rows("#kernels");
    assert.match(name, /Kernel.*1974/);
    assert.deepEqual([launches, device], ["1+", "1.975ms+"]);
    await tab.search("128, 77>");
    await tab.page.click("#kernels .name");
    assert.equal(await tab.text("#details h2"), made.gpu().gpu.kernels[77].name);

    await tab.choose("#value", "Kernels and copies");
    await tab.search("copy to host");
    assert.match(await tab.text("#matches"), /2\.5% of the graph/);
  },

  async "a counter has its rate, and what was counted outside ranges"(tab) {
    await tab.open(made.counted());
    expectCells(await tab.row("[aria-label='Counter flops']", "matmul"), {"GFLOP/s": "4"});
    expectCells(await tab.row("[aria-label='Counter items']", "(no range)"), {Total: "1,000"});
    await tab.choose("#value", "items");
    assert.equal(await tab.text("#frame span"), "1,010");
    await tab.open(made.counted(), "--value", "items");
    assert.equal(await tab.text("#frame span"), "1,010");
    assert.deepEqual((await tab.frames()).map(frame => frame.name), ["all", "(no range)", "matmul"]);
  },

  async "a cut view has true figures, and says that it was cut"(tab) {
    await tab.open(made.server(), "--filter", "serve");
    assert.match(await tab.text("#notes"), /cut to what matches serve/);
    expectCells(await tab.row("#ranges", "read_json"), {Count: "842,182", Total: "400.0ms"});
    assert.equal(await tab.row("#ranges", "alloc"), undefined);
    await tab.clickFrame("read_json");
    assert.match(await tab.text("#frame"), /842,182 calls/);
    assert.match(await tab.text("#details dl"), /Count842,182Total400.0ms/);

    await tab.open(made.server(), "--depth", "2");
    await expectNotesOfText(tab, "--depth", "2");
    expectCells(await tab.row("#ranges", "serve"), {Count: "5", Total: "700.0ms", Self: "100.0ms"});
    await tab.clickFrame("serve");
    assert.match(await tab.text("#frame"), /700.0ms.*self 100.0ms/);
    assert.deepEqual(await tab.rows("#callees"), [["(not shown)", "-", "600.0ms", "85.7%"]]);

    // One of 13 callers is left, and its share is still of the whole.
    await tab.open(made.server(), "--filter", "task12");
    await tab.clickRow("alloc");
    assert.deepEqual(await tab.rows("#callers"), [["task12", "13", "13.0ms", "14.3%"]]);
  },

  async "a cut view has the marks of the whole run"(tab) {
    await tab.open(made.mixedCosts(), "--filter", "cheap");
    expectCells(await tab.row("#ranges", "copy"), {Label: "copy", Self: "~501.0ms"});
    await tab.clickFrame("(not shown)");
    assert.match(await tab.text("#frame span"), /^510.0ms/);

    await tab.open(made.mixedCosts(), "--depth", "3");
    expectCells(await tab.row("#ranges", "copy"), {Total: "511.0ms", Self: "~501.0ms"});
    await tab.clickFrame("(not shown)");
    assert.match(await tab.text("#frame span"), /^~10.0ms/);
  },

  async "callers and callees are listed"(tab) {
    await tab.open(made.server());
    await tab.clickRow("alloc");
    const callers = await tab.rows("#callers");
    assert.equal(callers.length, 13);
    assert.deepEqual(callers[0], ["task12", "13", "13.0ms", "14.3%"]);
    await tab.clickRow("task3", "#callers");
    assert.deepEqual(await tab.rows("#callees"), [["alloc", "4", "4.0ms", "28.6%"]]);
  },

  async "under recursion, callers and callees are those of the text report"(tab) {
    await tab.open(made.parser());
    for (const label of ["sum", "group", "call", "number"]) {
      await tab.clickRow(label);
      const lists = prof("report", "--callers", label, tab.saved).split("\n\n");
      for (const [index, id] of ["#callers", "#callees"].entries()) {
        const rows = [...lists[index].matchAll(/^ +(\d+) +(\S+) +(\S+) +(\w+)(.*recursive)?/gm)];
        assert.deepEqual(await tab.rows(id), rows.map(([, calls, time, share, name, isRecursive]) =>
          [isRecursive ? `${name}↻` : name, calls, time, share]), `${id} of ${label}`);
      }
    }
    assert.equal((await tab.rows("#callers")).length, 2);
    assert.doesNotMatch(await tab.text("#details"), /OpenMP/);
  },

  async "OpenMP workers have their balance, and their time is told from the elapsed"(tab) {
    await tab.open(made.parallel());
    expectCells(await tab.row("#total-on-each-openmp-thread", "row"),
                {Threads: "4", Max: "40.0ms", Imbalance: "60.0%", Under: "solve"});
    await tab.clickFrame("solve");
    assert.match(await tab.text("#frame span"), /^102.0ms .* with workers · total 42.0ms/);
    assert.deepEqual(await tab.rows("#callees"), [["row", "8", "100.0ms", "98.0%"]]);
    assert.match(await tab.text("#details"), /summed over OpenMP threads/);
  },

  async "long names can be told apart"(tab) {
    await tab.open(made.templates());
    for (const width of [1280, 390]) {
      await tab.resize(width, 1000);
      await tab.settle();
      const names = await tab.labels("#ranges");
      assert.equal(new Set(names).size, 21, names.join("\n"));
      for (const name of names) assert.match(name, /write_padd|lambda/);
      assert.ok(await tab.page.$$eval("#ranges .name", names => names.every(
        name => name.scrollHeight <= name.clientHeight + 1 && name.scrollWidth <= name.clientWidth)));
    }
  },

  async "an empty profile says so"(tab) {
    await tab.open({format: "prof", version: 1, ranges: [], tree: []});
    assert.equal(await tab.text("#ranges output"), "Nothing was recorded");
  },
};
