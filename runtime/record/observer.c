#include "record/observer.h"

#include "base/assert.h"

enum { MOST_OBSERVERS = 32 };

struct observer *observers[MOST_OBSERVERS + 1];
_Atomic uint32_t observers_watching;

void observers_install(struct observer *const *list) {
  for (size_t count = 0; *list; list++) {
    struct observer *observer = *list;
    if (observer->is_wanted && !observer->is_wanted()) continue;
    ASSERT(count < MOST_OBSERVERS && !recorders_count());
    observer->bit = UINT32_C(1) << count;
    observers[count++] = observer;
    for (int kind = 0; kind < SLOT_KIND_COUNT; kind++) {
      observer->slot_offsets[kind] = slot_bytes[kind];
      slot_bytes[kind] += (observer->slot_sizes[kind] + 7) / 8 * 8;
    }
  }
  ASSERT(slot_bytes[PER_LABEL] <= MOST_LABEL_SLOT_BYTES);
}

void observer_watch_ranges(const struct observer *observer) {
  ASSERT(observer->bit);
  atomic_fetch_or(&observers_watching, observer->bit);
  recorders_interrupt();
}
