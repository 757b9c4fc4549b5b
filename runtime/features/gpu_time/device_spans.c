#include "features/gpu_time/device_spans.h"

#include "config/options.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/slow_path.h"
#include "snapshot/snapshot.h"

/* For each thread. That is the calls of many of CUPTI's buffers. */
enum { REMEMBERED_CALLS = 1 << 16 };

/* A call that has launched something, itself or through a range inside it. Of a label's recursive
 * calls only the outermost has one, as with Total. */
struct launching_call {
  /* Set by its own thread. It was open for the launches from the first to the last. */
  struct launching_call *_Atomic caller;
  const struct label *_Atomic label;
  _Atomic uint64_t first_launch, last_launch;
  struct launching_call *next_ended;

  /* Set as work is reported. The span is that of the call whose first launch is `span_of`. */
  uint64_t span_of;
  struct interval span;
};

struct thread_calls {
  uint64_t launch_count;
  struct launching_call *oldest_ended, *newest_ended;
  size_t ended_count;
};

/* In each open range. It is stale unless the token is the range's. */
struct range_slot {
  uint64_t token;
  struct launching_call *call;
  bool is_own; /* or else the call is that of a range below */
};

/* In each label. The total counts only if no reset has come since. */
struct label_spans {
  _Atomic uint64_t epoch, total_ns;
};

extern HIDDEN struct observer gpu_spans_observer;
static _Atomic uint64_t late_records;

static struct label_spans *spans_of(const struct label *label) {
  return SLOT(gpu_spans_observer, PER_LABEL, label);
}

static void add_to_label(const struct label *label, uint64_t nanoseconds) {
  struct label_spans *spans = spans_of(label);
  if (spans->epoch != control_epoch()) spans->total_ns = 0;
  spans->epoch = control_epoch();
  spans->total_ns += nanoseconds;
}

static struct range_slot *known_slot(const struct open_range *range) {
  struct range_slot *slot = SLOT(gpu_spans_observer, PER_RANGE, range);
  return slot->call && slot->token == range->token ? slot : NULL;
}

static struct launching_call *unused_call(struct recorder *recorder, struct thread_calls *calls) {
  if (calls->ended_count < REMEMBERED_CALLS)
    return record_allocate(&recorder->arena, sizeof(struct launching_call));
  struct launching_call *call = calls->oldest_ended;
  calls->oldest_ended = call->next_ended;
  calls->ended_count--;
  return call;
}

/* Gives a call to each range that has begun since the thread's last launch. */
static struct span_origin origin_of(struct recorder *recorder) {
  struct thread_calls *calls = SLOT(gpu_spans_observer, PER_RECORDER, recorder);
  struct span_origin origin = {.launch = ++calls->launch_count};
  struct open_range *range = recorder->top;
  while (range != recorder->bottom && !known_slot(range)) range = range->below;
  if (range != recorder->bottom) origin.innermost = known_slot(range)->call;
  while (range != recorder->top) {
    range = range->above;
    struct launching_call *call = range->outer ? NULL : unused_call(recorder, calls);
    if (call) {
      call->first_launch = origin.launch;
      call->last_launch = UINT64_MAX;
      call->label = range->stats->label;
      call->caller = origin.innermost;
      origin.innermost = call;
    }
    *(struct range_slot *)SLOT(gpu_spans_observer, PER_RANGE, range) =
        (struct range_slot){range->token, origin.innermost, call != NULL};
  }
  return origin;
}

struct span_origin device_spans_origin_here(void) {
  struct slow_path path = slow_path_visit(STACK_POSITION());
  struct span_origin origin = path.recorder ? origin_of(path.recorder) : (struct span_origin){0};
  slow_path_leave(path);
  return origin;
}

static void closed(struct recorder *recorder, struct open_range *range, uint64_t end,
                   bool was_suspended) {
  (void)end;
  (void)was_suspended;
  struct range_slot *slot = known_slot(range);
  if (!slot || !slot->is_own) return;
  slot->is_own = false;
  struct thread_calls *calls = SLOT(gpu_spans_observer, PER_RECORDER, recorder);
  slot->call->last_launch = calls->launch_count;
  *(calls->ended_count ? &calls->newest_ended->next_ended : &calls->oldest_ended) = slot->call;
  calls->newest_ended = slot->call;
  calls->ended_count++;
}

/* Returns how much longer the span has become. */
static uint64_t widen(struct launching_call *call, uint64_t first_launch, struct interval work) {
  if (call->span_of != first_launch) call->span = (struct interval){work.start, work.start};
  call->span_of = first_launch;
  uint64_t before = call->span.end - call->span.start;
  call->span =
      (struct interval){min_u64(call->span.start, work.start), max_u64(call->span.end, work.end)};
  return call->span.end - call->span.start - before;
}

/* A caller is never newer than its callee, unless its entry has been reused. Such a mistaken chain
 * could be a circle, so it gets no more steps than there are labels. */
void device_spans_add(struct span_origin origin, struct interval work) {
  uint64_t newest = origin.launch;
  uint32_t steps = labels_count();
  for (struct launching_call *call = origin.innermost; call; call = call->caller) {
    const struct label *label = call->label;
    uint64_t first_launch = call->first_launch;
    if (first_launch > newest || !steps--) {
      late_records++;
      return;
    }
    newest = first_launch;
    /* A marker may have ended under a range that it began before. */
    if (origin.launch <= call->last_launch) add_to_label(label, widen(call, first_launch, work));
  }
}

const char *device_spans_label(struct span_origin origin) {
  const struct label *label = origin.innermost ? origin.innermost->label : NULL;
  return label && origin.innermost->first_launch <= origin.launch ? label->text : NULL;
}

static void collect(struct snapshot *snapshot) {
  for (uint32_t i = 0; i < snapshot->label_count; i++) {
    const struct label *label = snapshot->sums[i].label;
    if (label && spans_of(label)->epoch == control_epoch())
      snapshot->profile->ranges[i].device_span_ns = spans_of(label)->total_ns;
  }
  snapshot->profile->gpu.late_spans = late_records;
}

static void cleared(struct recorder *recorder) {
  for (struct open_range *range = recorder->top; range != recorder->bottom; range = range->below)
    closed(recorder, range, 0, false);
}

static void reset(void) { late_records = 0; }
void device_spans_start(void) { observer_watch_ranges(&gpu_spans_observer); }
static bool is_wanted(void) { return options.gpu == SWITCH_ON; }

struct observer gpu_spans_observer = {.is_wanted = is_wanted,
                                      .slot_sizes = {[PER_RECORDER] = sizeof(struct thread_calls),
                                                     [PER_RANGE] = sizeof(struct range_slot),
                                                     [PER_LABEL] = sizeof(struct label_spans)},
                                      .reset = reset,
                                      .collect = collect,
                                      .cleared = cleared,
                                      .closed = closed};
