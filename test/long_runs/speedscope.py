"""speedscope reads our traces, also merged and cut short, and its totals are the table's."""
# REQUIRES: browser, speedscope
# RUN: %in-new-folder %clang %plugin -O1 %S/Inputs/timeline.c -o app %link -pthread
# RUN: /usr/bin/python3 %s %support/npm/node_modules/speedscope/dist/release/index.html

import base64
import collections
import json
import sys
from pathlib import Path

from browser import start_browser
from runs import rows, run
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

# speedscope leaves out the tracks of overlapping ranges.
OVERLAPPING = {"span", "first", "outlives"}
CATCH_EXPORT = """URL.createObjectURL = blob => {
  blob.text().then(text => { window.exported = text; });
  return "about:blank";
};
HTMLAnchorElement.prototype.click = () => {};"""


def as_speedscope_reads(browser, contents):
    page = Path(sys.argv[1]).as_uri()
    Path("load.js").write_text(
        f'speedscope.loadFileFromBase64("trace.json", "{base64.b64encode(contents).decode()}")')
    browser.get("about:blank")
    browser.get(f"{page}#localProfilePath={Path('load.js').resolve()}")
    wait = WebDriverWait(browser, 60)
    button = wait.until(lambda _: browser.find_element(By.XPATH, "//*[text()='Export']"))
    browser.execute_script(CATCH_EXPORT)
    button.click()
    return json.loads(wait.until(lambda _: browser.execute_script("return window.exported")))


def totals_ns(exported):
    totals = collections.Counter()
    for profile in exported["profiles"]:
        assert profile["unit"] == "microseconds"
        depth = collections.Counter()
        for event in profile["events"]:
            name, sign = exported["shared"]["frames"][event["frame"]]["name"], event["type"] == "O"
            depth[name] += 1 if sign else -1
            if depth[name] == sign:
                totals[name] += event["at"] * (-1000 if sign else 1000)
    return totals


def check(browser, trace, profile):
    exported = as_speedscope_reads(browser, Path(trace).read_bytes())
    totals, expected = totals_ns(exported), rows(profile)
    assert totals.keys() - {"step 0"} == expected.keys() - OVERLAPPING, totals
    for name in expected.keys() - OVERLAPPING:
        row = expected[name]
        print(f"{name!r}: {totals[name]:.0f} ns, and in the table {row['total_ns']}")
        assert abs(totals[name] - row["total_ns"]) <= 2 * row["count"] + row["total_ns"] / 500
    return " ".join(profile["name"] for profile in exported["profiles"])


run("./app", PROF_TRACE="trace.json", PROF_OUTPUT="run.json")
for rank in "01":
    run("./app", PROF_TRACE="trace.json", PROF_OUTPUT="run.json", PROF_RANKS="all", PMI_RANK=rank)
run("prof", "merge", "-o", "traces.json", "trace.r0.json", "trace.r1.json")
run("prof", "merge", "-o", "runs.json", "run.r0.json", "run.r1.json")

with start_browser() as chromium:
    assert 'a "helper"' in check(chromium, "trace.json", "run.json")
    assert "rank 1" in check(chromium, "traces.json", "runs.json")
    assert totals_ns(as_speedscope_reads(chromium, Path("trace.json").read_bytes()[:8192]))
