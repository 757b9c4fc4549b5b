#include "record/sampler.h"

#include "base/clock.h"
#include "base/system.h"
#include "features/open_labels/open_labels.h"
#include "record/claim.h"

enum { UNKNOWN_CONTEXT, ROOT_CONTEXT, DEEPEST_CONTEXT = 256, MOST_RANGES_TO_PLACE = 16 };

/* Its cursor matches no token. */
static struct sampler no_sampler = {.mode = MODE_NEVER_FAST};
_Thread_local struct sampler *this_sampler INITIAL_EXEC = &no_sampler;

static uint32_t place_of(uint32_t context) { return UNKNOWN_PLACE + context * TOKEN_SERIAL; }

/* With a new upper half, so that the ends of earlier calls change nothing. */
static void move_to_root(struct recorder *recorder, struct sampler *sampler) {
  struct open_range unique = {.token = recorder->next_token | TOKEN_UNTIMED};
  recorder->bottom.cursor = cursor_in_range(&unique, place_of(ROOT_CONTEXT));
  STORE_RELAXED(sampler->cursor, recorder->bottom.cursor);
}

struct sampler *sampler_new(struct recorder *recorder) {
  if (!(LOAD_RELAXED(control_mode) & MODE_ADAPTIVE)) return NULL;
  struct sampler *sampler = system_map(SAMPLER_SIZE);
  if (!sampler) return NULL;
  STORE_RELAXED(sampler->mode, MODE_NEVER_FAST);
  sampler->random_state = clock_now() + recorder->index;
  sampler->tables->contexts[ROOT_CONTEXT] = (struct context){
      .node = &recorder->tree.root, .path = &empty_path, .place = place_of(ROOT_CONTEXT)};
  sampler->context_count = ROOT_CONTEXT + 1;
  move_to_root(recorder, sampler);
  return sampler;
}

void sampler_clear(struct recorder *recorder) {
  for (struct passage *passage = recorder->sampler->passages; passage; passage = passage->next) {
    STORE_RELAXED(passage->turnstile->calls_to_skip, 0);
    passage->granted = 0;
    passage->unpriced = passage->calls = 0;
  }
  move_to_root(recorder, recorder->sampler);
}

static bool holds(const struct label_path *path, const struct label *label) {
  while (path->label && path->label != label) path = path->outer;
  return path->label;
}

static uint32_t deeper_context(struct sampler *sampler, const struct context *from,
                               struct node *node) {
  uint32_t index = sampler->context_count++;
  sampler->tables->contexts[index] = (struct context){node,
                                                      path_extend(from->path, node->label),
                                                      place_of(index),
                                                      from->place,
                                                      from->depth + 1,
                                                      index,
                                                      0};
  return index;
}

static uint32_t alike_context(struct sampler *sampler, const struct context *from,
                              struct node *node) {
  uint32_t index = from->first_alike;
  while (index && sampler->tables->contexts[index].node != node)
    index = sampler->tables->contexts[index].next_alike;
  if (index) return index;
  struct context *first = &sampler->tables->contexts[from->first_alike];
  index = sampler->context_count++;
  sampler->tables->contexts[index] =
      (struct context){node,        from->path,        place_of(index),  from->place,
                       from->depth, from->first_alike, first->next_alike};
  SIGNAL_FENCE();
  return first->next_alike = index;
}

/* If its turnstile in the table is free. A new context takes that one's number for its place. */
static void take_turnstile(struct sampler *sampler, struct passage *passage) {
  uint32_t number =
      sampler_hash(passage->from, LOAD_RELAXED(passage->label->first_site)) % TURNSTILES;
  struct turnstile *turnstile = &sampler->tables->turnstiles[number];
  if (turnstile->label) return;
  *turnstile = (struct turnstile){passage->label, passage->from,
                                  passage->is_recursive ? passage->to : 0, 0, passage};
  passage->turnstile = turnstile;
  if (!passage->is_recursive)
    passage->to = sampler->tables->contexts[passage->context].place =
        number * TOKEN_SERIAL | TOKEN_UNTIMED;
}

/* Each passage makes one context at most. */
static struct passage *new_passage(struct recorder *recorder, uint64_t cursor,
                                   struct label *label) {
  struct sampler *sampler = recorder->sampler;
  const struct context *from = sampler_context(sampler, cursor);
  if (!from->node || from->depth == DEEPEST_CONTEXT ||
      sampler->passage_count + ROOT_CONTEXT + 1 >= MOST_CONTEXTS)
    return NULL;
  struct edge edge = tree_edge(&recorder->tree, from->node, label);
  struct passage *passage =
      edge.node->label == label ? arena_allocate(&recorder->arena, sizeof *passage) : NULL;
  if (!passage) return NULL;
  sampler->passage_count++;
  bool is_recursive = holds(from->path, label);
  uint32_t to = (is_recursive ? alike_context : deeper_context)(sampler, from, edge.node);
  struct passage *_Atomic *bucket =
      &sampler->tables->buckets[sampler_hash(cursor, label) % SAMPLER_BUCKETS];
  *passage = (struct passage){.label = label,
                              .from = (uint32_t)cursor,
                              .to = sampler->tables->contexts[to].place,
                              .context = to,
                              .turnstile = &passage->own_turnstile,
                              .next_in_bucket = LOAD_RELAXED(*bucket),
                              .is_recursive = is_recursive,
                              .stats = edge.stats,
                              .node = edge.node,
                              .parent = from->node,
                              .next = sampler->passages};
  take_turnstile(sampler, passage);
  SIGNAL_FENCE();
  sampler->passages = passage;
  STORE_RELEASE(*bucket, passage);
  return passage;
}

struct passage *sampler_passage(struct recorder *recorder, struct label *label) {
  uint64_t cursor = LOAD_RELAXED(recorder->sampler->cursor);
  struct passage *passage = sampler_find(recorder->sampler, cursor, label);
  return passage ? passage : new_passage(recorder, cursor, label);
}

void sampler_place_from(struct recorder *recorder, struct open_range *lowest) {
  struct sampler *sampler = recorder->sampler;
  STORE_RELAXED(sampler->cursor, lowest->caller_cursor);
  for (struct open_range *range = lowest; range != recorder->top->above; range = range->above) {
    const struct passage *passage = sampler_passage(recorder, range->stats->label);
    sampler_enter(sampler, range, passage);
    if (range->is_untimed)
      range->node = range->below->node;
    else if (passage)
      range->node = passage->node;
  }
}

void sampler_return_under_markers(struct recorder *recorder, uint64_t token) {
  struct open_range *range = recorder->top;
  for (int count = 0; range->kind == RANGE_MARKER && count < MOST_RANGES_TO_PLACE;
       count++, range = range->below) {
    if ((range->caller_cursor ^ token) >> 32) continue;
    range->caller_cursor = token;
    sampler_place_from(recorder, range);
    return;
  }
}

struct node *sampler_untimed_node(struct recorder *recorder) {
  struct sampler *sampler = recorder->sampler;
  if (!sampler || LOAD_RELAXED(sampler->cursor) == recorder->top->cursor) return NULL;
  struct node *node = sampler_here(sampler)->node;
  return node && node->label ? node : NULL;
}
