#include "call_times.h"

#include <fnmatch.h>

#include "tracing.h"

/* Patterns for the rest of a name, after "cu", "cuda" or "__cuda". */
static const struct {
  const char *pattern;
  enum work_kind kind;
} kinds[] = {
    {"Launch*", WORK_LAUNCHING},
    {"GraphLaunch*", WORK_LAUNCHING},
    {"Memcpy*", WORK_COPYING},
    {"Memset*", WORK_COPYING},
    {"MemPrefetch*", WORK_COPYING},
    {"*Synchronize*", WORK_WAITING},
    {"StreamQuery*", WORK_WAITING},
    {"EventQuery*", WORK_WAITING},
    {"Malloc*", WORK_ALLOCATING},
    {"Free*", WORK_ALLOCATING},
    {"MemAlloc*", WORK_ALLOCATING},
    {"MemFree*", WORK_ALLOCATING},
    {"*HostAlloc*", WORK_ALLOCATING},
    {"*HostRegister*", WORK_ALLOCATING},
    {"*HostUnregister*", WORK_ALLOCATING},
    {"*Array*Create*", WORK_ALLOCATING},
    {"*ArrayDestroy*", WORK_ALLOCATING},
    {"MemCreate", WORK_ALLOCATING},
    {"MemRelease", WORK_ALLOCATING},
    {"MemAddress*", WORK_ALLOCATING},
    {"MemMap*", WORK_ALLOCATING},
    {"MemUnmap", WORK_ALLOCATING},
    {"MemSetAccess", WORK_ALLOCATING},
    {"MemPoolTrimTo*", WORK_ALLOCATING},
};

enum { MOST_CALLBACK_IDS = 2048 };

static enum work_kind kind_named(const char *name) {
  while (*name && !(*name >= 'A' && *name <= 'Z')) name++;
  for (size_t i = 0; i < LENGTH_OF(kinds); i++)
    if (fnmatch(kinds[i].pattern, name, 0) == 0) return kinds[i].kind;
  return WORK_OTHER_CALLS;
}

static enum work_kind kind_of(bool is_driver, CUpti_CallbackId id, const char *name) {
  static _Atomic uint8_t known[2][MOST_CALLBACK_IDS]; /* 0, or a kind plus 1 */
  if (id >= MOST_CALLBACK_IDS) return kind_named(name);
  if (!LOAD_RELAXED(known[is_driver][id]))
    STORE_RELAXED(known[is_driver][id], kind_named(name) + 1);
  return LOAD_RELAXED(known[is_driver][id]) - 1;
}

/* cudart's calls make the driver's, so only the outermost counts. The header says of
 * `functionName` that it "is a global constant", so the trace may keep it. */
void call_times_observe(bool is_driver, CUpti_CallbackId id, const CUpti_CallbackData *call) {
  static _Thread_local unsigned depth;
  static _Thread_local struct call_start start;
  if (call->callbackSite == CUPTI_API_ENTER) {
    if (depth++ == 0) start = host->call_begins();
  } else if (depth && --depth == 0) {
    host->call_ended(start, kind_of(is_driver, id, call->functionName), call->functionName);
  }
}
