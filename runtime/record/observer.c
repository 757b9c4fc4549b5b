#include "record/observer.h"

#include "base/assert.h"

struct observer *observers[MOST_OBSERVERS + 1];
void (*observers_polling[MOST_OBSERVERS + 1])(void);
_Atomic uint64_t observers_watching;

void observers_install(struct observer *const *list) {
  for (size_t count = 0, polling = 0; *list; list++) {
    struct observer *observer = *list;
    if (observer->is_wanted && !observer->is_wanted()) continue;
    ASSERT(!recorders_count());
    observer->bit = UINT64_C(1) << count;
    observers[count++] = observer;
    if (observer->poll) observers_polling[polling++] = observer->poll;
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
