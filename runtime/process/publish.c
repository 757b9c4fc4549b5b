#include "process/publish.h"

#include <errno.h>
#include <string.h>

#include "base/system.h"
#include "gpu/activity.h"
#include "gpu/sync.h"
#include "process/options.h"
#include "process/standard_error.h"
#include "record/snapshot.h"

static int forked_pid;

void publish_begin_child(void) { forked_pid = system_process_id(); }

static void publish(struct text *out, struct profile profile, const struct report_style *style) {
  struct scratch scratch = {0};
  profile.forked_pid = forked_pid;
  profile.waits = sync_waits();
  if (!snapshot_take(&profile, &scratch) || !activity_describe(&profile, &scratch) ||
      !report_write(out, &profile, style, &scratch))
    warn("out of memory for the report; raise the process's memory limit");
  scratch_free(&scratch);
}

void publish_final(const char *signal_name) {
  struct profile profile = {.moment = signal_name ? PROFILE_AT_SIGNAL : PROFILE_AT_EXIT,
                            .signal_name = signal_name};
  if (options.report.parts)
    publish(&(struct text){.deliver = standard_error_deliver}, profile, &options.report);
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
  if (!style.parts || label) style.parts = 1u << REPORT_TABLE;
  style.only_label = label;
  style.iterations = iterations;
  activity_flush();
  struct stream stream = {.file = file};
  publish(&(struct text){.deliver = deliver_to_stream, .destination = &stream},
          (struct profile){.moment = PROFILE_WHILE_RUNNING}, &style);
  if (stream.error) warn("prof_print could not write to its stream: %s", strerror(stream.error));
}
