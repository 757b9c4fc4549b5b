#!/usr/bin/python3
"""Exports sampled.json and variants of it, and fails unless their pages show what they should."""

import json
import pathlib
import subprocess
import sys

from browser import start_browser
from check_page import Page, expect
from selenium.webdriver.common.keys import Keys

PROFILE = json.loads(pathlib.Path(__file__).with_name("sampled.json").read_text())
NO_RANGES = {"ranges": [], "tree": []}


def export(browser, profile, *options):
    saved, path = (pathlib.Path(sys.argv[1] + suffix) for suffix in (".json", ".html"))
    saved.write_text(json.dumps(profile))
    subprocess.run(["prof", "export", "--format", "html", "-o", path, *options, saved], check=True)
    return Page(browser, path)


def expect_equal(found, wanted):
    expect(found == wanted, f"the page has {found!r}, not {wanted!r}")


def cells(page, table):
    return page.evaluate(f"[...document.querySelectorAll('{table} tbody tr')].map("
                         "row => [...row.cells].map(cell => cell.textContent))")


def names(page):
    return [row[0] for row in cells(page, "#functions")]


def parts(page):
    return [part for part in ("notes", "flame-section", "range-legend", "functions", "ranges")
            if page.find(f"#{part}").is_displayed()]


def check_samples_with_ranges(browser):
    page = export(browser, PROFILE)
    expect_equal(page.find("#value").get_attribute("value"), "samples")
    expect_equal(parts(page), ["notes", "flame-section", "range-legend", "functions", "ranges"])
    expect_equal(cells(page, "#functions"), [
        ["relax<float>", "~150.0ms", "~75.0%", "~150.0ms", "150", "3,000", "~50.0us",
         "solver.c:10"],
        ["pack", "~50.0ms", "~25.0%", "~50.0ms", "50", "-", "-", '</script>"\\.so'],
        ["main", "~0", "~0.0%", "~200.0ms", "0", "1", "~200.0ms", "solver.c:40"]])
    expect_equal(cells(page, "#lines"), [["solver.c:14", "~120.0ms", "~80.0%", "120"],
                                         ["solver.c:12", "~30.0ms", "~20.0%", "30"]])
    for note in ("from 200 samples", "got no samples", "mostly waited",
                 '</script>"\\.so, which has no debug information'):
        expect(note in page.text("#notes"), f"no note says {note!r}")

    page.find("#flame").send_keys(Keys.DOWN, Keys.DOWN, Keys.ENTER)
    expect_equal(page.text("#frame"), "step · ~150.0ms (~75.0%) · 150 samples · self ~0"
                                      " · range: 3 calls, 900.0ms elapsed")
    expect_equal(page.text("#details dl"), "Total900.0msSelf900.0msCPU160.0ms")
    page.find("#value").send_keys("Time")
    expect_equal(page.text("#frame"), "all · 900.0ms")
    page.find("#value").send_keys(Keys.HOME)

    page.sort_by("Calls")
    expect_equal(names(page), ["relax<float>", "main", "pack"])
    page.find("#search").send_keys("PACK")
    expect_equal(names(page), ["pack"])
    expect_equal(page.text("#matches"), "1 function · 0 ranges · ~25.0% of the graph")
    page.expect_no_errors()


def check_samples_alone(browser):
    frames = [{"samples": each["samples"], "self_ns": each["self_ns"], "function": index,
               "parent": 0 if index else None} for index, each in enumerate(PROFILE["functions"])]
    page = export(browser, {**PROFILE, **NO_RANGES, "frames": frames})
    expect_equal(parts(page), ["notes", "flame-section", "functions"])
    expect_equal(page.text("#value"), "Samples")
    expect("Ranges" not in page.text("#summary"), "the summary counts ranges")


def check_many_counts_alone(browser):
    functions = [{"name": f"f{calls}", "calls": calls} for calls in range(1, 20001)]
    page = export(browser, {"format": "prof", "version": 1, **NO_RANGES, "functions": functions})
    expect_equal(parts(page), ["functions"])
    expect_equal(cells(page, "#functions")[0], ["f20000", "20,000"])
    expect_equal(len(names(page)), 25)
    page.find("#search").send_keys("f12345")
    expect_equal(names(page), ["f12345"])
    page.expect_no_errors()


def check_hidden_names(browser):
    for options, shown, hidden in [(["--filter", "relax*"], ["relax<float>"], ["pack"]),
                                   (["--filter", "pack"], ["pack"], ["relax", '"step"']),
                                   (["--depth", "1"], ["main"], ["relax", "pack"])]:
        page = export(browser, PROFILE, *options)
        expect(set(shown) <= set(names(page)), f"{options} leaves out some of {shown}")
        for name in hidden:
            expect(name not in page.text("#profile"), f"{options} leaves {name} in the page")


with start_browser() as chromium:
    for check in (check_samples_with_ranges, check_samples_alone, check_many_counts_alone,
                  check_hidden_names):
        check(chromium)
