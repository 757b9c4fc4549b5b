// A libFuzzer target: whatever the reader accepts must go through every writer unharmed.
#include <stdio.h>
#include <stdlib.h>

#include "flame.h"
#include "reader.h"
#include "redact.h"
#include "report/files.h"
#include "view.h"

/* In place of the real one, which CMake makes. */
const char page_template[] = "@PROFILE@ @REPORT@";

static void discard(void *destination, const char *bytes, size_t size) {
  *(volatile char *)destination = bytes[size - 1];
}

static void write_everything(struct profile *profile) {
  char last;
  struct text out = {.deliver = discard, .destination = &last, .screen = {40, 4}};
  struct report_style style = {
      .parts = ~0u, .sort = FIGURE_P95, .limit = REPORT_ALL_ROWS, .iterations = 3};
  report_write(&out, profile, &style, &heap);
  json_write(&out, profile);
  csv_write(&out, profile, CSV_TIMING, &heap);
  csv_write(&out, profile, CSV_MEMORY, &heap);
  view_apply(&(struct view){.depth = 3}, profile);
  flame_write_folded(&out, profile, (struct flame_value){.column = FIGURE_TOTAL});
  flame_write_tree(
      &out, profile,
      (struct flame_value){.column = FIGURE_MEAN, .is_counter = profile->counter_count});
  redact(profile);
  html_write(&out, profile, NULL, &heap);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  char cause[READ_ERROR_SIZE];
  struct profile profile;
  FILE *file = fmemopen((void *)bytes, size, "rb");
  if (!file) return 0;
  if (profile_read(file, &profile, &heap, cause))
    write_everything(&profile);
  else if (!cause[0])
    abort();
  fclose(file);
  scratch_free(&heap);
  return 0;
}
