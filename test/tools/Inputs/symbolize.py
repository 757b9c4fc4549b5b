"""Asks prof-symbolize about the code of a file, and prints each distinct chain of frames.

usage: symbolize.py [--places | --names] [--id=BUILD_ID] [--like=FILE] FILE
"""

import argparse
import os
import subprocess


def ask(requests):
    """Takes (path, build id, addresses). Returns (status, [(file, line, frames)]) for each."""
    fields = [field for path, build_id, addresses in requests
              for field in (path, build_id, len(addresses), *addresses)]
    output = subprocess.run(["prof-symbolize"], input="".join(f"{f}\0" for f in fields).encode(),
                            stdout=subprocess.PIPE, check=True, timeout=60).stdout
    reply = iter(output.decode(errors="replace").split("\0"))

    def site():
        return next(reply), int(next(reply)), [
            (next(reply), next(reply), next(reply), int(next(reply)))
            for _ in range(int(next(reply)))]

    answers = [(next(reply), [site() for _ in addresses]) for _, _, addresses in requests]
    assert list(reply) == [""]
    return answers


def code_of(path):
    """Returns the address of every byte of the functions in the file."""
    rows = map(str.split, subprocess.check_output(["nm", "-S", path], text=True).splitlines())
    return sorted({int(row[0], 16) + offset for row in rows if len(row) == 4 and row[2] in "tTW"
                   for offset in range(int(row[1], 16))})


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("file")
    parser.add_argument("--id", default="")
    parser.add_argument("--like", help="the file to take the addresses from")
    parser.add_argument("--places", action="store_true")
    parser.add_argument("--names", action="store_true")
    options = parser.parse_args()
    (status, sites), = ask([(options.file, options.id, code_of(options.like or options.file))])
    rows = set()
    for file, line, frames in sites:
        if options.names:
            rows.update(frame[0] for frame in frames)
        elif options.places:
            rows.add(" > ".join(f"{name} [{symbol}] {os.path.basename(home)}:{start}"
                                for name, symbol, home, start in frames)
                     + f" at {os.path.basename(file)}:{line}")
        else:
            rows.add(" > ".join(frame[0] for frame in frames) or "unknown")
    print(status, *sorted(rows), sep="\n")


if __name__ == "__main__":
    main()
