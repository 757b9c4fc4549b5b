/* A hash trie: it grows by single compare-and-swaps and is never rebuilt. */
#include "record/labels.h"

#include <errno.h>

#include "base/memory.h"
#include "base/strings.h"
#include "config/options.h"
#include "record/limits.h"

struct label other_label = {.text = "(other)"};

static _Atomic uint32_t label_count = 1;
static _Atomic uint32_t run_time_label_count;

static struct label *new_label(const char *text, uint64_t hash, const char *file, uint32_t line) {
  size_t text_size = string_size(text), file_size = string_size(file);
  int saved_errno = errno;
  struct label *label = memory_permanent(sizeof *label + text_size + file_size);
  errno = saved_errno;
  if (!label) return NULL;
  char *strings = (char *)(label + 1);
  label->text = string_copy(strings, text, text_size);
  label->file = string_copy(strings + text_size, file, file_size);
  label->line = line;
  label->hash = hash;
  label->is_step = options.step.size && word_is(options.step, text);
  label->index = atomic_fetch_add(&label_count, 1);
  return label;
}

static bool run_time_labels_are_spent(void) {
  return LOAD_RELAXED(run_time_label_count) >= MAX_RUN_TIME_LABELS;
}

/* A new label counts against `*made`, unless that is NULL, and is refused once it has reached
 * `most`. */
static struct label *intern(const char *text, const char *file, uint32_t line,
                            _Atomic uint32_t *made, uint32_t most) {
  if (string_equals(text, other_label.text)) return &other_label;
  uint64_t hash = string_hash(text);
  struct label *parent = &other_label, *fresh = NULL;
  for (uint64_t path = hash;; path <<= LABEL_TRIE_BITS) {
    struct label *_Atomic *slot = &parent->children[path >> (64 - LABEL_TRIE_BITS)];
    struct label *found = LOAD_ACQUIRE(*slot);
    if (!found) {
      if (made && LOAD_RELAXED(*made) >= most) return NULL;
      if (!fresh) fresh = new_label(text, hash, file, line);
      if (!fresh) return NULL;
      if (atomic_compare_exchange_strong(slot, &found, fresh)) {
        if (made) atomic_fetch_add(made, 1);
        return fresh;
      }
    }
    if (found->hash == hash && string_equals(found->text, text)) return found;
    parent = found;
  }
}

struct label *label_for_text(const char *text, const char *file, uint32_t line) {
  return intern(text, file, line, &run_time_label_count, MAX_RUN_TIME_LABELS);
}

struct label *label_for_tag(struct label *plain, const char *text, bool is_for_excess) {
  return intern(text, plain->file, plain->line, is_for_excess ? NULL : &plain->tag_count, MAX_TAGS);
}

struct label *label_for_excess(void) {
  limit_reached(run_time_labels_are_spent() ? LIMIT_RUN_TIME_LABELS : LIMIT_MEMORY);
  return &other_label;
}

struct label *label_for_site(struct prof_abi_site *site) {
  struct label *label = label_of_known_site(site);
  if (label) return label;
  label = intern(site->label, site->file, site->line, NULL, 0);
  if (!label) {
    limit_reached(LIMIT_MEMORY);
    label = &other_label;
  }
  if (!LOAD_RELAXED(label->first_site)) STORE_RELAXED(label->first_site, site);
  __atomic_fetch_or(&site->notes, label_key(label), __ATOMIC_RELAXED);
  if (!label->is_step) __atomic_store_n(&site->resolved, label, __ATOMIC_RELEASE);
  return label;
}

uint32_t labels_count(void) { return LOAD_ACQUIRE(label_count); }
