#include "flame.h"

#include <string.h>

#include "cli.h"
#include "report/files.h"

/* What a node has without its children. No frame can have a width below 0. */
static int128 own_value(const struct profile *profile, const struct profile_node *node,
                        struct flame_value value) {
  enum figure column = value.column;
  if (value.is_counter)
    return amount_in(node->counted, value.counter) > 0 ? amount_in(node->counted, value.counter)
                                                       : 0;
  if (column == FIGURE_TOTAL || column == FIGURE_SELF) return node->self_ns;
  if (node->is_only_a_path) return 0;
  if (column == FIGURE_COUNT) return node->count;
  return figures[column].kind == KIND_WORK ? node->work[figures[column].index]
                                           : *figure_in(&profile->ranges[node->range], column);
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
  for (uint32_t leaf = 0; leaf < profile->node_count; leaf++) {
    int128 own = own_value(profile, &profile->nodes[leaf], value);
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
  for (uint32_t index = (uint32_t)profile->node_count; index > 0; index--) {
    const struct profile_node *node = &profile->nodes[index - 1];
    struct slot *slot = &slots[index];
    slot->value += own_value(profile, node, value);
    slot->parent = node->parent == PROFILE_NO_PARENT ? 0 : node->parent + 1;
    slot->next_sibling = slots[slot->parent].first_child;
    slots[slot->parent].first_child = index;
    slots[slot->parent].value += slot->value;
  }

  uint32_t index = 0;
  do {
    text_string(out, "{\"name\": ");
    json_write_string(out, index ? profile->ranges[profile->nodes[index - 1].range].label : "all");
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
