/* The labels form a hash trie, which grows by single compare-and-swaps and is never rebuilt. */
#include "record/labels.h"

#include "base/strings.h"
#include "config/options.h"

/* The "(other)" label is static, since it is needed when memory has run out. It is also the root of
 * the trie. */
static struct label other = {.text = "(other)", .slots = {[MOST_LABEL_SLOT_BYTES - 1] = 0}};
struct label *const other_label = &other;
struct label excluded_label = {.text = "(excluded)"};
static _Atomic uint32_t label_count = 1;

static bool is_step(const char *text) { return options.step.size && word_is(options.step, text); }

/* The schedule needs the ends of its label. */
static bool is_excluded(const char *text) {
  return options.exclusions && exclusions_match(options.exclusions, text) && !is_step(text);
}

static struct label *new_label(const char *text, uint64_t hash, const char *file, uint32_t line) {
  size_t text_size = string_size(text), file_size = string_size(file);
  struct label *label =
      record_allocate(NULL, sizeof *label + slot_bytes[PER_LABEL] + text_size + file_size);
  if (!label) return NULL;
  char *strings = label->slots + slot_bytes[PER_LABEL];
  label->text = string_copy(strings, text, text_size);
  label->file = string_copy(strings + text_size, file, file_size);
  label->line = line;
  label->hash = hash;
  label->is_step = is_step(text);
  label->index = atomic_fetch_add(&label_count, 1);
  return label;
}

uint32_t labels_count(void) { return LOAD_ACQUIRE(label_count); }

static struct label *find_or_add(const char *text, const char *file, uint32_t line,
                                 _Atomic uint32_t *made, uint32_t most) {
  if (string_equals(text, other_label->text)) return other_label;
  uint64_t hash = string_hash(text);
  struct label *parent = other_label, *fresh = NULL;
  for (uint64_t path = hash;; path <<= LABEL_TRIE_BITS) {
    struct label *_Atomic *link = &parent->children[path >> (64 - LABEL_TRIE_BITS)];
    struct label *found = LOAD_ACQUIRE(*link);
    if (!found) {
      if (made && LOAD_RELAXED(*made) >= most) return NULL;
      if (!fresh && !(fresh = new_label(text, hash, file, line))) return NULL;
      if (atomic_compare_exchange_strong(link, &found, fresh)) {
        if (made) atomic_fetch_add(made, 1);
        return fresh;
      }
    }
    if (found->hash == hash && string_equals(found->text, text)) return found;
    parent = found;
  }
}

struct label *label_intern(const char *text, const char *file, uint32_t line,
                           _Atomic uint32_t *made, struct limit *limit) {
  struct label *label = find_or_add(text, file, line, made, limit->most);
  if (!label && made && LOAD_RELAXED(*made) >= limit->most) limit_reached(limit);
  return label;
}

struct label *label_for_text(const char *text, const char *file, uint32_t line, bool is_recorded) {
  static struct limit limit = {
      .most = 250000, "labels made at run time", "keep changing values out of labels"};
  static _Atomic uint32_t made;
  if (is_excluded(text)) return &excluded_label;
  struct label *label = is_recorded ? label_intern(text, file, line, &made, &limit)
                                    : find_or_add(text, file, line, &made, limit.most);
  return label ? label : other_label;
}

struct label *label_for_site(struct prof_abi_site *site) {
  struct label *label = label_cached_in(site);
  if (label) return label;
  label = is_excluded(site->label) ? &excluded_label
                                   : find_or_add(site->label, site->file, site->line, NULL, 0);
  if (!label) label = other_label;
  __atomic_fetch_or(&site->notes, label_key(label), __ATOMIC_RELAXED);
  if (!label->is_step) __atomic_store_n(&site->resolved, label, __ATOMIC_RELEASE);
  return label;
}

struct label *label_hidden(uint64_t hash) {
  struct label *label = ALLOCATE_WITH_SLOTS(NULL, struct label, PER_LABEL);
  if (label)
    *label = (struct label){.hash = hash, .text = "", .index = UINT32_MAX, .is_hidden = true};
  return label;
}
