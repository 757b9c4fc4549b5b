/* String loops for use while recording. They are written out because the program's own strlen or
 * memcpy may be instrumented. Pure. */
#ifndef PROF_BASE_STRINGS_H
#define PROF_BASE_STRINGS_H

#include "base/compiler.h"

static inline uint64_t string_hash(const char *text) {
  uint64_t hash = UINT64_C(0xcbf29ce484222325);
  for (; *text; text++) hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
  return hash_mix(hash ^ hash >> 32);
}

static inline bool string_equals(const char *a, const char *b) {
  for (; *a && *a == *b; a++) b++;
  return *a == *b;
}

static inline bool string_contains(const char *text, const char *part) {
  for (;; text++) {
    size_t matched = 0;
    while (part[matched] && text[matched] == part[matched]) matched++;
    if (!part[matched] || !*text) return !part[matched];
  }
}

/* With its NUL; 0 for NULL. */
static inline size_t string_size(const char *text) {
  size_t size = 0;
  while (text && text[size++]) {}
  return size;
}

/* NULL if the size is 0. */
static inline char *string_copy(char *copy, const char *text, size_t size) {
  for (size_t i = 0; i < size; i++) copy[i] = text[i];
  return size ? copy : NULL;
}

#endif
