#include "features/foreign_marks/nesting.h"

#include "record/entry_points.h"
#include "record/markers.h"
#include "record/observer.h"
#include "record/slow_path.h"

struct pushed {
  struct pushed *below, *above; /* the entries above the top are spare */
  struct label *label;
  uint32_t site_flags;
};

struct push_stack {
  struct push_stack *next;
  const void *key;
  struct pushed bottom, *top;
  uint32_t depth;
  uint64_t dropped; /* pushes that found no room, whose pops are still to come */
};

extern HIDDEN struct observer nesting_observer;

static struct push_stack **stacks_of(const struct recorder *recorder) {
  return (struct push_stack **)SLOT(nesting_observer, PER_RECORDER, recorder);
}

/* An empty stack serves for a new key, so the list grows only with the keys in use at once. NULL if
 * memory ran out. */
static struct push_stack *stack_for(struct recorder *recorder, const void *key) {
  struct push_stack *empty = NULL;
  for (struct push_stack *stack = *stacks_of(recorder); stack; stack = stack->next) {
    if (stack->key == key) return stack;
    if (!stack->depth && !stack->dropped) empty = stack;
  }
  if (!empty) {
    if (!(empty = record_allocate(&recorder->arena, sizeof *empty))) return NULL;
    *empty = (struct push_stack){.next = *stacks_of(recorder), .top = &empty->bottom};
    SIGNAL_FENCE();
    *stacks_of(recorder) = empty;
  }
  empty->key = key;
  return empty;
}

static bool make_room(struct recorder *recorder, struct push_stack *stack) {
  static struct limit limit = {
      .most = MAX_OPEN_MARKERS, "ranges pushed on one thread", "look for a push with no pop"};
  if (stack->depth == limit.most) limit_reached(&limit);
  if (stack->dropped || stack->depth == limit.most) return false;
  if (stack->top->above) return true;
  struct pushed *spare = record_allocate(&recorder->arena, sizeof *spare);
  if (spare) spare->below = stack->top;
  SIGNAL_FENCE();
  stack->top->above = spare;
  return spare;
}

static void mark(struct label *label, uint32_t site_flags) {
  struct prof_abi_site site = label_as_site(label, site_flags);
  second_tier.marker(&site, 0);
}

int nesting_push(const void *key, struct label *label, uint32_t site_flags) {
  struct slow_path path = slow_path_attach(STACK_POSITION());
  struct push_stack *stack = path.recorder ? stack_for(path.recorder, key) : NULL;
  int depth = stack ? (int)stack->depth : -1;
  bool has_room = stack && make_room(path.recorder, stack);
  if (has_room) {
    stack->top = stack->top->above;
    stack->top->label = label;
    stack->top->site_flags = site_flags;
    stack->depth++;
  } else if (stack) {
    stack->dropped++;
    slow_path_count_lost_call();
  }
  slow_path_leave(path);
  if (has_room) mark(label, site_flags);
  return depth;
}

int nesting_pop(const void *key) {
  struct slow_path path = slow_path_attach(STACK_POSITION());
  struct push_stack *stack = path.recorder ? stack_for(path.recorder, key) : NULL;
  struct pushed popped = {0};
  int depth = -1;
  if (stack && stack->dropped) {
    stack->dropped--;
    depth = (int)stack->depth;
  } else if (stack && stack->top->below) {
    popped = *stack->top;
    stack->top = popped.below;
    depth = (int)--stack->depth;
  }
  slow_path_leave(path);
  if (popped.label) mark(popped.label, popped.site_flags | PROF_ABI_SITE_MARKER_END);
  return depth;
}

static void thread_finished(struct recorder *recorder) {
  for (struct push_stack *stack = *stacks_of(recorder); stack; stack = stack->next) {
    stack->top = &stack->bottom;
    stack->dropped = stack->depth = 0;
  }
}

struct observer nesting_observer = {.slot_sizes = {[PER_RECORDER] = sizeof(struct push_stack *)},
                                    .thread_finished = thread_finished};
