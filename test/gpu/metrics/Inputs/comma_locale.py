"""Writes a glibc LC_NUMERIC file with a decimal comma, so that no locale need be installed."""

import locale
import struct
import sys

MAGIC = 0x20031115 ^ locale.LC_NUMERIC
OFFSETS = (32, 36, 40, 44, 48, 52)
sys.stdout.buffer.write(struct.pack("=8I4s4s4s2I8s", MAGIC, len(OFFSETS), *OFFSETS,
                                    b",", b".", b"\3\3", ord(","), ord("."), b"UTF-8"))
