"""A long table ends in a summary, and a terminal gets labels that fit and can be told apart."""
# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: %clang %S/Inputs/many_labels.c -o app %link && %python %s

import random
import re

from made_up import make_up, report, section
from runs import run
from terminal import on_terminal

SUMMARY = "Most Self time"


def flat(labels):
    return make_up("run.json", {label: 1000 * (1 + index) for index, label in enumerate(labels)})


def shown_labels(text):
    return [row.rsplit(None, 5)[0] for row in section(text, "Ranges")]


# The table stays whole, and a search for a label's row finds one.
text = report(flat(f"f{number}" for number in range(100)))
assert len(section(text, "Ranges")) == 100 and len(re.findall(r"^f99 ", text, re.MULTILINE)) == 1
assert [row.split()[-1] for row in section(text, SUMMARY)] == [f"f{n}" for n in range(99, 89, -1)]
assert section(text, SUMMARY)[0].split() == ["100.0us", "2.0%", "1", "f99"]
assert text.endswith("f90\n")
assert SUMMARY not in report("--limit", "40", "run.json")
assert SUMMARY in on_terminal("prof", "report", "--limit", "40", "run.json", lines=24)
assert SUMMARY not in on_terminal("prof", "report", "run.json", lines=120)

ALIKE = "some::name::space::detail::"
ARGUMENTS = "std::basic_string<char, std::char_traits<char>>, std::allocator<char>"
for pattern in (ALIKE + "write<" + ARGUMENTS + ", {}>", ALIKE + "write<{}, " + ARGUMENTS + ">",
                ALIKE + "box<" + ARGUMENTS + ", {}, " + ARGUMENTS + ">::write",
                "{}::" + ALIKE + "write<" + ARGUMENTS + ">",
                "a_very_long_name_in_plain_c_that_has_{}_in_the_middle_of_it_and_then_write"):
    words = ["float", "double", "計算"]
    labels = [pattern.format(word) for word in words]
    assert shown_labels(report(flat(labels))) == labels
    assert shown_labels(on_terminal("prof", "report", "run.json", columns=250)) == labels
    text = on_terminal("prof", "report", "run.json")
    assert max(map(len, text.splitlines())) <= 80, text
    for word, label in zip(words, shown_labels(text)):
        assert word in label and "…" in label and ("::" not in pattern or "write" in label), text

# However alike they are, no two come out the same, and each is its own label with gaps.
generator = random.Random(1)
PARTS = ["std::", "vector<", ">", ", ", "int", "_", "(", ")", "x" * 30, "-" * 40, "é" * 20, "…"]
labels = {"f" + "".join(generator.choices(PARTS, k=generator.randrange(20))) + "g"
          for _ in range(500)}
labels = sorted(labels | {"y" * size for size in range(100, 140)})
shown = shown_labels(on_terminal("prof", "report", flat(labels)))
assert len(set(shown)) == len(labels)
for short, whole in zip(shown, labels):
    assert re.fullmatch(".*".join(map(re.escape, short.split("…"))), whole), (short, whole)

# The program's own reports do the same, and its files are for no screen.
text = on_terminal("./app", PROF_OUTPUT="run.txt")
assert text.count(SUMMARY) == 2 and max(map(len, text.splitlines())) <= 80, text
assert run("cat", "run.txt").stdout.count("::member_") == 30
