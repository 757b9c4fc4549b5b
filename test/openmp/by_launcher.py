"""With gcc and libgomp, calls on workers are under the range that opened their region."""
# REQUIRES: newest
# RUN: %in-new-folder profrewrite gcc -O2 -fopenmp %S/Inputs/regions.c -o regions %libgomp
# RUN: not grep -a libomp regions && %python %S/Inputs/check_regions.py
