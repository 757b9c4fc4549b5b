"""Asks prof-symbolize about truncated and corrupt copies of a file. Each must get a whole reply.

usage: damage.py FILE FOLDER COPIES
"""

import os
import random
import sys

from symbolize import ask, code_of

path, folder, copies = sys.argv[1], sys.argv[2], int(sys.argv[3])
with open(path, "rb") as original:
    whole = original.read()
addresses = [0, 2**64 - 1, *code_of(path)[::7]]
random.seed(1)
os.makedirs(folder, exist_ok=True)
for copy in range(copies):
    damaged = bytearray(whole if copy % 10 else whole[:len(whole) * copy // copies])
    for _ in range(random.choice([5, 50, 500]) if copy % 10 else 0):
        damaged[random.randrange(len(damaged))] = random.choice([0, 255, random.randrange(256)])
    with open(f"{folder}/damaged", "wb") as output:
        output.write(damaged)
    assert ask([(f"{folder}/damaged", "", addresses), (path, "", addresses)])[1][0] == "debug"
