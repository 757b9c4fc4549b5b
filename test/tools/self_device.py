"""Rows can be sorted by the device time that a range caused itself."""
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s

from made_up import make_up, report, section, tree_rows
from runs import load, run

DEVICE_NS = {"step": 0, "step;forward": 1000, "step;forward;gemm": 4000, "step;loss": 3000,
             "step;loss;gemm": 500}
make_up("run.json", {path: {"self_ns": 100, "work": {"device_ns": time}}
                     for path, time in DEVICE_NS.items()})
run("prof", "merge", "-o", "saved.json", "run.json")
assert [row["self_device_ns"] for row in load("saved.json")["ranges"]] == [0, 1000, 4500, 3000]
for name in ("run.json", "saved.json"):
    rows = section(report("--sort", "selfdevice", "--unit", "ns", name), "Ranges")
    assert [(row.split()[0], row.split()[-1]) for row in rows] == [
        ("gemm", "4500ns"), ("loss", "3000ns"), ("forward", "1000ns"), ("step", "0ns")], rows
assert "SelfDevice" not in report("run.json")
assert [row.split()[0] for row in tree_rows("--sort", "selfdevice", "run.json")] == [
    "step", "loss", "gemm", "forward", "gemm"]
assert "not sorted by selfdevice, which was not measured" in report(
    "--sort", "selfdevice", make_up("host.json", {"a": 1, "b": 2}))
