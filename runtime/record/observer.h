/* The one seam between recording and everything optional. A feature fills in a struct observer
 * with the hooks that it needs, and process/features.c lists it. Hooks run in the order of that
 * list. */
#ifndef PROF_RECORD_OBSERVER_H
#define PROF_RECORD_OBSERVER_H

#include "record/recorder.h"

struct cost_test;
struct profile;
struct snapshot;
struct task;

struct observer {
  /* If this returns false, the observer is left out for the whole run, slots and all. */
  bool (*is_wanted)(void);
  size_t slot_sizes[SLOT_KIND_COUNT];

  /* Events of the whole process. No claim is held. */
  void (*start)(void);
  void (*module_attached)(
      struct prof_abi_link *link); /* in a constructor, where the loader may be called */
  /* An enum prof_abi_event. It returns 0, unless the event asks this observer for a result. */
  uint64_t (*event)(uint32_t event, uint64_t value);
  void (*recording_switched)(void);
  void (*reset)(void);
  void (*before_fork)(void);
  void (*after_fork)(void); /* in the child, after a reset */
  void (*step_label_ended)(void);
  void (*step_made)(uint64_t step, uint64_t began_at);

  /* Reports. All but `flush` may run in a signal handler. A cycle is the part of the run that one
   * report covers: all of it, unless PROF_SCHEDULE repeats. */
  void (*cycle_began)(uint64_t step, bool is_one_of_many);
  void (*cycle_ended)(void);
  void (*cycle_reported)(void);
  void (*flush)(bool is_for_report);          /* a running program is about to take a snapshot */
  void (*collect)(struct snapshot *snapshot); /* adds to the profile; threads are paused */
  /* Adds what takes longer, once the threads go on. Not for prof_query. False if memory ran out. */
  bool (*complete)(struct profile *profile, struct scratch *scratch);
  void (*measure_cost)(struct cost_test *test);

  /* Threads. A new thread may reuse the recorder of a finished one, with its slot as that left
   * it. */
  void (*thread_started)(struct recorder *thread);
  void (*thread_finished)(struct recorder *recorder); /* under the claim */
  void (*cleared)(struct recorder *recorder); /* under the claim, just before a reset empties it */

  /* These run in a begin or an end, before it claims the recorder and reads the clock, so they may
   * wait. `poll` runs once in each clock_short_interval on a thread that is recording.
   * `before_clock` runs on the slow path only, and returns true to send the thread's next begin or
   * end there too. Neither is called again if it calls instrumented code. */
  void (*poll)(void);
  bool (*before_clock)(struct recorder *thread, bool may_wait);

  /* Under the claim, for every observer: a range is about to leave the stack by the slow path, as
   * one that is not the innermost must. `inner` is the next range up with its label, or NULL. */
  void (*unlinking)(struct recorder *recorder, const struct open_range *range,
                    const struct open_range *inner);

  /* Ranges. These run under the claim, only after observer_watch_ranges, and must keep errno.
   * `joined` follows a push on the stack, and `leaving` precedes the removal. A suspended range
   * (suspended.h) leaves, and may join again. `closed` comes once, when the duration is final. */
  void (*joined)(struct recorder *recorder, struct open_range *range, bool is_new);
  void (*leaving)(struct recorder *recorder, struct open_range *range, uint64_t now);
  void (*closed)(struct recorder *recorder, struct open_range *range, uint64_t end,
                 bool was_suspended);
  void (*span_began)(struct recorder *recorder, struct task *span);
  void (*span_ended)(struct recorder *recorder, struct task *span);

  /* Set by observers_install. */
  uint64_t bit;
  size_t slot_offsets[SLOT_KIND_COUNT];
};

/* An observer's own bytes in an object of that kind. */
#define SLOT(observer, kind, object) slot_at((object)->slots, (observer).slot_offsets[kind])
ALWAYS_INLINE void *slot_at(const char *slots, size_t offset) { return (char *)slots + offset; }

enum { MOST_OBSERVERS = 64 };

/* Takes a list that ends with NULL, and keeps the wanted ones. Once, before anything is recorded.
 */
void observers_install(struct observer *const *list);

/* From now on the observer's range hooks are called. Until the first observer asks for that, the
 * fast path has none of their code. Safe on any thread. */
void observer_watch_ranges(const struct observer *observer);

extern HIDDEN struct observer *observers[]; /* ends with NULL */
extern HIDDEN _Atomic uint64_t observers_watching;

/* The poll comes often enough to show in a range's cost, so its hooks have a list of their own. */
extern HIDDEN void (*observers_polling[])(void);
static inline void observers_poll(void) {
  for (void (**poll)(void) = observers_polling; *poll; poll++) (*poll)();
}

#define NOTIFY(hook, ...)                                                                          \
  for (struct observer **each_ = observers; *each_; each_++)                                       \
    if ((*each_)->hook) (*each_)->hook(__VA_ARGS__)

#define NOTIFY_WATCHING(hook, recorder, ...)                                                       \
  for (uint64_t bits_ = (recorder)->observers; bits_; bits_ &= bits_ - 1)                          \
    if (observers[__builtin_ctzll(bits_)]->hook)                                                   \
  observers[__builtin_ctzll(bits_)]->hook(recorder, __VA_ARGS__)

#endif
