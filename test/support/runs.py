"""Runs profiled programs, and reads the files that they leave."""

import json
import os
import subprocess
from pathlib import Path


def run(*command, status=0, timeout=120, **variables):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True,
                            timeout=timeout, env={**os.environ, **variables})
    assert result.returncode == status, result
    return result


def load(path):
    return json.loads(Path(path).read_text())


def rows(path):
    return {row["label"]: row for row in load(path)["ranges"] if row["count"]}


def saved_counts(path):
    return {label: row["count"] for label, row in rows(path).items()}


def names_in(folder):
    return sorted(os.listdir(folder)) if os.path.isdir(folder) else []
