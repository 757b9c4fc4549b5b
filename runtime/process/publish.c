#include "process/publish.h"

#include <errno.h>
#include <string.h>

#include "base/sanitizers.h"
#include "base/standard_error.h"
#include "base/strings.h"
#include "config/options.h"
#include "config/run.h"
#include "process/critical.h"
#include "process/cycle.h"
#include "process/host_lock.h"
#include "process/missing_reports.h"
#include "profile/one_label.h"
#include "record/control.h"
#include "record/observer.h"
#include "snapshot/cost.h"
#include "snapshot/snapshot.h"

static void warn_of_memory(void) {
  warn("out of memory for the report; raise the process's memory limit");
}

static bool take_without_cost(struct profile *profile, enum snapshot_detail detail,
                              struct scratch *scratch) {
  bool is_before_exec = profile->run.is_before_exec;
  profile->run = this_run;
  profile->run.is_before_exec = is_before_exec;
  profile->steps = cycle_steps();
  if (detail == SNAPSHOT_WITH_THREADS) profile->run.command = run_command(scratch);
  bool is_taken = snapshot_take(profile, detail, scratch);
  if (!is_taken) warn_of_memory();
  return is_taken;
}

static bool take(struct profile *profile, enum snapshot_detail detail, struct scratch *scratch) {
  critical_admit_fatal_signals();
  if (!take_without_cost(profile, detail, scratch)) return false;
  for (struct observer **each = observers; *each; each++) {
    if (!(*each)->complete || (*each)->complete(profile, scratch)) continue;
    warn_of_memory();
    profile->function_count = profile->frame_count = profile->line_count = 0;
  }
  cost_measure(profile, scratch);
  return true;
}

bool publish_take(struct profile *profile, struct scratch *scratch) {
  return take(profile, SNAPSHOT_WITH_THREADS, scratch);
}

/* A forked child, or a cycle that has hardly begun, leaves no empty files. */
static bool deserves_files(const struct profile *profile) {
  bool has_just_begun = cycle_is_one_of_many() && !profile->steps.count && cycle.first_step;
  return !profile_is_empty(profile) || !(this_run.is_forked || has_just_begun);
}

static bool save_outputs(const struct profile *profile, enum occasion occasion,
                         struct scratch *scratch) {
  bool is_saved = true;
  for (struct word names = options.output, name;
       deserves_files(profile) && word_next_item(&names, &name);)
    is_saved &= output_save(cycle_file_name(name), profile, occasion, scratch) == 0;
  return is_saved;
}

static void print(const struct profile *profile, struct scratch *scratch) {
  struct host_lock held = this_run.has_peers ? host_lock_take() : NO_HOST_LOCK;
  struct text out = {.deliver = standard_error_deliver, .screen = standard_error_screen()};
  if (!report_write(&out, profile, &options.report, scratch)) warn_of_memory();
  host_lock_release(held);
}

/* The files come first, since a reader of standard error may have stopped reading. */
static void publish_whole(struct profile *profile) {
  struct scratch scratch = {0};
  critical_admit_fatal_signals();
  NOTIFY(cycle_ended);
  bool is_taken =
      (options.report.parts || options.output.size) &&
      take(profile, options.output.size ? SNAPSHOT_WITH_THREADS : SNAPSHOT_MERGED, &scratch);
  if (is_taken) save_outputs(profile, OUTPUT_ONCE, &scratch);
  if (is_taken && options.report.parts) print(profile, &scratch);
  if (is_taken && profile->missing_processes && profile_is_empty(profile))
    warn(MISSING_PROCESSES_MESSAGE, profile->missing_processes); /* there is no table to note it */
  scratch_free(&scratch);
  NOTIFY(cycle_reported);
}

void publish_final(const char *signal_name) {
  cycle_lock();
  if (!atomic_exchange(&cycle.is_last, true) && cycle.is_kept && run_is_chosen())
    publish_whole(&(struct profile){.moment = signal_name ? PROFILE_AT_SIGNAL : PROFILE_AT_EXIT,
                                    .signal_name = signal_name,
                                    .missing_processes = missing_reports_count()});
  standard_error_write_held();
  missing_reports_sign_out();
  cycle_unlock();
}

bool publish_to_outputs(enum occasion occasion) {
  /* Until the schedule keeps something, an empty profile takes the place of an earlier run's. */
  bool is_early = !cycle.is_kept && !cycle.end_step && !cycle_is_one_of_many();
  if (!options.output.size || !(cycle.is_kept || is_early) || cycle.is_last) return true;
  struct profile profile = {.run = this_run};
  struct scratch scratch = {0};
  bool is_saved = (is_early || take(&profile, SNAPSHOT_WITH_THREADS, &scratch)) &&
                  save_outputs(&profile, occasion, &scratch);
  scratch_free(&scratch);
  return is_saved;
}

static struct file_name name_before_exec(struct word name) {
  struct file_name file = cycle_file_name(name);
  file.is_before_exec = true;
  return file;
}

