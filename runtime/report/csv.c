#include <string.h>

#include "base/sort.h"
#include "base/unicode.h"
#include "profile/figures.h"
#include "report/files.h"

enum { NANOSECOND_DECIMALS = 9 };

static bool looks_like_formula(const char *name) {
  const char *first = name + strspn(name, " \t\r\n");
  return (*name && strchr("\t\r", *name)) || (*first && strchr("=+-@", *first));
}

/* A semicolon is quoted too, since many spreadsheets take it for the separator. */
static void write_name(struct text *out, const char *name, const char *suffix) {
  bool is_quoted = strpbrk(name, "\",;\t\r\n");
  if (is_quoted) text_string(out, "\"");
  if (looks_like_formula(name)) text_string(out, "'");
  for (size_t size; *name; name += size ? size : 1) {
    uint32_t code_point;
    size = utf8_decode(name, &code_point);
    if (*name == '"') text_string(out, "\"");
    text_bytes(out, name, size);
    if (!size) text_format(out, "\\x%s", spell_hex_byte((unsigned char)*name).text);
  }
  text_string(out, suffix);
  if (is_quoted) text_string(out, "\"");
}

static void write_figures(struct text *out, uint64_t count, uint64_t total,
                          const struct distribution *values, unsigned decimals) {
  static const enum figure columns[] = {FIGURE_SUM, FIGURE_MEAN, FIGURE_MEDIAN, FIGURE_MIN,
                                        FIGURE_MAX, FIGURE_P95,  FIGURE_LAST,   FIGURE_STD};
  text_format(out, ",%lu", count);
  for (size_t i = 0; i < LENGTH_OF(columns); i++) {
    uint64_t value = columns[i] == FIGURE_SUM ? total : *statistic_in(values, columns[i]);
    text_format(out, ",%s",
                statistic_is_known(values, columns[i]) ? spell_decimal(value, decimals, "").text
                                                       : "");
  }
}

static bool has_estimates(const struct profile *profile) {
  for (size_t i = 0; i < profile->range_count; i++)
    if (range_has_row(&profile->ranges[i]) && profile->ranges[i].untimed_count) return true;
  return false;
}

static int by_label(uint32_t a, uint32_t b, const void *context) {
  const struct profile_range *ranges = context;
  return strcmp(ranges[a].label, ranges[b].label);
}

bool csv_write(struct text *out, const struct profile *profile, enum csv_table table,
               struct scratch *scratch) {
  uint32_t *order = scratch_allocate(scratch, profile->range_count, sizeof *order);
  if (!order) return false;
  for (uint32_t i = 0; i < profile->range_count; i++) order[i] = i;
  sort_indices(order, profile->range_count, by_label, profile->ranges);

  /* The mark has a last column of its own, so that figures stay numbers and keep their places. */
  bool has_marks = table == CSV_TIMING ? has_estimates(profile) : profile->gpu.is_interrupted;
  text_string(out, "name,count,total,mean,median,min,max,p95,last,std");
  text_string(out, !has_marks            ? "\r\n"
                   : table == CSV_TIMING ? ",estimated\r\n"
                                         : ",lower_bound\r\n");
  for (size_t i = 0; i < profile->range_count; i++) {
    const struct profile_range *range = &profile->ranges[order[i]];
    if (range->is_hidden) continue;
    if (range->count && table == CSV_TIMING) {
      write_name(out, range->label, "");
      write_figures(out, range->count, range->total_ns, &range->time, NANOSECOND_DECIMALS);
      text_string(out, !has_marks ? "\r\n" : range->untimed_count ? ",1\r\n" : ",0\r\n");
    }
    for (int kind = 0; range->count && table == CSV_MEMORY && kind < MEMORY_KIND_COUNT; kind++) {
      if (!profile->tracks_memory[kind]) continue;
      bool needs_suffix = kind == MEMORY_HOST && profile->tracks_memory[MEMORY_DEVICE];
      write_name(out, range->label, needs_suffix ? " (host)" : "");
      write_figures(out, range->count, range->peak[kind].sum, &range->peak[kind], 0);
      text_string(out, !has_marks ? "\r\n" : kind == MEMORY_DEVICE ? ",1\r\n" : ",0\r\n");
    }
  }
  text_flush(out);
  return true;
}
