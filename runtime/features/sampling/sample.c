#include "features/sampling/sample.h"

#include "features/open_labels/open_labels.h"
#include "features/openmp/wrappers.h"
#include "record/control.h"

/* These bound a sample's time, however deep the stack. The outermost ranges get their entries even
 * then. */
enum {
  MOST_FRAMES = 2048,
  MOST_OUTER_RANGES = 16384,
  ENTRIES_FOR_OUTER_RANGES = 64,
  NEAREST_MARKERS = 16
};

/* A recorder's `top` and `below` links are whole at every instruction, so this needs no claim. */
static const struct recorder *current_recorder(void) {
  const struct recorder *recorder = this_thread;
  bool is_current =
      recorder && recorders_at(recorder->index) == recorder && recorder->epoch == control_epoch();
  return is_current ? recorder : NULL;
}

static void add(struct sample *sample, struct stack_entry entry) {
  if (sample->count < MOST_STACK_ENTRIES) sample->entries[sample->count++] = entry;
}

static uint32_t offset_of_begin(const struct open_range *range, const struct frame *frame) {
  return (uint32_t)(range->call_address - 1 - frame->function_start);
}

/* A recursive range needs no entry of its own, since its function's frame stands for it. */
static void pass_range(struct sample *sample, bool needs_entry, const struct frame *frame) {
  const struct open_range *range = sample->range;
  struct stack_entry entry = {.label = range->stats->label,
                              .kind = range->kind == RANGE_MARKER ? ENTRY_MARKER : ENTRY_CALL};
  if (frame && frame->library &&
      offset_of_begin(range, frame) < frame->function_end - frame->function_start) {
    entry.library = frame->library;
    entry.offset = offset_of_begin(range, frame);
    entry.address = frame->function_start + entry.offset - frame->bias;
  }
  if (needs_entry && !range->outer) add(sample, entry);
  sample->range = range->below && range->below->below ? range->below : NULL;
}

/* A call knows its frame. Another range knows only the instruction that began it, since it may
 * outlive that. */
static bool began_in(const struct open_range *range, const struct frame *frame) {
  if (range->kind == RANGE_CALL) return range->frame >= frame->sp && range->frame < frame->cfa;
  return offset_of_begin(range, frame) < frame->function_end - frame->function_start;
}

/* Markers whose function has returned go with the next range down that has a frame. */
static bool next_range_is_in(const struct sample *sample, const struct frame *frame) {
  const struct open_range *range = sample->range;
  for (int count = 0; range && range->below && count < NEAREST_MARKERS;
       count++, range = range->below) {
    if (began_in(range, frame)) return true;
    if (range->kind == RANGE_CALL) break;
  }
  return false;
}

static void add_frame(struct sample *sample, const struct frame *frame) {
  /* A call that is deeper on the thread's stack than this frame was left by a jump. */
  while (sample->range && sample->range->kind == RANGE_CALL && sample->range->frame < frame->sp &&
         recorder_owns_frame(this_thread, frame->sp))
    pass_range(sample, false, NULL);
  while (next_range_is_in(sample, frame)) pass_range(sample, true, frame);
  struct stack_entry entry = {.kind = ENTRY_UNKNOWN_CODE};
  if (frame->library)
    entry = (struct stack_entry){NULL, frame->library, frame->address - frame->bias,
                                 (uint32_t)(frame->address - frame->function_start), ENTRY_FRAME};
  /* A function's calls of itself would make a new stack for each depth. */
  const struct stack_entry *inner = sample->count > 1 ? &sample->entries[sample->count - 1] : NULL;
  if (!inner || inner->kind != entry.kind || inner->library != entry.library ||
      inner->address != entry.address)
    add(sample, entry);
}

static bool is_in_libc(const struct stack_entry *entry) {
  return entry->kind == ENTRY_FRAME && entry->library->role == LIBRARY_LIBC;
}

void sample_take(struct sample *sample, const ucontext_t *context, uint64_t cpu_ns) {
  struct unwinder *unwinder = &sample->unwinder;
  sample->count = 0;
  const struct recorder *recorder = current_recorder();
  sample->range = recorder && recorder->top->below ? recorder->top : NULL;
  bool is_at_work = sample->range, is_in_openmp = false;
  unwind_start(unwinder, context);
  for (int frames = 0; unwinder->state == UNWIND_GOES_ON && frames < MOST_FRAMES &&
                       sample->count < MOST_STACK_ENTRIES - ENTRIES_FOR_OUTER_RANGES;
       frames++) {
    struct frame frame;
    unwind_next(unwinder, &frame);
    /* The frames between a region's body and its opener differ from thread to thread. */
    enum openmp_frame kind = frame.library ? wrappers_identify(frame.function_start) : OPENMP_OTHER;
    is_at_work |= kind == OPENMP_BODY;
    if (!frames || (kind == OPENMP_OTHER && !is_in_openmp)) add_frame(sample, &frame);
    if (kind != OPENMP_OTHER) is_in_openmp = kind == OPENMP_BODY;
  }
  if (is_in_openmp) {
    /* A worker's callers are those of its opener. */
  } else if (unwinder->state == UNWIND_REACHED_END) {
    /* The frames that only start a process or a thread would lie above everything. */
    size_t kept = sample->count - 1;
    while (kept && is_in_libc(&sample->entries[kept - 1])) kept--;
    if (kept && sample->entries[kept - 1].kind == ENTRY_FRAME) sample->count = kept;
  } else {
    add(sample, (struct stack_entry){.kind = ENTRY_UNKNOWN_CALLERS});
  }
  for (int count = 0; sample->range && count < MOST_OUTER_RANGES; count++)
    pass_range(sample, true, NULL);
  if (recorder && is_at_work)
    for (const struct label_list *open = open_labels_inherited(recorder); open->label;
         open = open->outer)
      add(sample, (struct stack_entry){.label = open->label, .kind = ENTRY_INHERITED});
  stacks_add(sample->entries, sample->count, cpu_ns);
}
