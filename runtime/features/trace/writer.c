/* Making JSON takes longer than recording a range. So the rings are emptied first, as they are,
 * into a backlog on disk, and that becomes JSON in the time that is left. */
#include "features/trace/writer.h"

#include <errno.h>
#include <string.h>

#include "base/clock.h"
#include "base/standard_error.h"
#include "base/system.h"
#include "base/whole_file.h"
#include "config/run.h"
#include "features/trace/backlog.h"
#include "features/trace/chrome.h"
#include "record/control.h"
#include "support/own_threads.h"

enum {
  PERIOD_NS = 200 * NS_PER_MS,
  EVENTS_AT_A_TIME = 256,
  FIRST_RING_EVENTS = 64,
  RING_GROWTH = 8,
  MOST_RING_EVENTS = 32768,
  SECTIONS_IN_RING = 8,
};

enum request { NO_REQUEST, OPEN_REQUEST, CLOSE_REQUEST };

static bool has_writer;
static struct trace_ring *own_ring;
static struct trace_ring *_Atomic rings;
static _Atomic uint32_t wakeups;
static _Atomic uint64_t progress, stuck_at;

static struct {
  _Atomic enum request kind;
  struct file_name name;
  uint64_t tick;
} request;

/* Only the writer's thread uses this. */
static struct file_in_progress {
  enum { NO_FILE, WANTED, TAKING_EVENTS, FULL, FAILED } state;
  uint64_t since, until, events;
  bool is_cut;
  char path[PATH_MAX];
} file LARGE_DATA;

static void fail(int error) {
  if (file.state == FAILED) return;
  if (error == ESPIPE)
    warn("cannot write the trace %s, which is a stream or a device; name a regular file",
         file.path);
  else
    warn("cannot write the trace %s: %s. What is there still loads; %s", file.path,
         system_error_text(error), whole_file_remedy(error));
  file.state = FAILED;
}

static void create_file(void) {
  int error = chrome_open(file.path);
  if (!error) error = backlog_open(file.path);
  file.state = TAKING_EVENTS;
  if (error) fail(error);
}

static void open_file(void) {
  file = (struct file_in_progress){.state = WANTED, .since = request.tick, .until = UINT64_MAX};
  if (!file_path(request.name, "", file.path)) {
    fail(ENAMETOOLONG);
    file.state = NO_FILE;
  } else if (!this_run.is_forked && !request.name.is_one_of_cycles) {
    create_file(); /* the others wait for an event, and so leave no empty files */
  }
}

static void reach_cap(void) {
  if (!file.is_cut)
    warn("the trace %s has reached its cap of %d MB, and ends there; the table is whole. Mark "
         "fewer functions, or choose steps with PROF_SCHEDULE",
         file.path, MAX_TRACE_BYTES / 1000000);
  file.is_cut = true;
  if (file.state == TAKING_EVENTS) file.state = FULL;
}

static void take_events(const struct trace_event *events, size_t count) {
  if (file.state == WANTED) create_file();
  if (file.state != TAKING_EVENTS) return;
  int error = backlog_add(events, count);
  if (error) fail(error);
  if ((file.events += count) > MAX_TRACE_BYTES / CHROME_SHORTEST_EVENT) reach_cap();
}

static void empty_ring(struct trace_ring *ring) {
  uint64_t taken = LOAD_RELAXED(ring->taken), added = LOAD_ACQUIRE(ring->added);
  if (request.kind == OPEN_REQUEST) return; /* these may be the next file's */
  while (taken < added) {
    size_t first = taken & ring->index_mask;
    size_t count = min_u64(added - taken, ring->index_mask + 1 - first);
    take_events(ring->events + first, count);
    STORE_RELEASE(ring->taken, taken += count);
    progress++;
  }
}

static void visit_rings(void (*visit)(struct trace_ring *ring)) {
  for (struct trace_ring *ring = rings; ring; ring = ring->next) visit(ring);
}

static bool belongs_in_file(const struct trace_event *event) {
  if (trace_is_on_device(event) || event->kind == TRACE_THREAD_NAME) return true;
  return event->start >= file.since && event->end <= file.until;
}

/* Returns false when there is nothing more to write. */
static bool write_some(void) {
  struct trace_event events[EVENTS_AT_A_TIME];
  size_t count = 0;
  if (file.state == NO_FILE || file.state == WANTED) return false;
  int error = backlog_take(events, LENGTH_OF(events), &count);
  for (size_t i = 0; i < count; i++)
    if (belongs_in_file(&events[i]) && !chrome_add(&events[i])) reach_cap();
  progress++;
  if (count < LENGTH_OF(events) && !error) error = chrome_commit();
  if (error) fail(error);
  return count == LENGTH_OF(events);
}

