/* The labels of the process: one record for each distinct text. The text is copied, so that it
 * outlives the library that it came from. Lock-free, so safe on any thread, in signal handlers and
 * across fork. */
#ifndef PROF_RECORD_LABELS_H
#define PROF_RECORD_LABELS_H

#include "prof/abi.h"
#include "record/limits.h"
#include "record/slots.h"

enum { LABEL_TRIE_BITS = 2, MOST_LABEL_SLOT_BYTES = 64 };

struct label {
  struct label *_Atomic children[1 << LABEL_TRIE_BITS];
  uint64_t hash;
  const char *text;
  const char *file; /* where it was first seen; may be NULL */
  uint32_t line;
  uint32_t index; /* below labels_count() */
  /* One of its markers has been recorded, so they must be paired even while recording is off. */
  atomic_bool has_recorded_marker;
  /* A begin was skipped, as when recording was off, so an end with no begin gets no warning. */
  atomic_bool has_unseen_begin;
  atomic_bool warned_of_end;
  bool is_step;   /* PROF_STEP names it, so its ends matter even while recording is off */
  bool is_hidden; /* see label_hidden */
  SLOTS;
};

/* The row "(other)", which takes whatever is past a limit. Its index is 0. */
extern HIDDEN struct label *const other_label;

/* Stands for every label that PROF_EXCLUDE drops. No range is ever opened with it. */
extern HIDDEN struct label excluded_label;

uint32_t labels_count(void);

/* Finds or makes a label. `made`, unless it is NULL, counts the new labels against `limit`. The
 * result is NULL if memory ran out, or, after a warning, if the limit is reached. */
struct label *label_intern(const char *text, const char *file, uint32_t line,
                           _Atomic uint32_t *made, struct limit *limit);

/* A new label that is never entered, and equals no other. Reports show what lies under its tree
 * nodes as if it were directly under their parents. NULL if memory ran out. */
struct label *label_hidden(uint64_t hash);

/* For a text that the program made at run time. Past the limit it gives other_label, and warns if
 * the range is recorded. */
struct label *label_for_text(const char *text, const char *file, uint32_t line, bool is_recorded);

/* Never NULL. It caches the label in the site, with the label's key in the site's `notes`. */
struct label *label_for_site(struct prof_abi_site *site);

/* NULL until label_for_site has seen the site. It stays NULL for the PROF_STEP label, because only
 * the slow path reports the end of a step. */
ALWAYS_INLINE struct label *label_cached_in(const struct prof_abi_site *site) {
  return __atomic_load_n(&site->resolved, __ATOMIC_ACQUIRE);
}

/* A site's `notes` hold its label's hash key (label_key) in the lower 31 bits. The top bit says
 * that the site has had its warning of an end with no begin. */
#define SITE_WARNED (UINT32_C(1) << 31)

static inline uint32_t label_key(const struct label *label) {
  return (uint32_t)(label->hash >> 33);
}

/* A temporary site, so that a label made at run time can use the same entry points as instrumented
 * code. */
static inline struct prof_abi_site label_as_site(struct label *label, uint32_t flags) {
  return (struct prof_abi_site){.resolved = label->is_step ? NULL : label,
                                .notes = label_key(label),
                                .label = label->text,
                                .flags = flags};
}

#endif
