/* A hash trie: it grows by single compare-and-swaps and is never rebuilt. The string loops are
 * written out because the program's own strlen or memcpy may be instrumented. */
#include "record/labels.h"

#include <errno.h>

#include "base/memory.h"
#include "process/options.h"
#include "record/limits.h"

struct label other_label = {.text = "(other)"};

static _Atomic uint32_t label_count = 1;
static _Atomic uint32_t run_time_label_count;

static uint64_t hash_text(const char *text) {
  uint64_t hash = UINT64_C(0xcbf29ce484222325);
  for (; *text; text++) hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
  return scramble(hash ^ hash >> 32);
}

static bool same_text(const char *a, const char *b) {
  for (; *a && *a == *b; a++) b++;
  return *a == *b;
}

static size_t size_with_end(const char *text) {
  size_t size = 0;
  while (text && text[size++]) {}
  return size;
}

static const char *copy_text(char *copy, const char *text, size_t size) {
  for (size_t i = 0; i < size; i++) copy[i] = text[i];
  return size ? copy : NULL;
}

static struct label *new_label(const char *text, uint64_t hash, const char *file, uint32_t line) {
  size_t text_size = size_with_end(text), file_size = size_with_end(file);
  int saved_errno = errno;
  struct label *label = memory_permanent(sizeof *label + text_size + file_size);
  errno = saved_errno;
  if (!label) return NULL;
  char *strings = (char *)(label + 1);
  label->text = copy_text(strings, text, text_size);
  label->file = copy_text(strings + text_size, file, file_size);
  label->line = line;
  label->hash = hash;
  label->is_step = options.step.size && word_is(options.step, text);
  label->index = atomic_fetch_add(&label_count, 1);
  return label;
}

static bool run_time_labels_are_spent(void) {
  return LOAD_RELAXED(run_time_label_count) >= MAX_RUN_TIME_LABELS;
}

static struct label *intern(const char *text, const char *file, uint32_t line, bool at_run_time) {
  if (same_text(text, other_label.text)) return &other_label;
  uint64_t hash = hash_text(text);
  struct label *parent = &other_label, *fresh = NULL;
  for (uint64_t path = hash;; path <<= LABEL_TRIE_BITS) {
    struct label *_Atomic *slot = &parent->children[path >> (64 - LABEL_TRIE_BITS)];
    struct label *found = LOAD_ACQUIRE(*slot);
    if (!found) {
      if (at_run_time && run_time_labels_are_spent()) return NULL;
      if (!fresh) fresh = new_label(text, hash, file, line);
      if (!fresh) return NULL;
      if (atomic_compare_exchange_strong(slot, &found, fresh)) {
        if (at_run_time) atomic_fetch_add(&run_time_label_count, 1);
        return fresh;
      }
    }
    if (found->hash == hash && same_text(found->text, text)) return found;
    parent = found;
  }
}

struct label *label_for_text(const char *text, const char *file, uint32_t line) {
  return intern(text, file, line, true);
}

struct label *label_for_excess(void) {
  limit_reached(run_time_labels_are_spent() ? LIMIT_RUN_TIME_LABELS : LIMIT_MEMORY);
  return &other_label;
}

struct label *label_for_site(struct prof_abi_site *site) {
  struct label *label = label_of_known_site(site);
  if (label) return label;
  label = intern(site->label, site->file, site->line, false);
  if (!label) {
    limit_reached(LIMIT_MEMORY);
    label = &other_label;
  }
  if (!label->is_step) __atomic_store_n(&site->resolved, label, __ATOMIC_RELEASE);
  return label;
}

uint32_t labels_count(void) { return LOAD_ACQUIRE(label_count); }
