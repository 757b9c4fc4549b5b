// prof-symbolize names addresses for the sampler. Its input and output are fields that each end in
// a zero byte, and numbers are decimal.
//
// Request, for each library: PATH BUILD_ID COUNT, and COUNT virtual addresses of that ELF file.
// Reply, for each library:   `debug`, `symbols` or `missing`.
//   Then for each address:   FILE LINE DEPTH, and DEPTH frames, the outermost first.
//   A frame:                 NAME SYMBOL FILE LINE.
// What is unknown is empty or 0.
#include "binary.h"
#include "defaults.h"
#include "functions.h"
#include "symbols.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Noreturn void reject_request(void) {
  fputs("prof-symbolize: the request is malformed or cut short\n", stderr);
  exit(1);
}

// Returns null at the end of the input.
static const char *read_field(void) {
  static char *field;
  static size_t capacity;
  ssize_t length = getdelim(&field, &capacity, '\0', stdin);
  if (length <= 0) return NULL;
  if (field[length - 1]) reject_request();
  return copy_of(field, length - 1);
}

static uint64_t read_number(void) {
  const char *field = read_field();
  if (!field || !*field || field[strspn(field, "0123456789")]) reject_request();
  errno = 0;
  uint64_t number = strtoull(field, NULL, 10);
  if (errno) reject_request();
  return number;
}

static void write_field(const char *text) { fwrite_unlocked(text, 1, strlen(text) + 1, stdout); }

static void write_place(struct place place) {
  bool is_known = place.file && place.line > 0;
  write_field(is_known ? place.file : "");
  printf("%d%c", is_known ? place.line : 0, '\0');
}

static void write_site(const struct site *site) {
  write_place(site->place);
  printf("%zu%c", site->depth, '\0');
  for (size_t i = 0; i < site->depth; i++) {
    const struct function *function = site->frames[i].function;
    write_field(function->name);
    write_field(function->symbol);
    write_place(function->place);
  }
}

static void look_up(const struct binary *binary, const struct query *query) {
  struct units units = {0};
  match_symbols(binary->own.elf, query);
  if (binary->debug.elf) match_symbols(binary->debug.elf, query);
  if (binary->dwarf) match_units(&units, binary->dwarf, query);
  name_frames(&units, query);
  forget_inline_namespaces();
}

static void answer_request(const char *path) {
  const char *build_id = read_field();
  if (!build_id) reject_request();
  uint64_t count = read_number(), *addresses = NULL;
  for (size_t i = 0; i < count; i++) {
    addresses = with_room(addresses, i, sizeof *addresses);
    addresses[i] = read_number();
  }
  struct query query = query_for(addresses, count);
  struct binary binary;
  bool is_open = open_binary(&binary, path, build_id);
  if (is_open) look_up(&binary, &query);
  write_field(!is_open ? "missing" : binary.dwarf ? "debug" : "symbols");
  for (size_t i = 0; i < count; i++) write_site(site_from(&query, addresses[i]));
  close_binary(&binary);
}

int main(int argc, char **argv) {
  if (argc > 1 || isatty(STDIN_FILENO)) {
    puts("prof-symbolize turns the addresses of a sampled profile into functions and lines.\n"
         "The profiler runs it when it writes a report; try `prof run --sample -- ./app`.");
    return argc == 2 && !strcmp(argv[1], "--help") ? 0 : 2;
  }
  static char buffer[1 << 16];
  setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
  for (const char *path; (path = read_field()); release_all()) {
    answer_request(path);
    // The parent may wait for this reply before it sends the next request.
    if (fflush(stdout)) return 1;
  }
  return 0;
}
