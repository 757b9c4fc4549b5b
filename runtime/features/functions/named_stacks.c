#include "features/functions/named_stacks.h"

#include <string.h>

#include "features/functions/locations.h"
#include "features/functions/openers.h"
#include "features/sampling/sample.h"

struct builder {
  struct function_table *table;
  const struct stack_node *nodes;
  const struct location **locations;
  struct index_entry *ranges; /* by label */
  const uint32_t *openers;    /* see openers.h */
  struct function_state {
    uint32_t range;      /* plus 1, if the function is marked */
    uint32_t last_stack; /* that added to its total */
  } *functions;

  /* The stack in hand. */
  uint32_t leaf, frame;
  uint64_t samples, cpu_ns;
  uint32_t path[4 * MOST_STACK_ENTRIES]; /* its nodes, innermost first */
};

enum { LONGEST_BARE_NAME = 128 };

/* The last part of a name, without arguments, parameters, a tag or a lambda's number. Compilers
 * spell those in many ways, and within one frame this is enough to tell a marked function by. */
static void bare_name(const char *name, char bare[LONGEST_BARE_NAME]) {
  size_t size = 0;
  for (int depth = 0; *name; name++) {
    bool is_operator =
        size >= strlen("operator") && memcmp(bare, "operator", strlen("operator")) == 0;
    if (is_operator) break;
    depth += !!strchr("<([", *name);
    if (!depth && *name == ':') size = 0;
    if (!depth && !strchr(": ", *name) && size + 1 < LONGEST_BARE_NAME) bare[size++] = *name;
    depth -= depth && strchr(">)]", *name);
  }
  bare[size] = '\0';
  bare[strcspn(bare, "@#")] = '\0';
}

/* Where the marked function is among those of a location, from `first` on; or the location's depth.
 */
static uint32_t find_marked(const struct builder *builder, const struct location *location,
                            uint32_t first, const struct stack_entry *range) {
  char wanted[LONGEST_BARE_NAME], found[LONGEST_BARE_NAME];
  if (range->kind != ENTRY_CALL) return location->depth;
  bare_name(range->label->text, wanted);
  for (; first < location->depth; first++) {
    bare_name(builder->table->profile->functions[location->functions[first]].name, found);
    if (strcmp(wanted, found) == 0) break;
  }
  return first;
}

static uint32_t range_named(struct builder *builder, const char *label) {
  const struct index_entry *entry = table_entry(builder->table, &builder->ranges, label, 0);
  return entry ? entry->index : PROFILE_NONE;
}

/* Goes one level down the tree. A function's calls of itself stay in one frame. */
static void enter(struct builder *builder, uint32_t function, uint32_t range) {
  struct profile *profile = builder->table->profile;
  if (function != PROFILE_NONE) {
    struct function_state *state = &builder->functions[function];
    if (range == PROFILE_NONE) range = state->range - 1;
    if (state->last_stack != builder->leaf) {
      profile->functions[function].total_ns += builder->cpu_ns;
      profile->functions[function].total_samples += builder->samples;
    }
    state->last_stack = builder->leaf;
  }
  const struct profile_frame *frame =
      builder->frame == PROFILE_NONE ? NULL : &profile->frames[builder->frame];
  if ((function == PROFILE_NONE && range == PROFILE_NONE) ||
      (frame && frame->function == function && frame->range == range))
    return;
  builder->frame = table_frame(builder->table, builder->frame, function, range);
}

static void enter_functions(struct builder *builder, const struct location *location,
                            uint32_t *next, uint32_t end) {
  for (; *next < end; ++*next) enter(builder, location->functions[*next], PROFILE_NONE);
}

static void add_self(struct builder *builder, const struct location *location) {
  struct profile *profile = builder->table->profile;
  uint32_t function = location->functions[location->depth - 1];
  uint32_t line = location->file
                      ? table_line(builder->table, function, location->file, location->line)
                      : PROFILE_NONE;
  if (builder->table->is_out_of_memory) return;
  profile->functions[function].self_ns += builder->cpu_ns;
  profile->functions[function].samples += builder->samples;
  profile->frames[builder->frame].self_ns += builder->cpu_ns;
  profile->frames[builder->frame].samples += builder->samples;
  if (line == PROFILE_NONE) return;
  profile->lines[line].self_ns += builder->cpu_ns;
  profile->lines[line].samples += builder->samples;
}

/* How many of a location's functions were running already where a range began. */
static uint32_t shared_depth(const struct location *location, const struct location *beginning) {
  uint32_t depth = location->depth ? 1 : 0;
  while (beginning && depth < location->depth && depth < beginning->depth &&
         location->functions[depth] == beginning->functions[depth])
    depth++;
  return depth;
}

