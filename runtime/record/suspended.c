#include "record/suspended.h"

#include "record/observer.h"
#include "record/stack.h"

/* Past these counts the oldest suspended range is closed, so that memory does not grow with the
 * number of jumps. A call left on the thread's own stack will almost surely never end. One on
 * another stack may belong to a waiting fiber, so far more of those are kept. */
enum { MOST_ON_THREAD_STACK = 4096, MOST_ON_OTHER_STACKS = 250000, FIRST_BUCKET_COUNT = 64 };

static void set_changing(struct suspended *suspended, bool is_changing) {
  SIGNAL_FENCE();
  suspended->is_changing = is_changing;
  SIGNAL_FENCE();
}

static struct open_range **bucket_of(const struct suspended *suspended, uint64_t token) {
  return &suspended->buckets[(hash_mix(token) >> 32) & (suspended->bucket_count - 1)];
}

static void add_to_bucket(struct suspended *suspended, struct open_range *range) {
  struct open_range **bucket = bucket_of(suspended, range->token);
  range->next_in_bucket = *bucket;
  *bucket = range;
}

static bool make_room(struct recorder *recorder) {
  struct suspended *suspended = &recorder->suspended;
  size_t old_count = suspended->bucket_count;
  if (suspended->on_thread_stack.count + suspended->on_other_stacks.count < old_count) return true;
  size_t count = max_u64(2 * old_count, FIRST_BUCKET_COUNT);
  struct open_range **old = suspended->buckets;
  struct open_range **grown = arena_allocate(&recorder->arena, count * sizeof(void *));
  if (!grown) return old_count;
  suspended->buckets = grown;
  SIGNAL_FENCE();
  suspended->bucket_count = count;
  for (size_t i = 0; i < old_count; i++) {
    for (struct open_range *range = old[i], *next; range; range = next) {
      next = range->next_in_bucket;
      add_to_bucket(suspended, range);
    }
  }
  return true;
}

static struct suspended_queue *queue_of(struct recorder *recorder, const struct open_range *range) {
  return range->is_on_thread_stack ? &recorder->suspended.on_thread_stack
                                   : &recorder->suspended.on_other_stacks;
}

static void take_out(struct recorder *recorder, struct open_range *range) {
  struct open_range **link = bucket_of(&recorder->suspended, range->token);
  ASSERT(queue_of(recorder, range)->count);
  while (*link != range) link = &(*link)->next_in_bucket;
  *link = range->next_in_bucket;

  struct suspended_queue *queue = queue_of(recorder, range);
  *(range->below ? &range->below->above : &queue->oldest) = range->above;
  *(range->above ? &range->above->below : &queue->newest) = range->below;
  queue->count--;
  SIGNAL_FENCE();
}

void suspended_add_to(const struct open_range *range, struct totals *totals) {
  range_add_to(range, totals, range->suspended_at);
  *(range->is_left_by_exit ? &totals->open_count : &totals->abandoned_count) +=
      range->kind != RANGE_COROUTINE;
}

static void give_up(struct recorder *recorder, struct open_range *range) {
  suspended_add_to(range, &range->stats->totals);
  NOTIFY_WATCHING(closed, recorder, range, range->suspended_at, true);
  stack_recycle(recorder, range);
}

static void put_in(struct recorder *recorder, struct open_range *range) {
  if (!make_room(recorder)) {
    give_up(recorder, range);
    return;
  }
  range->is_on_thread_stack =
      range->kind == RANGE_MARKER || recorder_owns_frame(recorder, range->frame);
  struct suspended_queue *queue = queue_of(recorder, range);
  add_to_bucket(&recorder->suspended, range);
  range->below = queue->newest;
  range->above = NULL;
  SIGNAL_FENCE();
  *(queue->newest ? &queue->newest->above : &queue->oldest) = range;
  queue->newest = range;
  if (++queue->count > (range->is_on_thread_stack ? MOST_ON_THREAD_STACK : MOST_ON_OTHER_STACKS)) {
    struct open_range *oldest = queue->oldest;
    take_out(recorder, oldest);
    give_up(recorder, oldest);
  }
}

static void set_aside(struct recorder *recorder, struct open_range *range, uint64_t when,
                      enum way_of_leaving way) {
  range->outer_token = range->outer ? range->outer->token : 0;
  range->suspended_at = when;
  range->is_left_by_exit = way == LEFT_BY_EXIT;
  stack_unlink(recorder, range, when);
  put_in(recorder, range);
}

static struct open_range *skip_markers(struct open_range *range, const struct open_range *base) {
  while (range != base && range->kind == RANGE_MARKER) range = range->below;
  return range;
}

