#!/usr/bin/python3
"""Uses an exported page in headless Chromium, and fails unless each of its parts works.

The profile needs a nested tree. Debian's packages: chromium, chromium-driver, python3-selenium.
"""

import argparse
import json
import pathlib
import sys

from browser import start_browser
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

# Bounds the time that a huge profile takes.
MOST_PAGES = 100


def expect(condition, problem):
    if not condition:
        sys.exit(f"check_page: {problem}")


class Page:
    def __init__(self, browser, path):
        self.browser = browser
        browser.get(path.resolve().as_uri())
        self.expect_no_errors()
        self.profile = json.loads(self.text("#profile"))
        self.ranges = self.profile["ranges"]

    def evaluate(self, expression):
        # As JSON, since the driver would change some characters of a label.
        return json.loads(self.browser.execute_script(f"return JSON.stringify({expression})"))

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.evaluate(f"document.querySelector('{selector}').textContent")

    def picture(self):
        return self.evaluate("flame.canvas.toDataURL()")

    def rows(self):
        """The range and the label of each row in view."""
        return self.evaluate("[...document.querySelectorAll('#ranges tbody tr')].map("
                             "row => [Number(row.dataset.item), row.cells[0].textContent])")

    def each_table_page(self):
        for _ in range(MOST_PAGES):
            yield self.rows()
            if not self.find("#ranges .next").is_enabled():
                return
            self.find("#ranges .next").click()

    def sort_by(self, title):
        self.browser.find_element(By.XPATH, f"//th/button[.='{title}']").click()

    def expect_no_errors(self):
        errors = [entry["message"] for entry in self.browser.get_log("browser")
                  if entry["level"] == "SEVERE"]
        expect(not errors, f"script errors: {errors}")


def check_zoom(page):
    width, height = page.evaluate("[flame.canvas.clientWidth, flame.canvas.clientHeight]")
    boxes = [box for box in page.evaluate("flame.boxes") if box["frame"] > 0]
    expect(boxes, "the flame graph has no frames")
    narrower = [box for box in boxes if 4 <= box["width"] < width]
    target = max(narrower or boxes, key=lambda box: box["width"])
    before = page.picture()
    ActionChains(page.browser).move_to_element_with_offset(
        page.find("#flame"), target["x"] + target["width"] // 2 - width // 2,
        target["y"] + 10 - height // 2).click().perform()

    boxes = page.evaluate("flame.boxes")
    y = next((box["y"] for box in boxes if box["frame"] == target["frame"]), None)
    row = [(box["frame"], box["width"]) for box in boxes if box["y"] == y]
    expect(row == [(target["frame"], width)], f"the clicked frame does not fill its row: {row}")
    expect(not narrower or page.picture() != before, "zooming did not redraw the graph")
    label = page.ranges[page.profile["tree"][target["frame"] - 1]["range"]]["label"]
    expect(page.text("#details h2") == label, "the click did not select the frame's range")

    page.find("#reset-zoom").click()
    expect(target in page.evaluate("flame.boxes"), "the zoom was not reset")
    page.find("#flame").send_keys(Keys.DOWN, Keys.ENTER)
    expect(page.find("#reset-zoom").is_enabled(), "the keys did not zoom")
    page.find("#flame").send_keys(Keys.ESCAPE)
    expect(not page.find("#reset-zoom").is_enabled(), "Escape did not reset the zoom")


def check_search(page):
    labels = [each["label"].lower() for each in page.ranges]
    typeable = [label for label in labels if label and label.isascii() and label.isprintable()]
    wanted = typeable[-1][:30] if typeable else "a"
    matches = {index for index, label in enumerate(labels) if wanted in label}
    box = page.find("#search")
    box.click()
    before = page.picture()
    box.send_keys(wanted.upper())
    expect(page.text("#matches").startswith(f"{len(matches):,} range"),
           f"{len(matches)} labels hold {wanted!r}, but the page says {page.text('#matches')!r}")
    listed = {index for index, _ in page.rows()}
    expect(listed <= matches and bool(listed) == bool(matches), "search did not filter the table")
    expect(page.picture() != before, "search did not mark the graph")
    box.send_keys(Keys.CONTROL, "a")
    box.send_keys(Keys.BACKSPACE)
    expect(page.picture() == before, "the marks outlived the search")


def check_sorting(page):
    # Labels compare as JavaScript's strings do, by UTF-16 code units.
    keys = {"Label": lambda each: each["label"].encode("utf-16-be"),
            "Count": lambda each: each["count"]}
    for title, descends in [("Count", True), ("Count", False), ("Label", False), ("Label", True)]:
        page.sort_by(title)
        shown = [keys[title](page.ranges[index]) for index, _ in page.rows()]
        wanted = sorted(map(keys[title], page.ranges), reverse=descends)
        expect(shown and shown == wanted[:len(shown)], f"the table is not sorted by {title}")


def check_labels(page):
    seen = set()
    for rows in page.each_table_page():
        for index, label in rows:
            wanted = page.ranges[index]["label"]
            expect(label == wanted, f"the table shows {wanted!r} as {label!r}")
            seen.add(index)
    expect(len(seen) == len(page.ranges) or page.find("#ranges .next").is_enabled(),
           f"the table has {len(seen)} of {len(page.ranges)} ranges")


def check_histogram(page):
    if not any(each.get("histogram") for each in page.ranges):
        return
    page.sort_by("Count")
    index = next(index for rows in page.each_table_page() for index, _ in rows
                 if page.ranges[index].get("histogram"))
    page.find(f"#ranges tr[data-item='{index}']").click()
    expect(page.text("#details h2") == page.ranges[index]["label"], "the row was not selected")
    bars = page.find("#details .histogram").find_elements(By.TAG_NAME, "rect")
    expect(bars and all(bar.is_displayed() for bar in bars), "the histogram has no bars")
    drawn = sum(int(bar.get_attribute("textContent").split()[-2].replace(",", "")) for bar in bars)
    calls = sum(calls for _, calls in page.ranges[index]["histogram"])
    expect(drawn == calls, f"the histogram shows {drawn} of {calls} calls")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=pathlib.Path)
    parser.add_argument("screenshot", nargs="?", help="a PNG file for the page as it opens")
    arguments = parser.parse_args()
    with start_browser() as browser:
        page = Page(browser, arguments.page)
        if arguments.screenshot:
            expect(browser.save_screenshot(arguments.screenshot), "cannot save the screenshot")
        for check in check_zoom, check_search, check_sorting, check_labels, check_histogram:
            check(page)
            page.expect_no_errors()
    print("the page works")


if __name__ == "__main__":
    main()
