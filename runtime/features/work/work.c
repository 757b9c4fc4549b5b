#include "features/work/work.h"

#include "features/open_labels/open_labels.h"
#include "features/work/busy_time.h"
#include "record/control.h"
#include "record/limits.h"
#include "record/slow_path.h"

static struct work whole;
static struct work *_Atomic all_works = &whole;

static struct work *work_in(struct work *_Atomic *slot) {
  struct work *work = LOAD_ACQUIRE(*slot), *fresh;
  if (work) return work;
  if (!(fresh = memory_permanent(sizeof *fresh))) {
    limit_reached(LIMIT_MEMORY);
    return NULL;
  }
  fresh->next = LOAD_RELAXED(all_works);
  while (!atomic_compare_exchange_weak(&all_works, &fresh->next, fresh)) {}
  return atomic_compare_exchange_strong(slot, &work, fresh) ? fresh : work;
}

struct work_origin work_origin_here(void) {
  struct work_origin origin = {&empty_path, NULL, control_epoch(), control_is_recording()};
  struct boundary boundary = boundary_visit(STACK_POSITION());
  struct recorder *recorder = boundary.recorder;
  if (recorder && recorder->top != &recorder->bottom)
    origin = (struct work_origin){path_of_open_labels(recorder),
                                  work_in(&recorder->top->node->work), recorder->epoch, true};
  boundary_close(boundary);
  return origin;
}

bool work_is_recorded(const struct work_origin *origin) {
  return origin->is_recorded && origin->epoch == control_epoch();
}

static void add(struct work *work, enum work_kind kind, uint64_t amount) {
  if (work) atomic_fetch_add_explicit(&work->amounts[kind], amount, memory_order_relaxed);
}

void work_add(const struct work_origin *origin, enum work_kind kind, uint64_t amount) {
  if (!work_is_recorded(origin)) return;
  for (const struct label_path *path = origin->labels; path->label; path = path->outer)
    add(work_in(&path->label->work), kind, amount);
  add(origin->of_node, kind, amount);
  add(&whole, kind, amount);
}

void work_add_busy_time(const struct work_origin *origin, uint32_t device, uint64_t start_ns,
                        uint64_t end_ns) {
  if (!work_is_recorded(origin)) return;
  struct interval interval = {start_ns, end_ns};
  for (const struct label_path *path = origin->labels; path->label; path = path->outer) {
    struct work *work = work_in(&path->label->work);
    if (work) add(work, WORK_DEVICE, busy_time_add(&work->busy, device, interval));
  }
  /* Time that several nodes share goes to the first, so that the tree adds up to the whole. */
  uint64_t new_time = busy_time_add(&whole.busy, device, interval);
  add(origin->of_node, WORK_DEVICE, new_time);
  add(&whole, WORK_DEVICE, new_time);
}

void work_read(const struct work *work, uint64_t amounts[WORK_KIND_COUNT]) {
  for (int kind = 0; work && kind < WORK_KIND_COUNT; kind++)
    amounts[kind] += LOAD_RELAXED(work->amounts[kind]);
}

const struct work *work_of_whole(void) { return &whole; }

void work_reset(void) {
  for (struct work *work = LOAD_ACQUIRE(all_works); work; work = work->next)
    for (int kind = 0; kind < WORK_KIND_COUNT; kind++) STORE_RELAXED(work->amounts[kind], 0);
}
