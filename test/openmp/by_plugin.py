"""With Clang and libomp, calls on workers are under the range that opened their region."""
# RUN: %in-new-folder %clang %plugin -O2 -fopenmp %S/Inputs/regions.c -o regions %link
# RUN: %python %S/Inputs/check_regions.py
