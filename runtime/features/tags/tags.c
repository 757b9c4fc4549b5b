/* prof_tag, which moves the innermost range to another label. */
#include <errno.h>
#include <stdio.h>

#include "base/standard_error.h"
#include "base/strings.h"
#include "features/adaptive/adaptive.h"
#include "features/counters/counters.h"
#include "process/lifecycle.h"
#include "prof/prof.h"
#include "record/limits.h"
#include "record/slow_path.h"
#include "record/stack.h"

#define EXCESS_TAG "(other)"

enum { USUAL_SIZE = 256 };

/* NULL if memory ran out. */
static struct label *tagged_label(struct label *plain, const char *tag, bool is_for_excess) {
  struct scratch scratch = {0};
  size_t label_size = string_size(plain->text) - 1, tag_size = string_size(tag) - 1;
  size_t size = label_size + tag_size + sizeof " []";
  char usual[USUAL_SIZE],
      *text = size <= sizeof usual ? usual : scratch_allocate(&scratch, size, 1);
  if (!text) return NULL;
  string_copy(text, plain->text, label_size);
  string_copy(text + label_size, " [", 2);
  string_copy(text + label_size + 2, tag, tag_size);
  string_copy(text + size - sizeof "]", "]", sizeof "]");
  struct label *label = label_for_tag(plain, text, is_for_excess);
  scratch_free(&scratch);
  return label;
}

static void move_count(struct recorder *recorder, const struct edge *to) {
  const struct open_range *range = recorder->top;
  struct node *node = range->is_untimed ? sampler_here(recorder->sampler)->node : range->node;
  range->stats->tally.count--;
  tally_count(&to->stats->tally);
  range->stats->tally.untimed_count -= range->is_untimed;
  to->stats->tally.untimed_count += range->is_untimed;
  if (!node || !node->count) return;
  node->count--;
  to->node->count++;
}

/* The time since the last event has been charged to no node yet, so it goes with the range. */
static void move_innermost(struct recorder *recorder, struct label *label) {
  struct open_range *range = recorder->top;
  struct node *caller =
      recorder->sampler ? sampler_context(recorder->sampler, range->caller_cursor)->node : NULL;
  struct edge edge = tree_edge(&recorder->tree, caller ? caller : range->below->node, label);
  if (edge.stats == range->stats || edge.stats->label != label) return;
  counts_withdraw_call(recorder);
  edge.stats->plain = plain_stats_of(range);
  edge.stats->plain->has_tags = true;
  move_count(recorder, &edge);
  range->stats->innermost = range->outer;
  range->outer = edge.stats->innermost;
  range->is_recursive = range->outer;
  range->stats = edge.stats;
  range->node = edge.node;
  range->path_token = 0;
  edge.stats->innermost = range;
  if (recorder->sampler) sampler_place_from(recorder, range);
  counts_restore_call(recorder);
}

static void tag_innermost(struct recorder *recorder, const char *tag) {
  static atomic_bool warned;
  if (recorder->sampler) stack_adopt_untimed_call(recorder);
  if (recorder->top == &recorder->bottom) return;
  struct label_stats *stats = plain_stats_of(recorder->top);
  struct label *plain = stats->label;
  if (recorder->sampler) estimates_keep_exact(recorder, stats);
  if (recorder->top->kind == RANGE_STRETCH) {
    if (first_time(&warned))
      warn("prof_tag is ignored in the coroutine %s; tag a PROF_SCOPE inside it", plain->text);
    return;
  }
  struct label *label = tagged_label(plain, tag, false);
  if (!label) {
    limit_reached(LOAD_RELAXED(plain->tag_count) >= MAX_TAGS ? LIMIT_TAGS : LIMIT_MEMORY);
    label = tagged_label(plain, EXCESS_TAG, true);
  }
  if (label) move_innermost(recorder, label);
}

/* The text is made before the claim, since printf may reach instrumented code. */
EXPORTED void prof_tag(const char *format, ...) {
  static atomic_bool warned;
  lifecycle_start();
  if (!control_is_recording()) return;
  int saved_errno = errno;
  struct scratch scratch = {0};
  char usual[USUAL_SIZE], *tag = usual;
  va_list arguments, again;
  va_start(arguments, format);
  va_copy(again, arguments);
  int size = format ? vsnprintf(usual, sizeof usual, format, arguments) : -1;
  if (size >= USUAL_SIZE && (tag = scratch_allocate(&scratch, (size_t)size + 1, 1)))
    vsnprintf(tag, (size_t)size + 1, format, again);
  va_end(again);
  va_end(arguments);

  if (size >= 0 && tag) {
    struct boundary boundary = boundary_visit(STACK_POSITION());
    if (boundary.recorder) tag_innermost(boundary.recorder, tag);
    boundary_close(boundary);
  } else if (first_time(&warned)) {
    warn("prof_tag could not make its text, and is ignored; pass a format that printf takes");
  }
  scratch_free(&scratch);
  errno = saved_errno;
}
