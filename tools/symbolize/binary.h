// Opens a library and its separate debug file. This avoids libdwfl, which may ask debuginfod.
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>

struct elf_file {
  int descriptor;
  Elf *elf; // Null if the file is not open.
};

struct binary {
  struct elf_file own, debug;
  Dwarf *dwarf; // Null if neither file has any.
};

// Fails if the file cannot be read, or if it lacks a build id that is given.
bool open_binary(struct binary *binary, const char *path, const char *build_id);
void close_binary(struct binary *binary);
