// Headless Chromium and Firefox, behind one interface. Neither needs a driver program.
const puppeteer = require("./npm/node_modules/puppeteer-core");

const BROWSERS = {
  chromium: {browser: "chrome", executablePath: "/usr/bin/chromium",
             args: ["--disable-gpu", "--disable-quic", "--disable-component-update",
                    ...process.getuid() === 0 ? ["--no-sandbox"] : []]},
  firefox: {browser: "firefox", executablePath: "/usr/bin/firefox-esr"},
};

/** With no time limits, since a busy machine is no fault. @param {"chromium" | "firefox"} name */
exports.startBrowser = name =>
  puppeteer.launch({...BROWSERS[name], timeout: 0, protocolTimeout: 30 * 60 * 1000});
