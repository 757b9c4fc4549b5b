/* Makes seeded random calls among labels that all call each other, on a fake clock. The tree must
 * agree with the table, and the call graph with a model that sees the whole stack. */
#include <stdlib.h>
#include <string.h>

#include "call_graph.h"
#include "cli.h"
#include "fake_clock.h"
#include "prof/abi.h"
#include "prof/prof.h"
#include "snapshot/snapshot.h"
#include "unit.h"

/* What call_graph.c needs of prof. */
struct scratch heap;
void *allocate(size_t count, size_t size) { return scratch_allocate(&heap, count, size); }
void *room_for_one_more(void *items, size_t count, size_t size) {
  char *more = allocate(count + 1, size);
  return count ? memcpy(more, items, count * size) : more;
}
void fail_for_memory(void) { abort(); }
void(fail)(const char *format, ...) {
  print_error("%s\n", format);
  abort();
}

enum { LABELS = 9, NO_CALLER = LABELS, DEEPEST = 60, FRAME_SIZE = 64 };

static const char *const names[LABELS] = {"0", "1", "2", "3", "4", "5", "6", "7", "8"};
static struct prof_abi_site sites[LABELS];

static struct model {
  int stack[DEEPEST], depth;
  uint64_t tokens[DEEPEST];
  uint64_t total[LABELS];
  /* By caller and callee. */
  uint64_t calls[LABELS + 1][LABELS], of_outermost[LABELS + 1][LABELS],
      of_innermost[LABELS][LABELS];
} model;

static int pick(int choices) { return (int)(lrand48() % choices); }
static int caller_at(int level) { return level ? model.stack[level - 1] : NO_CALLER; }

static void pass_time(uint64_t ticks) {
  unsigned outside = 0, inside = 0;
  for (int up = 0, down = model.depth - 1; down >= 0; up++, down--) {
    if (!(outside & 1u << model.stack[up])) {
      model.total[model.stack[up]] += ticks;
      model.of_outermost[caller_at(up)][model.stack[up]] += ticks;
    }
    if (up && !(inside & 1u << model.stack[down]))
      model.of_innermost[model.stack[down]][model.stack[down + 1]] += ticks;
    outside |= 1u << model.stack[up];
    inside |= 1u << model.stack[down];
  }
  fake_now += ticks;
}

static void end_call(void) { prof_abi_end(model.tokens[--model.depth]); }

/* Leaves some calls open, as a snapshot may find them. */
static void make_calls(int label_count, int steps) {
  const char *stack = __builtin_frame_address(0);
  while (model.depth) end_call();
  prof_reset();
  model = (struct model){0};
  for (; steps--; pass_time(1 + pick(100))) {
    if (model.depth == DEEPEST || (model.depth && pick(2))) {
      end_call();
      continue;
    }
    int level = model.depth++, label = model.stack[level] = pick(label_count);
    model.calls[caller_at(level)][label]++;
    sites[label].label = names[label];
    model.tokens[level] = prof_abi_begin(&sites[label], stack - (ptrdiff_t)level * FRAME_SIZE);
  }
}

static int label_of(const struct profile *profile, uint32_t range) {
  return range == PROFILE_NONE ? NO_CALLER : profile->ranges[range].label[0] - '0';
}

static void check_paths(const struct profile *profile) {
  uint64_t held[LABELS] = {0};
  unsigned *labels = allocate(profile->node_count, sizeof *labels);
  for (size_t i = 0; i < profile->node_count; i++) {
    const struct profile_node *node = &profile->nodes[i];
    labels[i] = 1u << label_of(profile, node->range);
    if (node->parent != PROFILE_NO_PARENT) {
      labels[i] |= labels[node->parent];
      assert_int_not_equal(node->range, profile->nodes[node->parent].range);
    }
    for (int label = 0; label < LABELS; label++)
      if (labels[i] & 1u << label) held[label] += node->self_ns;
  }
  assert_memory_equal(held, model.total, sizeof held);
}

static void check_callers(const struct profile *profile, int label, struct call_edges callers) {
  uint64_t calls[LABELS + 1] = {0}, time[LABELS + 1] = {0};
  for (const struct call_edge *edge = callers.edges; callers.count--; edge++) {
    calls[label_of(profile, edge->other)] = edge->count;
    time[label_of(profile, edge->other)] = edge->total_ns;
  }
  for (int caller = 0; caller <= NO_CALLER; caller++) {
    assert_int_equal(calls[caller], model.calls[caller][label]);
    if (!profile->is_tree_regrouped)
      assert_int_equal(time[caller], model.of_outermost[caller][label]);
  }
}

static void check_callees(const struct profile *profile, int label,
                          const struct call_vertex *vertex) {
  uint64_t whole = vertex->self_ns;
  for (size_t i = 0; i < vertex->callees.count; i++) {
    const struct call_edge *edge = &vertex->callees.edges[i];
    int callee = label_of(profile, edge->other);
    assert_int_equal(edge->count, model.calls[label][callee]);
    if (!edge->is_estimate && !profile->is_tree_regrouped)
      assert_int_equal(edge->total_ns, model.of_innermost[label][callee]);
    whole += edge->total_ns;
  }
  assert_int_equal(whole, model.total[label]);
}

/* Returns the number of nodes. */
static size_t check(bool is_regrouped) {
  struct profile profile = {0};
  assert_true(snapshot_take(&profile, SNAPSHOT_MERGED, &heap));
  assert_int_equal(profile.is_tree_regrouped, is_regrouped);
  check_paths(&profile);
  const struct call_vertex *graph = call_graph_of_ranges(&profile);
  for (uint32_t range = 0; range < profile.range_count; range++) {
    int label = label_of(&profile, range);
    assert_int_equal(profile.ranges[range].total_ns, model.total[label]);
    assert_int_equal(graph[range].callers.total_ns, model.total[label]);
    check_callers(&profile, label, graph[range].callers);
    check_callees(&profile, label, &graph[range]);
  }
  scratch_free(&heap);
  return profile.node_count;
}

TEST(depth_and_calls_do_not_grow_the_tree) {
  make_calls(1, 20000);
  assert_int_equal(check(false), 1);
  make_calls(2, 20000); /* a > b > a > b, and the same from b */
  assert_int_equal(check(false), 8);
}

TEST(the_tree_and_the_call_graph_agree_with_the_stack) {
  for (int seed = 1; seed <= 600; seed++) {
    srand48(seed);
    make_calls(2 + seed % 5, 200);
    check(false);
  }
}

/* Regrouping lasts, so this comes last. Folding alone would make a node for most of these calls. */
TEST(a_tree_with_too_many_paths_is_regrouped) {
  make_calls(LABELS, 1500000);
  assert_in_range(check(true), 1, NODES_BEFORE_REGROUPING + (LABELS * LABELS << LABELS));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(depth_and_calls_do_not_grow_the_tree),
      cmocka_unit_test(the_tree_and_the_call_graph_agree_with_the_stack),
      cmocka_unit_test(a_tree_with_too_many_paths_is_regrouped)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
