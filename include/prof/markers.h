/* Marks that need no link flag, and that do nothing in a build without the plugin. */
#ifndef PROF_MARKERS_H
#define PROF_MARKERS_H

#ifndef __cplusplus
#include <stdbool.h>
#endif

/* Makes each call of a function a range: PROF_FUNCTION void step(void) { ... } */
#if defined(__has_attribute) && !defined(PROF_DISABLE)
#if __has_attribute(annotate)
#define PROF_FUNCTION __attribute__((annotate("prof")))
#endif
#endif
#ifndef PROF_FUNCTION
#define PROF_FUNCTION
#endif

/* The plugin knows these two by the name of their first parameter, which survives preprocessing. */

/* print("label", true) begins a range, and print("label", false) ends it. */
static inline void print(const char *prof_marker_label, bool begin) {
  (void)prof_marker_label;
  (void)begin;
}

/* The same as print. */
static inline void profile(const char *prof_marker_label, bool begin) {
  (void)prof_marker_label;
  (void)begin;
}

#endif
