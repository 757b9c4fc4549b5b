#include "features/functions/openers.h"

const uint32_t *openers_find(struct function_table *table, const struct stack_node *nodes,
                             const bool *is_wanted, uint32_t count) {
  struct place {
    uint64_t ranges;  /* a hash of the labels down to the node */
    uint64_t samples; /* with those under it */
  } *places = scratch_allocate(table->scratch, count, sizeof *places);
  uint32_t *openers = scratch_allocate(table->scratch, count, sizeof *openers);
  if (!places || !openers) return NULL;
  for (uint32_t i = count; i-- > 1;)
    if (is_wanted[i]) places[nodes[i].parent].samples += places[i].samples += nodes[i].samples;

  struct index_entry *commonest = NULL;
  for (uint32_t i = 1; i < count; i++) {
    if (!is_wanted[i]) continue;
    const struct label *label = nodes[i].entry.label;
    uint64_t outer = places[nodes[i].parent].ranges;
    places[i].ranges = label ? hash_scatter(outer + label->hash) : outer;
    if (!label || nodes[i].entry.kind == ENTRY_INHERITED) continue;
    struct index_entry *best = table_entry(table, &commonest, "", places[i].ranges);
    if (!best) return NULL;
    if (best->index == PROFILE_NONE || places[i].samples > places[best->index].samples)
      best->index = i;
  }
  for (uint32_t i = 1; i < count; i++) {
    if (!is_wanted[i] || nodes[i].entry.kind != ENTRY_INHERITED) continue;
    const struct index_entry *best = table_entry(table, &commonest, "", places[i].ranges);
    if (!best) return NULL;
    if (best->index != PROFILE_NONE) openers[i] = best->index;
  }
  return openers;
}
