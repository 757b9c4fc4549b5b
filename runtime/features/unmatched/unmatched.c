/* Says at exit which patterns have matched nothing. No compiler can tell, since a pattern is meant
 * to miss most source files. So each file lists its patterns at the start, and they meet here. */
#include "base/standard_error.h"
#include "base/strings.h"
#include "config/options.h"
#include "config/run.h"
#include "profile/profile.h"
#include "record/control.h"
#include "record/observer.h"

struct pattern {
  struct pattern *next;
  bool has_matched;
  char text[]; /* such as "calls=MPI_*" */
};

/* Only constructors add to it, and the loader runs them one at a time. */
static struct pattern *_Atomic patterns;
static atomic_bool has_recorded;

static bool starts_with(const char *text, const char *start, size_t size) {
  while (size && *text == *start) text++, start++, size--;
  return !size;
}

static void add_pattern(const char *text, size_t size, bool has_matched) {
  struct pattern *pattern = patterns;
  while (pattern && !(starts_with(pattern->text, text, size) && !pattern->text[size]))
    pattern = pattern->next;
  if (!pattern) {
    if (!(pattern = memory_permanent(sizeof *pattern + size + 1))) return;
    string_copy(pattern->text, text, size);
    pattern->next = patterns;
    patterns = pattern;
  }
  pattern->has_matched |= has_matched;
}

static void recording_switched(void) {
  if (control_is_recording()) has_recorded = true;
}

static uint64_t event(uint32_t event, uint64_t value) {
  if (event != PROF_ABI_PATTERNS) return 0;
  recording_switched();
  for (const char *line = (const char *)(uintptr_t)value, *end; *line; line = end + (*end != 0)) {
    for (end = line + 1; *end && *end != '\n';) end++;
    add_pattern(line + 1, (size_t)(end - line - 1), *line == '+');
  }
  return 0;
}

static const char *likely_cause(const char *pattern) {
  if (starts_with(pattern, "calls=", sizeof "calls=" - 1))
    return "it must match the whole name of a function, not of a macro, that the compiled code "
           "calls directly";
  if (starts_with(pattern, "files=", sizeof "files=" - 1))
    return "it must match the path, or the last parts of it, of a file that defines functions and "
           "is no system header";
  return "it must match the whole label, as *::solve does, of a function that the compiled code "
         "defines; for one in a library, use calls=";
}

static bool complete(struct profile *profile, struct scratch *scratch) {
  (void)scratch;
  if (profile->moment != PROFILE_AT_EXIT || profile->run.is_before_exec || this_run.is_forked ||
      this_run.rank)
    return true;
  bool have_all_matched = true;
  for (const struct pattern *each = patterns; each && has_recorded; each = each->next) {
    if (!each->has_matched) warn("%s matched nothing; %s", each->text, likely_cause(each->text));
    have_all_matched &= each->has_matched;
  }
  bool has_excluded = false;
  for (struct exclusion *each = options.exclusions; each; each = each->next) {
    has_excluded |= each->has_matched;
    if (!each->has_matched && profile->range_count)
      warn("%s, in PROF_EXCLUDE, matched nothing%s; it must match a whole label, without its tag",
           each->pattern, this_run.has_peers ? " on rank 0" : "");
  }
  if (!profile_is_empty(profile) || labels_count() > 1) return true;
  if (has_excluded)
    warn("nothing was recorded, since PROF_EXCLUDE dropped every label");
  else if (patterns && has_recorded && have_all_matched)
    warn(
        "nothing was recorded, since the code that the patterns chose did not run, or is excluded");
  return true;
}

struct observer unmatched_observer = {
    .event = event, .recording_switched = recording_switched, .complete = complete};