static void close_file(void) {
  file.until = request.tick;
  visit_rings(empty_ring);
  while (write_some()) {}
  if (file.state != NO_FILE && file.state != WANTED) {
    int error = chrome_close();
    if (error) fail(error);
    backlog_close();
  }
  file.state = NO_FILE;
}

static void serve_request(void) {
  enum request kind = request.kind;
  if (kind == NO_REQUEST) return;
  (kind == OPEN_REQUEST ? open_file : close_file)();
  request.kind = NO_REQUEST;
}

/* A file keeps the clock's rate that it begins with, so that must have been measured for a while.
 */
static bool clock_is_calibrated(void) {
  return clock_ns_since_start(clock_rate(), clock_now()) >= PERIOD_NS / 2;
}

static void write_for_ever(void) {
  for (bool may_write = false;;) {
    uint32_t seen = wakeups;
    serve_request();
    visit_rings(empty_ring);
    may_write = may_write || clock_is_calibrated();
    bool has_more = may_write;
    while (has_more && wakeups == seen) has_more = write_some();
    if (!has_more) wait_on(&(struct wait){.most_ns = PERIOD_NS}, &wakeups, seen);
  }
}

static void forget_parents_events(struct trace_ring *ring) { ring->taken = ring->added; }

void trace_writer_start(void) {
  static const struct own_thread_job job = {"prof-trace", "PROF_TRACE", write_for_ever};
  visit_rings(forget_parents_events);
  file.state = NO_FILE;
  request.kind = NO_REQUEST;
  stuck_at = progress++;
  has_writer = own_thread_start(&job);
}

bool trace_writer_exists(void) { return has_writer; }
struct trace_ring **trace_writer_own_ring(void) { return &own_ring; }

static void wake_writer(void) {
  wakeups++;
  wait_wake(&wakeups);
}

/* Wakes the writer, and waits for as long as it makes progress. False, after a warning, if it is
 * stuck. */
static bool wait_until(bool (*is_done)(const void *context), const void *context) {
  static atomic_bool warned;
  if (!has_writer || !control_is_own_process()) return false;
  uint64_t seen = progress;
  if (seen == stuck_at || !own_threads_are_running()) return is_done(context);
  wake_writer();
  for (struct wait wait = wait_at_most(10L * NS_PER_SECOND); !is_done(context);) {
    if (progress != seen) wait = wait_at_most(wait.most_ns);
    seen = progress;
    if (wait_nap(&wait)) continue;
    stuck_at = seen;
    if (first_time(&warned))
      warn("the trace lacks events, since writing it has stalled; name a place on a local disk");
    return false;
  }
  return true;
}

static uint64_t section_of(const struct trace_ring *ring) {
  return (ring->index_mask + 1) / SECTIONS_IN_RING;
}

static bool has_room(const void *context) {
  const struct trace_ring *ring = context;
  return LOAD_RELAXED(ring->added) - LOAD_ACQUIRE(ring->taken) <=
         ring->index_mask + 1 - section_of(ring);
}

/* The old ring stays in the list, so the writer still empties it. */
static void grow(struct trace_ring **slot) {
  static atomic_bool warned;
  int saved_errno = errno;
  size_t capacity = *slot ? ((*slot)->index_mask + 1) * RING_GROWTH : FIRST_RING_EVENTS;
  struct trace_ring *ring = memory_pages(sizeof *ring + capacity * sizeof *ring->events);
  if (ring) {
    ring->index_mask = capacity - 1;
    ring->next = rings;
    while (!atomic_compare_exchange_weak(&rings, &ring->next, ring)) {}
    *slot = ring;
  } else if (!*slot && first_time(&warned)) {
    warn("out of memory, so some threads are not in the trace; raise the process's memory limit");
  }
  errno = saved_errno;
}

bool trace_ring_make_room(struct trace_ring **slot) {
  if (!has_writer) return false;
  if (!*slot || ((*slot)->index_mask + 1 < MOST_RING_EVENTS && !has_room(*slot))) grow(slot);
  struct trace_ring *ring = *slot;
  /* The writer's own period is enough for a small ring, which grows if it is not. */
  bool is_made = ring && ((ring->index_mask + 1 < MOST_RING_EVENTS && has_room(ring)) ||
                          wait_until(has_room, ring));
  if (is_made) ring->room_until = LOAD_RELAXED(ring->added) + section_of(ring);
  return is_made;
}

static bool has_no_request(const void *unused) {
  (void)unused;
  return request.kind == NO_REQUEST;
}

static void submit(enum request kind, struct file_name name, uint64_t tick) {
  if (!wait_until(has_no_request, NULL)) return;
  request.name = name;
  request.tick = tick;
  request.kind = kind;
  wake_writer();
}

void trace_writer_open(struct file_name name, uint64_t since) { submit(OPEN_REQUEST, name, since); }
void trace_writer_close(uint64_t until) { submit(CLOSE_REQUEST, (struct file_name){0}, until); }
void trace_writer_await(void) { wait_until(has_no_request, NULL); }
