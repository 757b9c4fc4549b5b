/* Self time goes to the innermost range on the stack, so that of untimed calls goes to a caller at
 * first. Each estimate moves it to where it belongs. */
#include "features/adaptive/adaptive.h"

#include "base/clock.h"
#include "features/open_labels/open_labels.h"

enum { OWN_CALLS_FOR_EACH_OF_GAP = 8, CLOCK_READINGS = 16, READING_ATTEMPTS = 4 };

/* A timed call holds this much, and an untimed one does not. */
static uint64_t reading_ticks = UINT64_MAX;

void estimates_start(void) {
  for (int attempt = 0; attempt < READING_ATTEMPTS; attempt++) {
    uint64_t start = clock_now(), end = start;
    for (int i = 0; i < CLOCK_READINGS; i++) end = clock_now();
    reading_ticks = min_u64(reading_ticks, (end - start) / CLOCK_READINGS);
  }
  control_set_mode(MODE_ADAPTIVE, true);
}

static bool calls_itself(const struct passage *passage) { return passage->node == passage->parent; }

static struct pace *pace_of(const struct passage *passage) {
  return &passage->stats->paces[passage->is_recursive + calls_itself(passage)];
}

static uint64_t grant(struct passage *passage, int64_t calls) {
  if (!passage->granted && !calls) return 0;
  uint64_t skipped =
      passage_skipped(passage, atomic_exchange(&passage->turnstile->calls_to_skip, calls));
  passage->granted = calls;
  passage->unpriced += skipped;
  passage->node->count += skipped;
  passage->stats->tally.count += skipped;
  passage->stats->tally.untimed_count += skipped;
  passage->stats->has_skipped |= calls > 0;
  return skipped;
}

/* The pace is the label's, and a call from here may be rare, or slow, where most are not. */
uint64_t estimates_begin_call(struct sampler *sampler, struct passage *passage) {
  bool is_exact = passage->stats->is_kept_exact || passage->was_slow;
  uint64_t gap =
      is_exact ? 0 : min_u64(pace_of(passage)->gap, passage->calls / OWN_CALLS_FOR_EACH_OF_GAP);
  uint64_t skipped = grant(passage, pace_random_gap(gap, &sampler->random_state));
  passage->calls += skipped + 1;
  return skipped;
}

void estimates_keep_exact(struct recorder *recorder, struct label_stats *stats) {
  if (stats->is_kept_exact) return;
  stats->is_kept_exact = true;
  for (struct passage *passage = recorder->sampler->passages; stats->has_skipped && passage;
       passage = passage->next)
    if (passage->stats == stats) grant(passage, 0);
}

/* Returns their time. */
static uint64_t price(const struct passage *passage, struct tally *tally, uint64_t calls,
                      uint64_t duration) {
  duration = max_u64(duration, reading_ticks) - reading_ticks;
  series_add_copies(&tally->time, duration, calls, tally->arena);
  if (passage->is_recursive)
    tally->recursive_count += calls;
  else
    tally->total += calls * duration;
  return calls * duration;
}

/* Their samples would miss a long call inside them, so it is added to each as it is. */
static void lengthen_untimed_callers(struct recorder *recorder, const struct open_range *range,
                                     uint64_t duration) {
  const struct open_range *timed = range->below;
  while (timed->is_untimed) timed = timed->below;
  const struct context *caller = sampler_context(recorder->sampler, range->caller_cursor);
  const struct label_path *path = caller->path;
  for (uint32_t depth = sampler_context(recorder->sampler, timed->cursor)->depth;
       depth < caller->depth && path->label; depth++, path = path->outer) {
    struct label_stats *stats = tree_stats(&recorder->tree, path->label);
    if (!stats->has_skipped) continue;
    stats->tally.total += duration;
    series_lengthen(&stats->tally.time, duration);
  }
}

void estimates_end_call(struct recorder *recorder, const struct open_range *range, uint64_t now) {
  struct passage *passage = range->passage;
  if (!passage || range->is_untimed) return;
  uint64_t duration = now - range->start;
  /* Long calls inside untimed ones are added to them as they are, so a sample leaves its own out.
   */
  uint64_t rest =
      duration - min_u64(recorder->sampler->long_time - range->long_time_before, duration);
  struct pace *pace = pace_of(passage);
  if (range->stands_for) {
    uint64_t time = price(passage, &passage->stats->tally, range->stands_for,
                          min_u64(calls_itself(passage) ? duration : rest, pace->longest_typical));
    passage->unpriced -= range->stands_for;
    passage->node->self += time;
    passage->parent->self -= time;
  }
  if (calls_itself(passage))
    pace_observe_step(pace, duration, passage->stats->tally.count, now);
  else
    pace_observe(pace, duration, rest, passage->stats->tally.count, now);
  passage->was_slow = pace->longest_typical && rest > pace->longest_typical;

  struct node *caller = sampler_context(recorder->sampler, range->caller_cursor)->node;
  if (duration > clock_short_interval()) {
    recorder->sampler->long_time = range->long_time_before + duration;
    lengthen_untimed_callers(recorder, range, duration);
  } else if (caller) {
    range->below->node->self += duration;
    caller->self -= duration;
  }
}

uint64_t estimates_add_pending(const struct passage *passage, struct tally *tally) {
  const struct pace *pace = pace_of(passage);
  uint64_t skipped = passage_skipped(passage, LOAD_RELAXED(passage->turnstile->calls_to_skip));
  tally->count += skipped;
  tally->untimed_count += skipped;
  uint64_t mean = min_u64(pace->sum / max_u64(pace->weight, 1), pace->longest_typical);
  return skipped + passage->unpriced ? price(passage, tally, skipped + passage->unpriced, mean) : 0;
}

const uint64_t *estimates_fit_tree(struct profile_node *nodes, size_t count,
                                   struct scratch *scratch) {
  struct fit {
    int64_t wanted; /* its self, and its children's */
    uint64_t children_want, given;
  } *fits = scratch_allocate(scratch, count, sizeof *fits);
  uint64_t *excess = scratch_allocate(scratch, count, sizeof *excess);
  if (!fits || !excess) return NULL;
  for (size_t i = count; i-- > 0;) {
    fits[i].wanted += (int64_t)nodes[i].self_ns;
    if (nodes[i].parent != PROFILE_NO_PARENT) fits[nodes[i].parent].wanted += fits[i].wanted;
    if (fits[i].wanted < 0) fits[i].wanted = 0;
    if (nodes[i].parent != PROFILE_NO_PARENT)
      fits[nodes[i].parent].children_want += (uint64_t)fits[i].wanted;
  }
  for (size_t i = 0; i < count; i++) {
    fits[i].given = (uint64_t)fits[i].wanted;
    if (nodes[i].parent != PROFILE_NO_PARENT && fits[i].given) {
      const struct fit *parent = &fits[nodes[i].parent];
      fits[i].given = (uint64_t)((uint128)fits[i].given * parent->given /
                                 max_u64((uint64_t)parent->wanted, parent->children_want));
      nodes[nodes[i].parent].self_ns -= fits[i].given;
    }
    nodes[i].self_ns = fits[i].given;
    excess[i] = (uint64_t)fits[i].wanted - fits[i].given;
  }
  return excess;
}
