#include "snapshot/thread_rows.h"

#include <string.h>

#include "base/system.h"
#include "support/thread_names.h"

/* One thread's figures for one label, in ticks. */
struct row {
  struct row *next;
  const struct thread *thread;
  uint32_t label;
  uint64_t count, timed_count, total, sum, min, max;
};

struct thread {
  struct profile_thread result;
  struct row *rows;
  char name[sizeof((struct recorder *)0)->name + 1];
};

struct thread_lister {
  struct scratch *scratch;
  struct thread *threads;
  size_t thread_count;
  struct row **row_of_label; /* of the latest thread that used the label */
  bool is_out_of_memory;
};

struct thread_lister *thread_lister_new(uint32_t most_threads, uint32_t label_count,
                                        struct scratch *scratch) {
  struct thread_lister *lister = scratch_allocate(scratch, 1, sizeof *lister);
  if (!lister) return NULL;
  lister->scratch = scratch;
  lister->threads = scratch_allocate(scratch, most_threads, sizeof *lister->threads);
  lister->row_of_label = scratch_allocate(scratch, label_count, sizeof(void *));
  return lister->threads && lister->row_of_label ? lister : NULL;
}

void thread_lister_begin(struct thread_lister *lister, const struct recorder *recorder) {
  struct thread *thread = &lister->threads[lister->thread_count++];
  thread->result.id = (uint64_t)LOAD_RELAXED(recorder->thread->thread_id);
  thread->result.earlier_threads = LOAD_RELAXED(recorder->thread->earlier_threads);
  thread->result.name = recorder == recorder->thread
                            ? thread_name_given((uint32_t)thread->result.id, thread->name)
                            : "signal handlers";
  memcpy(thread->name, recorder->name, sizeof recorder->name);
}

static struct row *row_for(struct thread_lister *lister, uint32_t label) {
  struct thread *thread = &lister->threads[lister->thread_count - 1];
  struct row **row = &lister->row_of_label[label];
  if (*row && (*row)->thread == thread) return *row;
  *row = scratch_allocate(lister->scratch, 1, sizeof **row);
  lister->is_out_of_memory |= !*row;
  if (!*row) return NULL;
  **row = (struct row){.next = thread->rows, .thread = thread, .label = label, .min = UINT64_MAX};
  thread->result.row_count++;
  return thread->rows = *row;
}

static void add_to_row(struct thread_lister *lister, struct row added) {
  struct row *row = row_for(lister, added.label);
  if (!row) return;
  row->count += added.count;
  row->timed_count += added.timed_count;
  row->total += added.total;
  row->sum += added.sum;
  row->min = min_u64(row->min, added.min);
  row->max = max_u64(row->max, added.max);
}

void thread_lister_add_totals(struct thread_lister *lister, uint32_t label,
                              const struct totals *totals) {
  const struct series *time = &totals->time;
  if (totals->count || totals->total)
    add_to_row(lister, (struct row){NULL, NULL, label, totals->count, series_count(time),
                                    totals->total, time->sum, time->min, time->max});
}

void thread_lister_add_range(struct thread_lister *lister, uint32_t label,
                             const struct open_range *range, uint64_t end) {
  uint64_t duration = range_elapsed(range, end);
  if (range->kind != RANGE_COROUTINE)
    add_to_row(lister, (struct row){NULL, NULL, label, 0, 1, range->is_recursive ? 0 : duration,
                                    duration, duration, duration});
}

bool thread_lister_finish(struct thread_lister *lister, const uint32_t *range_of_label,
                          struct clock_rate rate, struct profile *profile) {
  profile->threads =
      scratch_allocate(lister->scratch, lister->thread_count, sizeof *profile->threads);
  if (!profile->threads || lister->is_out_of_memory) return false;
  for (struct thread *thread = lister->threads; thread < lister->threads + lister->thread_count;
       thread++) {
    if (!thread->rows || !profile->range_count) continue;
    struct profile_thread_row *rows =
        scratch_allocate(lister->scratch, thread->result.row_count, sizeof *rows);
    if (!(thread->result.rows = rows)) return false;
    for (const struct row *row = thread->rows; row; row = row->next)
      *rows++ = (struct profile_thread_row){
          .range = range_of_label[row->label],
          .is_timed = row->timed_count,
          .count = row->count,
          .total_ns = clock_to_ns(rate, row->total),
          .mean_ns = clock_mean_ns(rate, row->sum, max_u64(row->timed_count, 1)),
          .min_ns = clock_to_ns(rate, row->min),
          .max_ns = clock_to_ns(rate, row->max)};
    /* A recorder gets its thread's name only at exit, so ask the kernel for that of a live
     * thread. */
    system_thread_name((pid_t)thread->result.id, thread->name);
    profile->threads[profile->thread_count++] = thread->result;
  }
  return true;
}
