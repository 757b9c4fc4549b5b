"""Redirecting a library's calls disturbs neither another tool that does so, nor a fork."""
# REQUIRES: newest
# RUN: %in-new-folder gcc -fopenmp -shared -fPIC -Wl,-z,now,-z,relro %S/Inputs/library.c \
# RUN:   -o library.so %libgomp
# RUN: %clang %plugin -D_GNU_SOURCE %S/Inputs/unharmed.c -o app && ./app tool && ./app fork
