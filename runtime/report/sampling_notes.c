/* The notes that say how far samples can be trusted. */
#include <string.h>

#include "report/parts.h"

enum { FEW_SAMPLES = 100, NOTABLE_DIVISOR = 20, LEAST_NOTABLE_NS = 20000000, MOST_LIBRARIES = 32 };

static void note_coverage(struct report *report) {
  const struct profile_sampling *sampling = &report->profile->sampling;
  if (sampling->samples)
    text_format(notes_begin(report),
                "~ marks an estimate from %lu samples of %s of processor time%s; other times and "
                "counts are exact\n",
                sampling->samples, spell_duration(sampling->sampled_ns).text,
                sampling->samples < FEW_SAMPLES ? ", which is few" : "");
  else
    text_format(notes_begin(report), "there are no samples, from %s of processor time\n",
                spell_duration(sampling->cpu_ns).text);
  uint64_t unsampled = sampling->cpu_ns - min_u64(sampling->sampled_ns, sampling->cpu_ns);
  if (sampling->samples &&
      unsampled > max_u64(sampling->cpu_ns / NOTABLE_DIVISOR, LEAST_NOTABLE_NS))
    text_format(notes_begin(report),
                "another %s of processor time, %s of it all, got no samples, as in threads or "
                "processes that were brief or could not be sampled\n",
                spell_duration(unsampled).text, spell_share(unsampled, sampling->cpu_ns).text);
  uint64_t each_ns = sampling->cpu_ns / max_u64(report->profile->rank_count, 1);
  if (each_ns < sampling->wall_ns / 2 && sampling->wall_ns > LEAST_NOTABLE_NS)
    text_format(notes_begin(report),
                "the run mostly waited, or had no core: it computed for %s of %s. Samples show "
                "only that part; to "
                "see the waits, mark ranges and set PROF_CPU=1\n",
                spell_duration(each_ns).text, spell_duration(sampling->wall_ns).text);
}

static void note_names(struct report *report) {
  struct library_time {
    const struct profile_function *first;
    uint64_t self_ns;
  } libraries[MOST_LIBRARIES] = {0}, *end = libraries + MOST_LIBRARIES, *library;
  const struct profile *profile = report->profile;
  for (size_t i = 0; i < profile->function_count; i++) {
    const struct profile_function *function = &profile->functions[i];
    if (!function->self_ns || !function->library || function->naming < NAMING_SYMBOLS) continue;
    for (library = libraries; library < end && library->first &&
                              strcmp(library->first->library, function->library) != 0;)
      library++;
    if (library < end)
      *library = (struct library_time){function, library->self_ns + function->self_ns};
  }
  for (library = libraries; library < end && library->first; library++)
    if (library->self_ns > profile->sampling.sampled_ns / NOTABLE_DIVISOR)
      text_format(notes_begin(report), "%s of the samples are in %s, %s\n",
                  spell_share(library->self_ns, profile->sampling.sampled_ns).text,
                  library->first->library,
                  library->first->naming == NAMING_MISSING
                      ? "whose file was gone or had changed, so it has offsets for names"
                      : "which has no debug information; -g, or its debug package, adds lines, "
                        "inlined functions and any missing names");
}

void sampling_write_notes(struct report *report) {
  if (report->shown_function_count < report->function_count)
    text_format(notes_begin(report),
                "functions that are not shown: %lu; PROF_LIMIT or --limit shows them\n",
                report->function_count - report->shown_function_count);
  if (!report->profile->sampling.rate || report->style->only_label) return;
  if (report->has_shared_rows)
    text_string(
        notes_begin(report),
        "^ marks a range whose exact figures are within another row's, under other callers\n");
  note_coverage(report);
  note_names(report);
}
