/* PROF_TIMING=adaptive: a thread's means to count a call without timing it.
 *
 * An untimed call is not on the stack of open ranges. It counts down in its passage, and moves a
 * cursor, which its end moves back. That takes no claim: each step is one instruction, and passages
 * last for good. A cursor that a jump or a fiber has left wrong misplaces calls in the tree until
 * the next end, and never changes a count. All else here needs the recorder's claim. */
#ifndef PROF_RECORD_SAMPLER_H
#define PROF_RECORD_SAMPLER_H

#include "record/control.h"

/* A place in the program: its tree node, and the labels that are open. */
struct context {
  struct node *node; /* NULL: the place is not known, and every call from it is timed */
  struct label_path *path;
  uint32_t place;                   /* the lower half of a cursor that is here */
  uint32_t caller;                  /* and of one that leads here */
  uint32_t depth;                   /* of the path */
  uint32_t first_alike, next_alike; /* those that recursion reaches with the same path */
};

/* All of a passage that an untimed call reads. */
struct turnstile {
  const struct label *label;
  uint32_t from;   /* the cursor's lower half */
  uint32_t detour; /* where recursion leads instead of to this turnstile's number; else 0 */
  _Atomic int64_t calls_to_skip;
  struct passage *passage;
};

/* The way from a context into a call of one label. */
struct passage {
  const struct label *label;
  uint32_t from, to; /* lower halves of cursors */
  uint32_t context;  /* that it leads to */
  struct passage *_Atomic next_in_bucket;
  struct turnstile *turnstile; /* in the sampler's table, or else the next field */
  struct turnstile own_turnstile;

  int64_t granted;   /* what calls_to_skip began at */
  uint64_t unpriced; /* untimed calls that are counted, and have no duration yet */
  uint64_t calls;
  bool is_recursive, was_slow;
  struct label_stats *stats;
  struct node *node, *parent;
  struct passage *next;
};

/* A cursor is also the token of an untimed call from there. Its upper half stands for the innermost
 * open range. Its lower half is TOKEN_UNTIMED under a number: that of the turnstile that leads to
 * its context, or TURNSTILES plus the context's index. So the next cursor waits for no load. */
enum { TURNSTILES = 65536, SAMPLER_BUCKETS = 8192, MOST_CONTEXTS = 262144 };
enum { UNKNOWN_PLACE = TURNSTILES * TOKEN_SERIAL | TOKEN_UNTIMED };

struct sampler {
  _Atomic uint64_t cursor;
  _Atomic uint64_t mode; /* calls may be skipped while the mode word equals this */
  struct passage *passages;
  uint64_t random_state;
  uint64_t long_time; /* in long timed calls so far; see estimates.c */
  uint32_t context_count, passage_count;
  struct sampler_tables {
    _Alignas(32) struct turnstile turnstiles[TURNSTILES];
    struct passage *_Atomic buckets[SAMPLER_BUCKETS];
    struct context contexts[MOST_CONTEXTS];
  } tables[]; /* one, or none where the mode never matches */
};

#define SAMPLER_SIZE (sizeof(struct sampler) + sizeof(struct sampler_tables))

/* Never NULL: a thread with none has one that skips nothing. */
extern HIDDEN _Thread_local struct sampler *this_sampler INITIAL_EXEC;

/* A bucket goes by the label, and a turnstile by the site, whose address needs no load. */
ALWAYS_INLINE uint32_t sampler_hash(uint64_t cursor, const void *label_or_site) {
  return ((uint32_t)(scramble((uintptr_t)label_or_site) >> 40) + 5 * (uint32_t)cursor) /
         TOKEN_SERIAL;
}

ALWAYS_INLINE struct passage *sampler_find(struct sampler *sampler, uint64_t cursor,
                                           const struct label *label) {
  struct passage *passage =
      LOAD_RELAXED(sampler->tables->buckets[sampler_hash(cursor, label) % SAMPLER_BUCKETS]);
  while (LIKELY(passage) && UNLIKELY(passage->label != label || passage->from != (uint32_t)cursor))
    passage = LOAD_RELAXED(passage->next_in_bucket);
  return passage;
}

/* One instruction, which no signal handler can come into, and with no lock prefix. */
ALWAYS_INLINE bool turnstile_admits(struct turnstile *turnstile) {
#if defined(__x86_64__)
  bool is_spent;
  __asm__ volatile("subq $1, %0" : "+m"(*(int64_t *)&turnstile->calls_to_skip), "=@ccs"(is_spent));
  return !is_spent;
#else
  return atomic_fetch_sub_explicit(&turnstile->calls_to_skip, 1, memory_order_relaxed) > 0;
#endif
}

/* Those that its turnstile has counted since the last timed call. */
static inline uint64_t passage_skipped(const struct passage *passage, int64_t calls_to_skip) {
  return (uint64_t)(passage->granted - (calls_to_skip > 0 ? calls_to_skip : 0));
}

