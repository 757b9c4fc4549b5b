#include "config/exclusions.h"

#include "base/glob.h"
#include "base/memory.h"
#include "base/strings.h"

bool exclusions_parse(struct word list, void *first) {
  struct exclusion **link = first;
  const char *end = list.start + list.size;
  for (const char *start = list.start, *next; start < end; start = next + 1) {
    for (next = start; next < end && *next != ','; next++) next += *next == '\\' && next + 1 < end;
    while (start < next && *start == ' ') start++;
    if (start == next) continue;
    struct exclusion *added = memory_permanent(sizeof *added + (size_t)(next - start) + 1);
    if (!added) return false;
    added->pattern = string_copy((char *)(added + 1), start, (size_t)(next - start));
    *link = added;
    link = &added->next;
  }
  return true;
}

/* Equality comes first, so that a label with brackets or a star can be given as it is. */
bool exclusions_match(struct exclusion *first, const char *label) {
  bool is_excluded = false;
  for (struct exclusion *each = first; each; each = each->next) {
    if (!string_equals(each->pattern, label) && !glob_matches(each->pattern, label)) continue;
    if (!LOAD_RELAXED(each->has_matched)) STORE_RELAXED(each->has_matched, true);
    is_excluded = true;
  }
  return is_excluded;
}