void suspend_above(struct recorder *recorder, struct open_range *base, uint64_t when) {
  struct open_range *range = skip_markers(recorder->top, base);
  bool has_calls = range != base;
  set_changing(&recorder->suspended, true);
  while (range != base) {
    struct open_range *caller = skip_markers(range->below, base);
    bool has_caller = caller != base && recorder_same_stack(recorder, caller->frame, range->frame);
    range->caller_token = has_caller ? caller->token : 0;
    set_aside(recorder, range, when, LEFT_BY_JUMP);
    range = caller;
  }
  set_changing(&recorder->suspended, false);
  for (range = recorder->top; range != base; range = range->below) range->frame = base->frame;
  if (has_calls) stack_reparent(recorder, base, when);
}

void suspend_markers_above(struct recorder *recorder, struct open_range *base, uint64_t when,
                           enum way_of_leaving way) {
  set_changing(&recorder->suspended, true);
  for (struct open_range *range = recorder->top, *below; range != base; range = below) {
    below = range->below;
    if (range->kind != RANGE_MARKER) continue;
    range_original_stats(range)->unrecorded_markers += range->unrecorded_markers;
    set_aside(recorder, range, when, way);
  }
  set_changing(&recorder->suspended, false);
}

struct open_range *suspended_find_marker(const struct recorder *recorder,
                                         const struct label_stats *stats) {
  struct open_range *found = NULL, *range = recorder->suspended.on_thread_stack.newest;
  for (; range && (!found || range->suspended_at == found->suspended_at); range = range->below)
    if (range->kind == RANGE_MARKER && range_original_stats(range) == stats) found = range;
  return found;
}

struct open_range *suspended_find(const struct recorder *recorder, uint64_t token) {
  if (!recorder->suspended.bucket_count) return NULL;
  struct open_range *range = *bucket_of(&recorder->suspended, token);
  while (range && range->token != token) range = range->next_in_bucket;
  return range;
}

/* A call may have seemed recursive only because another fiber had its label open. If that outer
 * call has ended first, this one was not inside it. */
static void reconsider_recursion(const struct recorder *recorder, struct open_range *range) {
  if (!range->is_recursive || suspended_find(recorder, range->outer_token)) return;
  const struct open_range *outer = range->stats->innermost;
  while (outer && outer->token != range->outer_token) outer = outer->outer;
  range->is_recursive = outer != NULL;
}

void suspended_resume(struct recorder *recorder, struct open_range *range, uint64_t now) {
  set_changing(&recorder->suspended, true);
  struct open_range *outermost = NULL;
  for (; range; range = suspended_find(recorder, range->caller_token)) {
    take_out(recorder, range);
    range->next_in_bucket = outermost;
    outermost = range;
  }
  for (range = outermost; range; range = range->next_in_bucket) {
    reconsider_recursion(recorder, range);
    stack_relink(recorder, range, now);
  }
  set_changing(&recorder->suspended, false);
}

void suspended_close(struct recorder *recorder, struct open_range *range, uint64_t now) {
  set_changing(&recorder->suspended, true);
  take_out(recorder, range);
  set_changing(&recorder->suspended, false);
  reconsider_recursion(recorder, range);
  now = max_u64(now, range->suspended_at);
  range_add_to(range, &range->stats->totals, now);
  NOTIFY_WATCHING(closed, recorder, range, now, true);
  stack_recycle(recorder, range);
}

void suspended_clear(struct recorder *recorder) {
  struct suspended *suspended = &recorder->suspended;
  set_changing(suspended, true);
  for (struct open_range *range; (range = suspended->on_thread_stack.oldest) ||
                                 (range = suspended->on_other_stacks.oldest);) {
    range_original_stats(range)->unrecorded_markers += range->kind == RANGE_MARKER;
    take_out(recorder, range);
    stack_recycle(recorder, range);
  }
  set_changing(suspended, false);
}

/* Only the links from the oldest to the newest can be trusted. */
void suspended_repair(struct recorder *recorder) {
  struct suspended *suspended = &recorder->suspended;
  if (!suspended->is_changing) return;
  for (size_t i = 0; i < suspended->bucket_count; i++) suspended->buckets[i] = NULL;
  struct suspended_queue *queues[] = {&suspended->on_thread_stack, &suspended->on_other_stacks};
  for (size_t i = 0; i < LENGTH_OF(queues); i++) {
    struct suspended_queue *queue = queues[i];
    *queue = (struct suspended_queue){.oldest = queue->oldest};
    for (struct open_range *range = queue->oldest; range; range = range->above) {
      range->below = queue->newest;
      queue->newest = range;
      queue->count++;
      add_to_bucket(suspended, range);
    }
  }
  set_changing(suspended, false);
}
