/* PROF_TIMING=adaptive: what a timed call makes of the untimed ones before it on its passage. Every
 * function needs the recorder's claim, or a pause. */
#ifndef PROF_ADAPTIVE_ADAPTIVE_H
#define PROF_ADAPTIVE_ADAPTIVE_H

#include "record/sampler.h"

/* Switches the process to adaptive timing. */
void estimates_start(void);

/* Counts the untimed calls, and decides how many to skip next. Returns the number counted. */
uint64_t estimates_begin_call(struct sampler *sampler, struct passage *passage);

/* The range has left the stack, and its own figures have been added. */
void estimates_end_call(struct recorder *recorder, const struct open_range *range, uint64_t now);

/* From now on every call of the label is timed. */
void estimates_keep_exact(struct recorder *recorder, struct label_stats *stats);

/* For a snapshot: adds what the recorder still lacks of a passage's untimed calls, and returns
 * their time. */
uint64_t estimates_add_pending(const struct passage *passage, struct tally *tally);

/* An estimate may exceed its caller's time, and so leave a self time below 0. This shrinks such
 * branches to fit. Returns what each node's total lost, or NULL if memory ran out. */
const uint64_t *estimates_fit_tree(struct profile_node *nodes, size_t count,
                                   struct scratch *scratch);

#endif
