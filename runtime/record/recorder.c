#include "record/recorder.h"

struct recorder no_recorder = {.claim = 1};
_Thread_local struct recorder *this_thread INITIAL_EXEC;
_Thread_local struct recorder *unobserved_thread INITIAL_EXEC = &no_recorder;
_Atomic uint64_t recorders_interruptions;

static struct recorder *_Atomic recorders[MAX_RECORDERS] LARGE_DATA;
static _Atomic uint32_t recorder_count;

uint32_t recorders_count(void) { return atomic_load(&recorder_count); }
struct recorder *recorders_at(uint32_t index) { return atomic_load(&recorders[index]); }

struct recorder *recorders_find(uint64_t token) {
  uint32_t index = (uint32_t)(token >> TOKEN_RECORDER_SHIFT);
  return index < MAX_RECORDERS ? recorders_at(index) : NULL;
}

struct recorder *recorder_new(struct arena arena) {
  struct recorder *recorder = ALLOCATE_WITH_SLOTS(&arena, struct recorder, PER_RECORDER);
  if (!recorder) return NULL;
  recorder->arena = arena;
  recorder->top = recorder->bottom =
      ALLOCATE_WITH_SLOTS(&recorder->arena, struct open_range, PER_RANGE);
  if (!recorder->bottom || !tree_start(&recorder->tree, &recorder->arena)) return NULL;
  recorder->bottom->node = recorder->tree.root;
  recorder->bottom->frame = UINTPTR_MAX;
  recorder->next_token = TOKEN_SERIAL;
  recorder->pending_bucket = &recorder->no_bucket;
  recorder->stack_version = 1;
  recorder->thread = recorder;
  return recorder;
}

struct recorder *recorders_add(struct recorder *thread) {
  static struct limit limit = {.most = MAX_RECORDERS, "live threads", "profile with fewer threads"};
  uint32_t index = recorders_count();
  struct recorder *recorder = NULL;
  do {
    if (index == limit.most) {
      limit_reached(&limit);
      return NULL;
    }
    if (!recorder && !(recorder = recorder_new((struct arena){0}))) return NULL;
  } while (!atomic_compare_exchange_weak(&recorder_count, &index, index + 1));
  recorder->index = index;
  recorder->first_token = recorder->next_token |= (uint64_t)index << TOKEN_RECORDER_SHIFT;
  if (thread) recorder->thread = thread;
  atomic_store(&recorders[index], recorder);
  return recorder;
}

void recorders_interrupt(void) {
  atomic_fetch_add(&recorders_interruptions, 1);
  FOR_EACH_RECORDER (recorder) STORE_RELEASE(recorder->deadline, DEADLINE_INTERRUPTED);
}

void recorders_keep_only_caller(void) {
  FOR_EACH_RECORDER (recorder)
    if (recorder->thread != this_thread) STORE_RELAXED(recorders[recorder->index], NULL);
}

/* A signal may have interrupted a change and left a list circular, so a count bounds each walk. */
void recorder_visit_ranges(const struct recorder *recorder, uint64_t now, range_visitor visit,
                           void *context) {
  uint64_t left = recorder->next_token - recorder->first_token;
  for (const struct open_range *range = recorder->top; range->below && left--; range = range->below)
    visit(range, now, false, context);
  const struct suspended_queue *queues[] = {&recorder->suspended.on_thread_stack,
                                            &recorder->suspended.on_other_stacks};
  for (size_t i = 0; i < LENGTH_OF(queues); i++) {
    left = queues[i]->count;
    for (const struct open_range *range = queues[i]->oldest; range && left--; range = range->above)
      visit(range, range->suspended_at, true, context);
  }
}