void publish_before_exec(void) {
  struct profile profile = {.moment = PROFILE_AT_EXIT, .run.is_before_exec = true};
  struct scratch scratch = {0};
  critical_enter();
  cycle_lock();
  bool is_taken = cycle.is_kept && !cycle.is_last && run_is_chosen() &&
                  take(&profile, SNAPSHOT_WITH_THREADS, &scratch) && !profile_is_empty(&profile);
  for (struct word names = options.output, name; is_taken && word_next_item(&names, &name);)
    output_save(name_before_exec(name), &profile, OUTPUT_ONCE, &scratch);
  missing_reports_sign_out();
  cycle_unlock();
  scratch_free(&scratch);
  critical_leave();
}

void publish_undo_exec(void) {
  for (struct word names = options.output, name; word_next_item(&names, &name);)
    output_remove(name_before_exec(name));
}

void publish_cycle(void) {
  if (cycle.is_last || !run_is_chosen()) return;
  critical_admit_fatal_signals();
  NOTIFY(flush, true);
  if (options.schedule.accumulate)
    publish_to_outputs(OUTPUT_ONCE);
  else
    publish_whole(&(struct profile){.moment = PROFILE_AT_CYCLE_END});
}

bool publish_to_program(struct profile *profile, struct scratch *scratch) {
  NOTIFY(flush, false);
  critical_enter();
  bool is_taken = take_without_cost(profile, SNAPSHOT_MERGED, scratch);
  critical_leave();
  return is_taken;
}

/* Warns if not, unless profiling is simply off. A loop that repeats the mistake is told once. */
static bool has_label(const struct profile *profile, const char *label, const char *function) {
  enum { MOST_TYPOS = 2 };
  static _Atomic uint64_t last_mistake;
  const char *nearest = NULL;
  size_t least_distance = MOST_TYPOS + 1;
  for (size_t i = 0; i < profile->range_count; i++) {
    const struct profile_range *range = &profile->ranges[i];
    if (!range->count) continue;
    if (label_is_of(range->label, label)) return true;
    size_t distance = string_contains(range->label, label)
                          ? MOST_TYPOS
                          : word_distance((struct word){label, strlen(label)}, range->label);
    if (distance >= least_distance) continue;
    nearest = range->label;
    least_distance = distance;
  }
  uint64_t mistake = string_hash(label) ^ string_hash(function);
  if ((profile_is_empty(profile) && !control_is_recording()) ||
      atomic_exchange(&last_mistake, mistake) == mistake)
    return false;
  if (nearest)
    warn("%s: no range \"%s\" has been recorded; did you mean \"%s\"?", function, label, nearest);
  else
    warn("%s: no range \"%s\" has been recorded; NULL gives every label", function, label);
  return false;
}

int publish_to_file(const char *name, const char *label) {
  struct word word = {name, name ? strlen(name) : 0};
  if (!name || file_format_of(word) == FORMAT_UNKNOWN) {
    warn("%s(\"%s\") writes nothing; give a name that ends in " OUTPUT_ENDINGS,
         label ? "prof_save_label" : "prof_save", name ? name : "");
    return EINVAL;
  }
  if (!run_is_chosen()) return 0;
  struct file_name file = {.pattern = word, .step = cycle.step};
  struct profile profile = {0};
  struct scratch scratch = {0};
  NOTIFY(flush, true);
  critical_enter();
  int error = take(&profile, SNAPSHOT_WITH_THREADS, &scratch) ? 0 : ENOMEM;
  if (!error && label && !has_label(&profile, label, "prof_save_label")) error = ENOENT;
  if (!error && label) profile_keep_label(&profile, label);
  if (!error) error = output_save(file, &profile, OUTPUT_ONCE, &scratch);
  scratch_free(&scratch);
  critical_leave();
  return error;
}

struct stream {
  FILE *file;
  int error;
};

/* The stream may block for ever. Meanwhile signals and cancellation must act as in any other call
 * of fwrite. No lock is held by now, so a jump out of it loses only the scratch memory. */
static void deliver_to_stream(void *destination, const char *bytes, size_t size) {
  struct stream *stream = destination;
  sanitizers_mark_initialized(bytes, size);
  critical_leave();
  if (fwrite(bytes, 1, size, stream->file) != size) stream->error = errno;
  critical_enter();
}

void publish_to_stream(FILE *file, const char *label, size_t iterations) {
  struct report_style style = options.report;
  if (label) style.parts &= ~(1u << REPORT_TREE);
  if (!style.parts) style.parts = 1u << REPORT_TABLE;
  style.only_label = label;
  style.iterations = iterations;
  struct stream stream = {.file = file};
  struct profile profile = {0};
  struct scratch scratch = {0};
  NOTIFY(flush, true);
  critical_enter();
  struct text out = {.deliver = deliver_to_stream,
                     .destination = &stream,
                     .screen = screen_of(fileno_unlocked(file))};
  if (take(&profile, SNAPSHOT_MERGED, &scratch) &&
      (!label || has_label(&profile, label, "prof_print")) &&
      !report_write(&out, &profile, &style, &scratch))
    warn_of_memory();
  scratch_free(&scratch);
  critical_leave();
  if (stream.error) warn("prof_print could not write to its stream: %s", strerror(stream.error));
}
