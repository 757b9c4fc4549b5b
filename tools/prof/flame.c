#include "flame.h"

#include <string.h>

#include "cli.h"
#include "report/files.h"
#include "view.h"

/* What a node has without its children. No frame can have a width below 0. */
static int128 own_value(const struct profile *profile, const struct profile_node *node,
                        struct flame_value value) {
  enum figure column = value.column;
  if (value.is_counter)
    return amount_in(node->counted, value.counter) > 0 ? amount_in(node->counted, value.counter)
                                                       : 0;
  if (column == FIGURE_TOTAL || column == FIGURE_SELF) return node->self_ns;
  if (column == FIGURE_COUNT) return node->count;
  return figures[column].kind == KIND_WORK ? node->work[figures[column].index]
                                           : *figure_in(&profile->ranges[node->range], column);
}

static bool adds_up(struct flame_value value) {
  return value.is_counter || value.column <= FIGURE_SELF || figures[value.column].kind == KIND_WORK;
}

/* The stacks that pass through no match have no value. One that is cut short keeps its value, so
 * that the frames above the cut keep their widths. */
static const int128 *own_values(const struct profile *profile, struct flame_value value) {
  int128 *values = allocate(profile->node_count, sizeof *values);
  for (size_t i = profile->node_count; i-- > 0;) {
    const struct profile_node *node = &profile->nodes[i];
    if (!node->view.is_outside_matches) values[i] += own_value(profile, node, value);
    if (!node->view.is_hidden) continue;
    if (node->parent != PROFILE_NO_PARENT && adds_up(value)) values[node->parent] += values[i];
    values[i] = 0;
  }
  return values;
}

/* Readers split frames at semicolons, and take a last word that is a number for a second value. */
static const char *folded_name(const char *label) {
  const char *space = strrchr(label, ' ');
  if (space && space[1 + strspn(space + 1, "0123456789.")] != '\0') space = NULL;
  char *name = allocate(strlen(label) + 1, strlen("\\x00")), *next = name;
  for (; *label; label++) {
    if (*label == ';' || label == space)
      next = stpcpy(stpcpy(next, "\\x"), spell_hex_byte((unsigned char)*label).text);
    else
      *next++ = *label;
  }
  return *name ? name : "(empty)";
}

void flame_write_folded(struct text *out, const struct profile *profile, struct flame_value value) {
  const char **names = allocate(profile->range_count, sizeof *names);
  for (size_t i = 0; i < profile->range_count; i++)
    names[i] = folded_name(profile->ranges[i].label);
  uint32_t *path = allocate(profile->node_count, sizeof *path);
  const int128 *values = own_values(profile, value);
  for (uint32_t leaf = 0; leaf < profile->node_count; leaf++) {
    int128 own = values[leaf];
    size_t depth = 0;
    for (uint32_t node = leaf; own && node != PROFILE_NO_PARENT; node = profile->nodes[node].parent)
      path[depth++] = profile->nodes[node].range;
    while (depth--) text_format(out, "%s%s", names[path[depth]], depth ? ";" : " ");
    if (own) text_format(out, "%s\n", spell_amount(own).text);
  }
}

/* Slot 0 is the root that holds all the others, and node N is in slot N + 1. */
struct slot {
  int128 value;
  uint32_t parent, first_child, next_sibling;
};

void flame_write_tree(struct text *out, const struct profile *profile, struct flame_value value) {
  struct slot *slots = allocate(profile->node_count + 1, sizeof *slots);
  const int128 *values = own_values(profile, value);
  for (uint32_t index = (uint32_t)profile->node_count; index > 0; index--) {
    const struct profile_node *node = &profile->nodes[index - 1];
    if (node->view.is_hidden) continue;
    struct slot *slot = &slots[index];
    slot->value += values[index - 1];
    slot->parent = node->parent == PROFILE_NO_PARENT ? 0 : node->parent + 1;
    slot->next_sibling = slots[slot->parent].first_child;
    slots[slot->parent].first_child = index;
    slots[slot->parent].value += slot->value;
  }

  uint32_t index = 0;
  do {
    text_string(out, "{\"name\": ");
    json_write_string(out, index ? profile->ranges[profile->nodes[index - 1].range].label : "all");
    if (!index && view_note(profile)) {
      text_string(out, ", \"note\": ");
      json_write_string(out, view_note(profile));
    }
    text_format(out, ", \"value\": %s, \"children\": [", spell_amount(slots[index].value).text);
    if (slots[index].first_child) {
      index = slots[index].first_child;
      continue;
    }
    for (; index && !slots[index].next_sibling; index = slots[index].parent) text_string(out, "]}");
    text_string(out, index ? "]},\n" : "]}\n");
    index = slots[index].next_sibling;
  } while (index);
}
