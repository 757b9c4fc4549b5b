// usage: run.js BROWSER [PATTERN]
// Runs the checks, or those whose names match, in one tab. The current folder must hold direct/,
// as page.test makes it.
const assert = require("node:assert/strict");

const {startBrowser} = require("../../../support/browsers.js");
const {Tab} = require("./tab.js");

const CHECKS = {...require("./figures.js"), ...require("./samples.js"), ...require("./controls.js")};

async function main() {
  const [, , browserName, pattern = ""] = process.argv;
  const browser = await startBrowser(browserName);
  try {
    const tab = new Tab(await browser.newPage());
    for (const [name, check] of Object.entries(CHECKS).filter(([name]) => name.match(pattern))) {
      try {
        await tab.resize(1280, 1000);
        await check(tab);
        assert.deepEqual(tab.errors.splice(0), []);
      } catch (error) {
        console.error(`${browserName}: ${name}:`, error);
        process.exitCode = 1;
      }
    }
  } finally {
    await browser.close();
  }
}

main();
