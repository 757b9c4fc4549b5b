#include "process/publish.h"

#include <errno.h>
#include <string.h>

#include "gpu/activity.h"
#include "gpu/sync.h"
#include "process/file_names.h"
#include "process/options.h"
#include "process/output.h"
#include "process/run.h"
#include "process/standard_error.h"
#include "record/snapshot.h"

static void warn_of_memory(void) {
  warn("out of memory for the report; raise the process's memory limit");
}

static bool take(struct profile *profile, enum snapshot_detail detail, struct scratch *scratch) {
  profile->run = this_run;
  if (detail == SNAPSHOT_WITH_THREADS) profile->run.command = run_command(scratch);
  profile->waits = sync_waits();
  bool is_taken = snapshot_take(profile, detail, scratch) && activity_describe(profile, scratch);
  if (!is_taken) warn_of_memory();
  return is_taken;
}

/* The files come first, since a reader of standard error may have stopped reading. */
void publish_final(const char *signal_name) {
  struct profile profile = {.moment = signal_name ? PROFILE_AT_SIGNAL : PROFILE_AT_EXIT,
                            .signal_name = signal_name};
  struct scratch scratch = {0};
  struct word names = options.output, name;
  if ((options.report.parts || names.size) &&
      take(&profile, names.size ? SNAPSHOT_WITH_THREADS : SNAPSHOT_MERGED, &scratch)) {
    bool is_idle_child = this_run.is_forked && !profile.range_count;
    while (!is_idle_child && word_next_item(&names, &name)) output_save(name, &profile, &scratch);
    if (!report_write(&(struct text){.deliver = standard_error_deliver}, &profile, &options.report,
                      &scratch))
      warn_of_memory();
  }
  scratch_free(&scratch);
}

bool publish_to_program(struct profile *profile, struct scratch *scratch) {
  activity_flush();
  return take(profile, SNAPSHOT_MERGED, scratch);
}

int publish_to_file(const char *name) {
  struct word word = {name, name ? strlen(name) : 0};
  if (!name || file_format_of(word) == FORMAT_UNKNOWN) {
    warn("prof_save(\"%s\") writes nothing; give a name that ends in .txt, .json or .csv",
         name ? name : "");
    return EINVAL;
  }
  struct profile profile = {0};
  struct scratch scratch = {0};
  activity_flush();
  int error = take(&profile, SNAPSHOT_WITH_THREADS, &scratch)
                  ? output_save(word, &profile, &scratch)
                  : ENOMEM;
  scratch_free(&scratch);
  return error;
}

struct stream {
  FILE *file;
  int error;
};

static void deliver_to_stream(void *destination, const char *bytes, size_t size) {
  struct stream *stream = destination;
  if (fwrite(bytes, 1, size, stream->file) != size) stream->error = errno;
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
  if (publish_to_program(&profile, &scratch) &&
      !report_write(&(struct text){.deliver = deliver_to_stream, .destination = &stream}, &profile,
                    &style, &scratch))
    warn_of_memory();
  scratch_free(&scratch);
  if (stream.error) warn("prof_print could not write to its stream: %s", strerror(stream.error));
}
