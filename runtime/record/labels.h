/* The labels of the process: one record for each distinct text, copied so that it outlives the
 * library that it came from. Lock-free, so safe on any thread, in signal handlers and across fork.
 */
#ifndef PROF_RECORD_LABELS_H
#define PROF_RECORD_LABELS_H

#include "base/compiler.h"
#include "prof/abi.h"

enum { LABEL_TRIE_BITS = 2 };

struct label {
  struct label *_Atomic children[1 << LABEL_TRIE_BITS];
  uint64_t hash;
  struct work *_Atomic work; /* NULL until it has caused some */
  const char *text;
  const char *file; /* where it was first seen; may be NULL */
  uint32_t line;
  uint32_t index; /* below labels_count() */
  _Atomic uint32_t tag_count;
  const void *_Atomic first_site;  /* only a key, since its library may be gone */
  atomic_bool has_recorded_marker; /* so its markers must be followed while recording is off */
  atomic_bool has_unseen_begin;    /* so an end with no begin may be no mistake */
  atomic_bool warned_of_end;
  bool is_step; /* PROF_STEP names it */
};

/* Takes whatever is past a limit. */
extern HIDDEN struct label other_label;

/* NULL past the limit, or with no memory. */
struct label *label_for_text(const char *text, const char *file, uint32_t line);

/* `text` is the whole of the tagged label. NULL past the limit of tags, or with no memory. */
struct label *label_for_tag(struct label *plain, const char *text, bool is_for_excess);

/* What to use, with a warning, when label_for_text gave NULL for a range that is recorded. */
struct label *label_for_excess(void);

/* NULL until label_for_site has seen the site, and always for a step, which is never fast. */
ALWAYS_INLINE struct label *label_of_known_site(const struct prof_abi_site *site) {
  return __atomic_load_n(&site->resolved, __ATOMIC_ACQUIRE);
}

/* A site's notes hold its label's key, to spare the fast path a load, and this flag. */
#define SITE_WARNED (UINT32_C(1) << 31)

static inline uint32_t label_key(const struct label *label) {
  return (uint32_t)(label->hash >> 33);
}

/* Never NULL. */
struct label *label_for_site(struct prof_abi_site *site);

uint32_t labels_count(void);

#endif
