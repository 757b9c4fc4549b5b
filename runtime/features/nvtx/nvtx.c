/* Mirrors ranges to NVTX, for Nsight and other tools. Calls nest, so they are pushed and popped.
 * Markers and spans need not, so each has an id, in its slot. */
#include <errno.h>
#include <stdlib.h>

#include "config/options.h"
#include "features/nvtx/module.h"
#include "record/observer.h"
#include "record/tasks.h"
#include "support/loader.h"

extern HIDDEN struct observer nvtx_observer;
static const struct nvtx_module *nvtx;

static bool is_wanted(void) {
  const char *tool = secure_getenv("NVTX_INJECTION64_PATH");
  return options.nvtx != SWITCH_OFF && tool && *tool;
}

static void start(void) {
  if (!(nvtx = loader_module_table("prof_nvtx", "Mirroring to NVTX (PROF_NVTX=0 turns it off)")))
    return;
  nvtx->attach_tool();
  observer_watch_ranges(&nvtx_observer);
}

static void joined(struct recorder *recorder, struct open_range *range, bool is_new) {
  (void)recorder, (void)is_new;
  int saved_errno = errno;
  if (range->kind == RANGE_MARKER)
    *(uint64_t *)SLOT(nvtx_observer, PER_RANGE, range) = nvtx->begin(range->stats->label->text);
  else
    nvtx->push(range->stats->label->text);
  errno = saved_errno;
}

static void leaving(struct recorder *recorder, struct open_range *range, uint64_t now) {
  (void)now;
  int saved_errno = errno;
  if (range->kind == RANGE_MARKER)
    nvtx->end(*(uint64_t *)SLOT(nvtx_observer, PER_RANGE, range));
  else if (recorder->thread == this_thread)
    nvtx->pop();
  errno = saved_errno;
}

static void cleared(struct recorder *recorder) {
  for (struct open_range *range = recorder->top; nvtx && range->below; range = range->below)
    leaving(recorder, range, 0);
}

static void span_began(struct recorder *recorder, struct task *span) {
  (void)recorder;
  *(uint64_t *)SLOT(nvtx_observer, PER_TASK, span) = nvtx->begin(span->label->text);
}

static void span_ended(struct recorder *recorder, struct task *span) {
  (void)recorder;
  nvtx->end(*(uint64_t *)SLOT(nvtx_observer, PER_TASK, span));
}

struct observer nvtx_observer = {
    .is_wanted = is_wanted,
    .slot_sizes = {[PER_RANGE] = sizeof(uint64_t), [PER_TASK] = sizeof(uint64_t)},
    .start = start,
    .cleared = cleared,
    .joined = joined,
    .leaving = leaving,
    .span_began = span_began,
    .span_ended = span_ended,
};