/* A marked function and its range share a frame. Any other range comes under the function that it
 * began in. */
static void add_stack(struct builder *builder) {
  static const struct location nowhere = {0};
  const struct location *location = &nowhere;
  uint32_t depth = 0, next = 0;
  for (uint32_t node = builder->leaf; node && depth < LENGTH_OF(builder->path);
       node = builder->openers[node] ? builder->openers[node] : builder->nodes[node].parent)
    builder->path[depth++] = node;
  for (builder->frame = PROFILE_NONE; depth--;) {
    const struct stack_entry *entry = &builder->nodes[builder->path[depth]].entry;
    if (!entry->label) {
      enter_functions(builder, location, &next, location->depth);
      location = builder->locations[builder->path[depth]];
      next = 0;
      continue;
    }
    if (entry->kind == ENTRY_INHERITED) {
      /* What the opener was doing inside its range has nothing to do with this thread. */
      location = &nowhere;
      next = 0;
      if (builder->openers[builder->path[depth]]) continue;
    }
    uint32_t marked = find_marked(builder, location, next, entry);
    bool is_function = marked < location->depth;
    enter_functions(builder, location, &next,
                    is_function ? marked
                                : shared_depth(location, builder->locations[builder->path[depth]]));
    enter(builder, is_function ? location->functions[next++] : PROFILE_NONE,
          range_named(builder, entry->label->text));
  }
  enter_functions(builder, location, &next, location->depth);
  if (location->depth) add_self(builder, location);
}

/* A sample may fall in a marked function just outside its range, and must not make a second frame
 * for it. */
static void find_marked_functions(struct builder *builder, const bool *is_wanted, uint32_t count) {
  struct profile *profile = builder->table->profile;
  for (uint32_t range = 0; range < profile->range_count; range++) {
    struct index_entry *entry =
        table_entry(builder->table, &builder->ranges, profile->ranges[range].label, 0);
    if (entry) entry->index = range;
  }
  for (uint32_t node = 1; node < count; node++) {
    if (!is_wanted[node] || builder->nodes[node].entry.kind != ENTRY_CALL) continue;
    const struct stack_entry *entry = &builder->nodes[node].entry;
    uint32_t frame = builder->nodes[node].parent, range = range_named(builder, entry->label->text);
    while (frame && builder->nodes[frame].entry.label) frame = builder->nodes[frame].parent;
    uint32_t marked = frame ? find_marked(builder, builder->locations[frame], 0, entry) : 0;
    if (!frame || marked == builder->locations[frame]->depth || range == PROFILE_NONE) continue;
    if (!strstr(entry->label->text, " ["))
      builder->functions[builder->locations[frame]->functions[marked]].range = range + 1;
  }
}

void named_stacks_add(struct function_table *table) {
  uint32_t count;
  const struct stack_node *nodes = stacks_nodes(&count);
  struct builder *builder = scratch_allocate(table->scratch, 1, sizeof *builder);
  bool *is_wanted = scratch_allocate(table->scratch, count, sizeof *is_wanted);
  /* Naming takes a while, and samples that come meanwhile are not of this profile. */
  struct weight {
    uint64_t samples, cpu_ns;
  } *weights = scratch_allocate(table->scratch, count, sizeof *weights);
  if ((table->is_out_of_memory = !builder || !is_wanted || !weights)) return;
  for (uint32_t node = count; node-- > 1;) {
    weights[node] = (struct weight){nodes[node].samples, nodes[node].cpu_ns};
    if ((is_wanted[node] |= weights[node].samples != 0)) is_wanted[nodes[node].parent] = true;
  }
  builder->table = table;
  builder->nodes = nodes;
  builder->openers = openers_find(table, nodes, is_wanted, count);
  builder->locations = locations_find(table, nodes, is_wanted, count);
  builder->functions =
      scratch_allocate(table->scratch, table->profile->function_count, sizeof *builder->functions);
  if ((table->is_out_of_memory = !builder->openers || !builder->locations || !builder->functions))
    return;

  find_marked_functions(builder, is_wanted, count);
  for (builder->leaf = 1; builder->leaf < count && !table->is_out_of_memory; builder->leaf++) {
    if (!(builder->samples = weights[builder->leaf].samples)) continue;
    builder->cpu_ns = weights[builder->leaf].cpu_ns;
    table->profile->sampling.samples += builder->samples;
    table->profile->sampling.sampled_ns += builder->cpu_ns;
    add_stack(builder);
  }
}
