#include "call_graph.h"

#include "base/sort.h"
#include "cli.h"
#include "profile/recursion.h"

struct weight {
  uint64_t ns, samples;
};

/* What a call of the tree weighs. */
struct figures {
  uint64_t count, self_calls, worker_ns;
  struct weight self, total;
  struct weight
      of_inner_calls; /* the part of the total in which its caller's name is entered again */
  uint32_t highest_reentered; /* the lowest `outer` at or under it */
};

struct tree {
  struct tree_call *calls;
  struct figures *figures;
  size_t count, name_count;
};

static void add_weight(struct weight *sum, struct weight part) {
  sum->ns += part.ns;
  sum->samples += part.samples;
}

static void add_up(const struct tree *tree) {
  for (size_t i = 0; i < tree->count; i++)
    tree->figures[i].highest_reentered = tree->calls[i].outer;
  for (size_t i = tree->count; i-- > 0;) {
    const struct tree_call *call = &tree->calls[i];
    struct figures *own = &tree->figures[i];
    add_weight(&own->total, own->self);
    if (call->outer != PROFILE_NONE)
      add_weight(&tree->figures[call->outer_callee].of_inner_calls, own->total);
    if (call->parent == PROFILE_NONE) continue;
    struct figures *parent = &tree->figures[call->parent];
    add_weight(&parent->total, (struct weight){own->total.ns - own->worker_ns, own->total.samples});
    parent->highest_reentered =
        (uint32_t)min_u64(parent->highest_reentered, own->highest_reentered);
  }
}

/* Calls come in order of their pair of names, so an edge that exists is the last of its list. */
static struct call_edge *edge_to(struct call_edges *list, uint32_t other) {
  if (!list->count || list->edges[list->count - 1].other != other) {
    list->edges = room_for_one_more(list->edges, list->count, sizeof *list->edges);
    list->edges[list->count++] = (struct call_edge){.other = other};
  }
  return &list->edges[list->count - 1];
}

static uint32_t caller_of(const struct tree *tree, uint32_t call) {
  uint32_t parent = tree->calls[call].parent;
  return parent == PROFILE_NONE ? PROFILE_NONE : tree->calls[parent].name;
}

static void add_to_callers(const struct tree *tree, uint32_t index, struct call_vertex *vertex) {
  const struct figures *own = &tree->figures[index];
  struct call_edge *edge = edge_to(&vertex->callers, caller_of(tree, index));
  edge->count += own->count;
  if (tree->calls[index].outer != PROFILE_NONE) {
    edge->is_recursive = true;
    vertex->recursive_count += own->count;
    return;
  }
  edge->has_time = true;
  edge->count += own->total.samples;
  edge->total_ns += own->total.ns;
  vertex->callers.total_ns += own->total.ns;
}

static void add_to_callees(const struct tree *tree, uint32_t index, struct call_vertex *vertex) {
  const struct figures *own = &tree->figures[index];
  struct call_edge *edge = edge_to(&vertex->callees, tree->calls[index].name);
  edge->has_time = tree->calls[index].name != caller_of(tree, index);
  edge->is_recursive |= own->highest_reentered <= tree->calls[index].parent;
  edge->count += own->count + own->total.samples - own->of_inner_calls.samples;
  /* Inner calls on OpenMP workers may be longer than the call around them. */
  uint64_t ns = own->total.ns - min_u64(own->total.ns, own->of_inner_calls.ns);
  edge->total_ns += ns;
  vertex->callees.total_ns += ns;
}

static void add_self_calls(struct call_edges *list, uint32_t name, uint64_t count) {
  struct call_edge *edge = list->edges, *end = edge + list->count;
  while (edge < end && edge->other != name) edge++;
  if (edge == end) edge = edge_to(list, name);
  edge->is_recursive = true;
  edge->count += count;
}

/* Folding cuts loops out of a path. If the innermost call of a name was in one, its time shows
 * under the callee of an earlier call. Both callees lead to recursion, and their sum stays exact.
 */
