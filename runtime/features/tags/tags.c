#include "features/tags/tags.h"

#include <errno.h>
#include <stdio.h>

#include "base/standard_error.h"
#include "base/strings.h"
#include "features/counters/counters.h"
#include "record/observer.h"
#include "record/slow_path.h"

enum { USUAL_SIZE = 256 };

/* A label's slot counts its distinct tags, to enforce their limit. */
struct observer tags_observer = {.slot_sizes = {[PER_LABEL] = sizeof(_Atomic uint32_t)}};

/* NULL if memory ran out, or if `*tag_count` has reached the limit. */
static struct label *tagged_label(struct label *plain, const char *tag,
                                  _Atomic uint32_t *tag_count) {
  static struct limit limit = {.most = 100, "tags of one label", "round the values in its tags"};
  struct scratch scratch = {0};
  size_t label_size = string_size(plain->text) - 1, tag_size = string_size(tag) - 1;
  size_t size = label_size + tag_size + sizeof " []";
  char usual[USUAL_SIZE],
      *text = size <= sizeof usual ? usual : scratch_allocate(&scratch, size, 1);
  if (!text) {
    limit_out_of_memory();
    return NULL;
  }
  string_copy(text, plain->text, label_size);
  string_copy(text + label_size, " [", 2);
  string_copy(text + label_size + 2, tag, tag_size);
  string_copy(text + size - sizeof "]", "]", sizeof "]");
  struct label *label = label_intern(text, plain->file, plain->line, tag_count, &limit);
  scratch_free(&scratch);
  return label;
}

static void tag_innermost(struct recorder *recorder, const char *tag) {
  static atomic_bool warned;
  if (recorder->top == recorder->bottom) return;
  struct label *plain = range_original_stats(recorder->top)->label;
  if (recorder->top->kind == RANGE_COROUTINE) {
    if (first_time(&warned))
      warn("prof_tag is ignored in the coroutine %s; tag a PROF_SCOPE inside it", plain->text);
    return;
  }
  struct label *label = tagged_label(plain, tag, SLOT(tags_observer, PER_LABEL, plain));
  if (!label) label = tagged_label(plain, other_label->text, NULL);
  if (label) counters_relabel(recorder, label);
}

/* The text is made before the claim, since printf may reach instrumented code. */
void tags_set(const char *format, va_list arguments) {
  static atomic_bool warned;
  int saved_errno = errno;
  struct scratch scratch = {0};
  char usual[USUAL_SIZE], *tag = usual;
  va_list again;
  va_copy(again, arguments);
  int size = format ? vsnprintf(usual, sizeof usual, format, arguments) : -1;
  if (size >= USUAL_SIZE && (tag = scratch_allocate(&scratch, (size_t)size + 1, 1)))
    vsnprintf(tag, (size_t)size + 1, format, again);
  va_end(again);

  if (size >= 0 && tag) {
    struct slow_path path = slow_path_visit(STACK_POSITION());
    if (path.recorder) tag_innermost(path.recorder, tag);
    slow_path_leave(path);
  } else if (first_time(&warned)) {
    warn("prof_tag could not make its text, and is ignored; pass a format that printf takes");
  }
  scratch_free(&scratch);
  errno = saved_errno;
}
