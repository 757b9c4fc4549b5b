#include "features/open_labels/open_labels.h"

#include "record/observer.h"

/* If a range ends with at most this many above it, their lists are simply made anew. */
enum { NEAR_THE_TOP = 64 };

/* A range's cached list. It is valid while the last three fields match the range and its thread.
 * The ranges that have one are always the lowest on the stack. */
struct cached_list {
  struct label_list *list;
  uint64_t height; /* rises up the stack, from 0 at the sentinel */
  bool adds_label; /* the list has its label for its sake */
  const struct label_stats *stats;
  uint64_t token, version;
};

/* Ranges that have ended far below the top, and are still in the lists above them. */
struct far_ends {
  uint64_t count;
  struct label_list *labels;
  /* The lists under height `lowest` hold none of these labels, and those from `highest` up hold
   * them all. Those in between cannot be used. */
  uint64_t lowest, highest;
};

/* A recorder's slot. */
struct thread_labels {
  struct label_list *inherited;
  uint64_t version;
  struct far_ends far_ends;
};

extern HIDDEN struct observer open_labels_observer;

static struct thread_labels *thread_of(const struct recorder *recorder) {
  return SLOT(open_labels_observer, PER_RECORDER, recorder);
}

static struct cached_list *cache_of(const struct open_range *range) {
  return SLOT(open_labels_observer, PER_RANGE, range);
}

static bool is_cached(const struct thread_labels *thread, const struct open_range *range) {
  const struct cached_list *cached = cache_of(range);
  return cached->token == range->token && cached->stats == range->stats &&
         cached->version == thread->version;
}

void open_labels_inherit(struct recorder *recorder, struct label_list *labels) {
  thread_of(recorder)->inherited = labels;
  thread_of(recorder)->version++;
  recorder->stack_version++;
}

struct label_list *open_labels_inherited(const struct recorder *recorder) {
  return thread_of(recorder)->inherited ? thread_of(recorder)->inherited : &no_labels;
}

static bool holds(const struct label_list *list, const struct label *label) {
  while (list->label && list->label != label) list = list->outer;
  return list->label;
}

/* Caches a list for each range above `range`, and returns the innermost one's. */
static struct label_list *extend_from(const struct recorder *recorder,
                                      const struct open_range *range) {
  const struct thread_labels *thread = thread_of(recorder);
  struct label_list *inherited = open_labels_inherited(recorder);
  struct label_list *list = range->below ? cache_of(range)->list : inherited;
  while (range != recorder->top) {
    range = range->above;
    struct label_list *outer = list;
    if (!range->outer && !holds(inherited, range->stats->label))
      list = label_list_extend(outer, range->stats->label);
    struct cached_list *cached = cache_of(range);
    *cached = (struct cached_list){list, cache_of(range->below)->height + 1, list != outer,
                                   range->stats, .version = thread->version};
    SIGNAL_FENCE();
    cached->token = range->token;
  }
  return list;
}

/* Waiting until half the ranges concerned have ended makes this cost a constant for each end. */
static bool is_time_to_renew(const struct far_ends *ends, uint64_t height) {
  return height < ends->highest || 2 * ends->count > height - ends->lowest;
}

static struct open_labels find_labels(const struct recorder *recorder, bool in_one_list) {
  struct thread_labels *thread = thread_of(recorder);
  struct far_ends *ends = &thread->far_ends;
  const struct open_range *range = recorder->top;
  while (range->below && !is_cached(thread, range)) range = range->below;
  if (UNLIKELY(ends->count) && (in_one_list || is_time_to_renew(ends, cache_of(range)->height))) {
    for (; cache_of(range)->height >= ends->lowest; range = range->below)
      cache_of(range)->token = 0;
    SIGNAL_FENCE();
    ends->count = 0;
  }
  return (struct open_labels){extend_from(recorder, range),
                              ends->count ? ends->labels : &no_labels};
}

struct open_labels open_labels(struct recorder *recorder) { return find_labels(recorder, false); }

struct label_list *open_labels_in_one_list(struct recorder *recorder) {
  return find_labels(recorder, true).begun;
}

/* False, with the lists unchanged, if there are too many. */
static bool forget_lists_above(const struct recorder *recorder, const struct open_range *range) {
  const struct open_range *above = recorder->top;
  for (int count = 0; above != range; above = above->below)
    if (count++ == NEAR_THE_TOP) return false;
  for (above = recorder->top; above != range; above = above->below) cache_of(above)->token = 0;
  return true;
}

static void note_far_end(struct thread_labels *thread, const struct open_range *range,
                         const struct open_range *inner) {
  struct far_ends *ends = &thread->far_ends;
  uint64_t height = cache_of(range)->height;
  if (!ends->count) *ends = (struct far_ends){0, &no_labels, height, height};
  ends->lowest = min_u64(ends->lowest, height);
  if (inner && is_cached(thread, inner)) { /* the label stays open, from there up */
    cache_of(inner)->adds_label = true;
    ends->highest = max_u64(ends->highest, cache_of(inner)->height);
  } else {
    ends->labels = label_list_extend(ends->labels, range->stats->label);
    ends->highest = max_u64(ends->highest, height + 1);
  }
  SIGNAL_FENCE();
  ends->count++;
}

static void unlinking(struct recorder *recorder, const struct open_range *range,
                      const struct open_range *inner) {
  struct thread_labels *thread = thread_of(recorder);
  if (!is_cached(thread, range)) return;
  if (cache_of(range)->adds_label && !forget_lists_above(recorder, range))
    note_far_end(thread, range, inner);
  cache_of(range)->token = 0; /* it may be suspended, and come back under other ranges */
}

struct observer open_labels_observer = {
    .slot_sizes =
        {[PER_RECORDER] = sizeof(struct thread_labels), [PER_RANGE] = sizeof(struct cached_list)},
    .unlinking = unlinking,
};