static void mark_shared_time(const struct call_edges *callees) {
  size_t loops = 0;
  for (size_t i = 0; i < callees->count; i++)
    loops += callees->edges[i].is_recursive && callees->edges[i].has_time;
  for (size_t i = 0; loops > 1 && i < callees->count; i++)
    callees->edges[i].is_estimate = callees->edges[i].is_recursive;
}

static int by_names(uint32_t a, uint32_t b, const void *context) {
  const struct tree *tree = context;
  int order = compare_u64(caller_of(tree, a), caller_of(tree, b));
  return order ? order : compare_u64(tree->calls[a].name, tree->calls[b].name);
}

static struct call_vertex *make_graph(const struct tree *tree) {
  struct call_vertex *graph = allocate(tree->name_count, sizeof *graph);
  uint64_t *self_calls = allocate(tree->name_count, sizeof *self_calls);
  uint32_t *order = allocate(tree->count, sizeof *order);
  add_up(tree);
  for (uint32_t i = 0; i < tree->count; i++) order[i] = i;
  sort_indices(order, tree->count, by_names, tree);
  for (const uint32_t *call = order; call < order + tree->count; call++) {
    uint32_t name = tree->calls[*call].name, caller = caller_of(tree, *call);
    graph[name].self_ns += tree->figures[*call].self.ns;
    graph[name].self_samples += tree->figures[*call].self.samples;
    self_calls[name] += tree->figures[*call].self_calls;
    add_to_callers(tree, *call, &graph[name]);
    if (caller != PROFILE_NONE) add_to_callees(tree, *call, &graph[caller]);
  }
  for (uint32_t name = 0; name < tree->name_count; name++) {
    graph[name].callees.total_ns += graph[name].self_ns;
    mark_shared_time(&graph[name].callees);
    if (!self_calls[name]) continue;
    graph[name].recursive_count += self_calls[name];
    add_self_calls(&graph[name].callers, name, self_calls[name]);
    add_self_calls(&graph[name].callees, name, self_calls[name]);
  }
  return graph;
}

struct call_vertex *call_graph_of_ranges(const struct profile *profile) {
  struct tree tree = {recursion_in_nodes(profile, &heap),
                      allocate(profile->node_count, sizeof *tree.figures), profile->node_count,
                      profile->range_count};
  require_memory(tree.calls);
  for (size_t i = 0; i < tree.count; i++) {
    const struct profile_node *node = &profile->nodes[i];
    tree.figures[i] = (struct figures){node->count - node->self_calls, node->self_calls,
                                       node->worker_ns, .self = {.ns = node->self_ns}};
  }
  return make_graph(&tree);
}

/* A frame that is only a range is passed over: its callees are those of the function around it. */
struct call_vertex *call_graph_of_functions(const struct profile *profile) {
  struct tree tree = {allocate(profile->frame_count, sizeof *tree.calls),
                      allocate(profile->frame_count, sizeof *tree.figures), 0,
                      profile->function_count};
  uint32_t *call_of = allocate(profile->frame_count, sizeof *call_of);
  for (size_t i = 0; i < profile->frame_count; i++) {
    const struct profile_frame *frame = &profile->frames[i];
    uint32_t call = frame->parent == PROFILE_NONE ? PROFILE_NONE : call_of[frame->parent];
    if (frame->function != PROFILE_NONE && frame->total_samples &&
        (call == PROFILE_NONE || tree.calls[call].name != frame->function)) {
      tree.calls[tree.count] = (struct tree_call){.parent = call, .name = frame->function};
      call = (uint32_t)tree.count++;
    }
    if ((call_of[i] = call) != PROFILE_NONE)
      add_weight(&tree.figures[call].self, (struct weight){frame->self_ns, frame->samples});
  }
  require_memory(recursion_find(tree.calls, tree.count, tree.name_count, &heap));
  return make_graph(&tree);
}
