"""Prints the labels of the table on standard input, in order, with bars between them."""

import sys

import ranges

print(*ranges.table(sys.stdin.read()), sep="|")