/* Serves most untimed calls, with one look at memory. sampler_skip serves all. */
ALWAYS_INLINE bool sampler_skip_quickly(struct sampler *sampler, const struct prof_abi_site *site,
                                        uint64_t *token) {
  if (UNLIKELY(LOAD_RELAXED(control_mode) != LOAD_RELAXED(sampler->mode))) return false;
  uint64_t cursor = *token = LOAD_RELAXED(sampler->cursor);
  uint32_t number = sampler_hash(cursor, site) % TURNSTILES;
  struct turnstile *turnstile = &sampler->tables->turnstiles[number];
  if (UNLIKELY(turnstile->label != label_of_known_site(site) ||
               turnstile->from != (uint32_t)cursor || !turnstile_admits(turnstile)))
    return false;
  uint32_t place = number * TOKEN_SERIAL + TOKEN_UNTIMED;
  if (UNLIKELY(turnstile->detour)) {
    SIGNAL_FENCE(); /* keeps this a branch, which the processor does not wait for */
    place = turnstile->detour;
  }
  STORE_RELAXED(sampler->cursor, (cursor & ~(uint64_t)UINT32_MAX) | place);
  return true;
}

/* The passage, if the call may go untimed; else NULL. */
ALWAYS_INLINE struct passage *sampler_admit(struct sampler *sampler,
                                            const struct prof_abi_site *site) {
  uint64_t cursor = LOAD_RELAXED(sampler->cursor);
  const struct label *label = label_of_known_site(site);
  struct turnstile *turnstile =
      &sampler->tables->turnstiles[sampler_hash(cursor, site) % TURNSTILES];
  if (LIKELY(turnstile->label == label && turnstile->from == (uint32_t)cursor))
    return turnstile_admits(turnstile) ? turnstile->passage : NULL;
  struct passage *passage = sampler_find(sampler, cursor, label);
  return passage && turnstile_admits(passage->turnstile) ? passage : NULL;
}

/* False if the call must be timed. */
ALWAYS_INLINE bool sampler_skip(struct sampler *sampler, const struct label *label,
                                uint64_t *token) {
  if (UNLIKELY(LOAD_RELAXED(control_mode) != LOAD_RELAXED(sampler->mode))) return false;
  uint64_t cursor = *token = LOAD_RELAXED(sampler->cursor);
  struct passage *passage = sampler_find(sampler, cursor, label);
  if (UNLIKELY(!passage || !turnstile_admits(passage->turnstile))) return false;
  STORE_RELAXED(sampler->cursor, cursor ^ passage->from ^ passage->to);
  return true;
}

/* False if the call was timed, or if the innermost open range has changed since it began. */
ALWAYS_INLINE bool sampler_return(struct sampler *sampler, uint64_t token) {
  if (UNLIKELY(!(token & TOKEN_UNTIMED) || (token ^ LOAD_RELAXED(sampler->cursor)) >> 32))
    return false;
  STORE_RELAXED(sampler->cursor, token);
  return true;
}

ALWAYS_INLINE uint64_t cursor_in_range(const struct open_range *range, uint32_t lower_half) {
  return (scramble(range->token) >> 32 | 1) << 32 | lower_half;
}

static inline struct context *sampler_context(struct sampler *sampler, uint64_t cursor) {
  uint32_t number = (uint32_t)cursor / TOKEN_SERIAL;
  const struct passage *passage =
      number < TURNSTILES ? sampler->tables->turnstiles[number].passage : NULL;
  return &sampler->tables
              ->contexts[passage ? passage->context : number - min_u64(number, TURNSTILES)];
}

static inline struct context *sampler_here(struct sampler *sampler) {
  return sampler_context(sampler, LOAD_RELAXED(sampler->cursor));
}

/* NULL unless the run is adaptive. */
struct sampler *sampler_new(struct recorder *recorder);

/* After the stack has been emptied. */
void sampler_clear(struct recorder *recorder);

/* That from the cursor, made if need be. NULL where there is no room, or the place is not known. */
struct passage *sampler_passage(struct recorder *recorder, struct label *label);

/* Makes a range that has just joined the stack the innermost one. */
ALWAYS_INLINE void sampler_enter(struct sampler *sampler, struct open_range *range,
                                 const struct passage *passage) {
  range->caller_cursor = LOAD_RELAXED(sampler->cursor);
  range->cursor = cursor_in_range(range, passage ? passage->to : UNKNOWN_PLACE);
  STORE_RELAXED(sampler->cursor, range->cursor);
}

/* Places the ranges from `lowest` up anew, after a change under them. */
void sampler_place_from(struct recorder *recorder, struct open_range *lowest);

/* Where sampler_return has refused an untimed call: markers that began in it are still open. */
void sampler_return_under_markers(struct recorder *recorder, uint64_t token);

/* After a jump: no untimed call is open inside the innermost range. */
static inline void sampler_forget_untimed(struct recorder *recorder) {
  if (recorder->sampler) STORE_RELAXED(recorder->sampler->cursor, recorder->top->cursor);
}

/* The node of the innermost call if that is untimed; else NULL. */
struct node *sampler_untimed_node(struct recorder *recorder);

#endif
