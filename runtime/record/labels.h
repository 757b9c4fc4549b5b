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
  /* The begin of one of its markers went unnoticed, so an end with no begin may be no mistake. */
  atomic_bool has_unseen_begin;
  atomic_bool warned_of_end;
  bool is_step; /* observers hear of its every end, even while recording is off */
  SLOTS;
};

/* The row "(other)", which takes whatever is past a limit. Its index is 0. */
extern HIDDEN struct label *const other_label;

uint32_t labels_count(void);

/* Finds or makes a label. A new one raises `*made`, unless that is NULL. The result is NULL if
 * memory ran out, or, after a warning, if `*made` has reached the limit. */
struct label *label_intern(const char *text, const char *file, uint32_t line,
                           _Atomic uint32_t *made, struct limit *limit);

/* For a text that the program made at run time. Past the limit it gives other_label, and warns if
 * the range is recorded. */
struct label *label_for_text(const char *text, const char *file, uint32_t line, bool is_recorded);

/* Never NULL. It caches the label in the site, with the label's key in the site's `notes`. */
struct label *label_for_site(struct prof_abi_site *site);

/* NULL until label_for_site has seen the site. A step's site stays NULL, which keeps it off the
 * fast path. */
ALWAYS_INLINE struct label *label_cached_in(const struct prof_abi_site *site) {
  return __atomic_load_n(&site->resolved, __ATOMIC_ACQUIRE);
}

/* The key takes the lower 31 bits of `notes`, and this flag the top one. */
#define SITE_WARNED (UINT32_C(1) << 31)

static inline uint32_t label_key(const struct label *label) {
  return (uint32_t)(label->hash >> 33);
}

/* A temporary site, through which a label made at run time goes the way of the plugin's. */
static inline struct prof_abi_site label_as_site(struct label *label, uint32_t flags) {
  return (struct prof_abi_site){.resolved = label->is_step ? NULL : label,
                                .notes = label_key(label),
                                .label = label->text,
                                .flags = flags};
}

#endif
