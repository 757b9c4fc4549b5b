/* How reports spell their figures. Integer arithmetic only, so no floating-point flag is raised. */
#ifndef PROF_REPORT_SPELLING_H
#define PROF_REPORT_SPELLING_H

#include "base/text.h"

/* Four significant digits, no exponent, and one of ns, us, ms and s. */
struct spelling spell_duration(uint64_t nanoseconds);

enum time_unit { UNIT_AUTO, UNIT_NS, UNIT_US, UNIT_MS, UNIT_S, UNIT_COUNT };
extern const char *const time_unit_names[UNIT_COUNT];

/* In a fixed unit: whole nanoseconds, three decimals of us or ms, or six of seconds. */
struct spelling spell_duration_in(uint64_t nanoseconds, enum time_unit unit);

/* Four significant digits, with B, KiB, MiB, GiB, TiB or PiB. */
struct spelling spell_bytes(uint64_t bytes);

/* In GB/s, which are bytes for each nanosecond, as data sheets give them. */
struct spelling spell_bandwidth(uint64_t bytes, uint64_t nanoseconds);

/* A percentage with one decimal. */
struct spelling spell_share(uint64_t part, uint64_t whole);

struct spelling spell_as_estimate(struct spelling figure);

/* With all its digits. */
struct spelling spell_amount(int128 amount);

/* Four significant digits, or all those before the point. */
struct spelling spell_ratio(int128 dividend, int128 divisor);

/* For a figure that is not known, which must never read as 0. */
static inline struct spelling spell_unknown(void) { return (struct spelling){"-"}; }

/* Adds a + to the figure. A lower bound of 0 says nothing, so that is shown as unknown. */
struct spelling spell_as_lower_bound(struct spelling figure, uint64_t amount);

#endif
