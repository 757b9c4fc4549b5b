#include "features/trace/chrome.h"

#include <errno.h>
#include <string.h>
#include <time.h>

#include "base/clock.h"
#include "config/run.h"
#include "features/trace/device_details.h"
#include "features/trace/json_list.h"
#include "record/recorder.h"
#include "report/files.h"
#include "report/spelling.h"
#include "support/thread_names.h"

enum { NAMED_TRACK_BITS = 12, ROOM_FOR_NAMES = MAX_TRACE_BYTES / 500, MICROSECOND_DECIMALS = 3 };

static struct trace_so_far {
  bool has_header;
  struct clock_rate rate; /* one for the whole file, so that ranges nest exactly */
  uint64_t last_id;
  uint32_t named_tracks[1 << NAMED_TRACK_BITS]; /* a cache: naming one twice does no harm */
} trace LARGE_DATA;

/* Leaves the name open, for the caller to write. */
static struct text *begin_event(const char *phase, uint32_t track) {
  struct text *out = json_list_begin_item();
  text_format(out, "{\"ph\":\"%s\",\"pid\":%lu,\"tid\":%lu,\"name\":", phase, this_run.pid,
              (unsigned long)track);
  return out;
}

static void end_event(struct text *out) {
  text_string(out, "}");
  json_list_end_item();
}

static void write_time(struct text *out, const char *key, uint64_t nanoseconds) {
  text_string(out, key);
  text_string(out, spell_decimal(nanoseconds, MICROSECOND_DECIMALS, "").text);
}

static void write_name(const char *kind, uint32_t track, const char *name) {
  struct text *out = begin_event("M", track);
  text_format(out, "\"%s_name\",\"args\":{\"name\":", kind);
  json_write_string(out, name);
  text_string(out, "}");
  end_event(out);
}

static void write_header(void) {
  trace.has_header = true;
  trace.rate = clock_rate();
  uint64_t origin = system_time_ns(CLOCK_REALTIME) - clock_ns_since_start(trace.rate, clock_now());
  struct text *out = begin_event("M", (uint32_t)this_run.pid);
  text_format(out, "\"" TRACE_HEADER_NAME "\",\"args\":{\"origin_ns\":%lu,\"host\":", origin);
  json_write_string(out, this_run.host);
  if (this_run.has_rank)
    text_format(out, ",\"rank\":%lu,\"world_size\":%lu", this_run.rank, this_run.world_size);
  text_string(out, "}");
  end_event(out);

  char name[64] = "rank ";
  strncat(name, spell_integer(this_run.rank).text, sizeof(struct spelling));
  write_name("process", (uint32_t)this_run.pid,
             this_run.has_rank ? name : program_invocation_short_name);
}

static uint32_t *named_slot(uint32_t track) {
  return &trace.named_tracks[hash_mix(track) >> (64 - NAMED_TRACK_BITS)];
}

static void name_track(uint32_t track) {
  char name[2 * sizeof(struct spelling) + THREAD_NAME_SIZE] = "Steps";
  *named_slot(track) = track;
  if (track >= TRACK_OF_STREAMS) {
    uint32_t place = track - TRACK_OF_STREAMS;
    memcpy(name, "GPU ", sizeof "GPU ");
    strncat(name, spell_decimal(place >> TRACK_STREAM_BITS, 0, " stream ").text,
            sizeof(struct spelling));
    strncat(name, spell_integer(place % (1u << TRACK_STREAM_BITS)).text, sizeof(struct spelling));
  } else if (track == TRACK_OF_DEVICE_WARNING) {
    memcpy(name, "GPU warning", sizeof "GPU warning");
  } else if (track != TRACK_OF_STEPS && !system_thread_name((pid_t)track, name)) {
    return; /* it has finished, and left its name in an event */
  }
  write_name("thread", track, thread_name_given(track, name));
}

static uint64_t nanoseconds_of(const struct trace_event *event, uint64_t time) {
  return trace_is_on_device(event) ? time : clock_ns_since_start(trace.rate, time);
}

static void write_details(struct text *out, const struct device_details *details,
                          uint64_t duration_ns) {
  text_string(out, ",\"args\":{\"range\":");
  json_write_string(out, details->range);
  if (details->shape.grid[0]) json_write_shape(out, &details->shape);
  if (details->bytes)
    text_format(out, ",\"bytes\":%lu,\"bandwidth\":\"%s\"", details->bytes,
                spell_bandwidth(details->bytes, duration_ns).text);
  text_string(out, "}");
}

static void write_slice(const struct trace_event *event) {
  if (*named_slot(event->track) != event->track) name_track(event->track);
  uint64_t start = nanoseconds_of(event, event->start), end = nanoseconds_of(event, event->end);
  struct text *out = begin_event("X", event->track);
  if (event->kind == TRACE_STEP)
    text_format(out, "\"step %lu\"", event->number);
  else
    json_write_string(out, event->kind == TRACE_DETAILED_WORK ? event->details->name : event->name);
  write_time(out, ",\"ts\":", start);
  write_time(out, ",\"dur\":", max_u64(end, start) - start);
  if (event->kind == TRACE_DETAILED_WORK)
    write_details(out, event->details, max_u64(end, start) - start);
  end_event(out);
}

static void write_overlapping_side(const struct trace_event *event, const char *phase,
                                   uint64_t tick) {
  struct text *out = begin_event(phase, event->track);
  json_write_string(out, event->name);
  write_time(out, ",\"ts\":", nanoseconds_of(event, tick));
  text_format(out, ",\"cat\":\"overlapping\",\"id2\":{\"local\":\"0x%lu\"}", trace.last_id);
  end_event(out);
}

static void write_memory(const struct trace_event *event) {
  struct text *out = begin_event("C", (uint32_t)this_run.pid);
  text_format(out, "\"%s memory\"", memory_names[event->track]);
  write_time(out, ",\"ts\":", nanoseconds_of(event, event->start));
  text_format(out, ",\"args\":{\"bytes\":%lu}", event->number);
  end_event(out);
}

static bool has_room(uint64_t reserve) { return json_list_size() + reserve < MAX_TRACE_BYTES; }

int chrome_open(const char *path) {
  trace = (struct trace_so_far){0};
  return json_list_open(path);
}

bool chrome_add(const struct trace_event *event) {
  if (!has_room(event->kind == TRACE_THREAD_NAME ? ROOM_FOR_NAMES / 2 : ROOM_FOR_NAMES))
    return false;
  if (!trace.has_header) write_header();
  if (event->kind == TRACE_THREAD_NAME) {
    write_name("thread", event->track, thread_name_given(event->track, event->thread_name));
  } else if (event->kind == TRACE_MEMORY) {
    write_memory(event);
  } else if (event->kind == TRACE_OVERLAPPING_RANGE) {
    trace.last_id++;
    write_overlapping_side(event, "b", event->start);
    write_overlapping_side(event, "e", event->end);
  } else {
    write_slice(event);
  }
  return true;
}

int chrome_commit(void) { return json_list_commit(); }

/* A thread may have been renamed since its first range. */
int chrome_close(void) {
  if (!trace.has_header) write_header();
  FOR_EACH_RECORDER (recorder) {
    uint32_t track = (uint32_t)LOAD_RELAXED(recorder->thread_id);
    if (track && *named_slot(track) == track && has_room(TEXT_BUFFER_SIZE)) name_track(track);
  }
  return json_list_close();
}
