#include "features/work/work.h"

#include "features/open_labels/label_sums.h"
#include "features/open_labels/open_labels.h"
#include "features/work/busy_time.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/slow_path.h"
#include "snapshot/snapshot.h"

/* A node, a list of labels or a label points to one of these, once it has caused some work. A
 * label's own holds only its busy time. It gets the rest from the lists that hold it. */
struct work {
  _Atomic uint64_t amounts[WORK_KIND_COUNT];
  const struct label_list *list; /* whose it is, or NULL */
  /* Used only by work_add_busy_time. */
  struct busy_time *busy;
  uint32_t times_ended;
  struct work *next;
};

extern HIDDEN struct observer work_observer;
static struct work whole;
static struct work *_Atomic all_works = &whole;

static struct work *work_in(struct work *_Atomic *slot, const struct label_list *list) {
  struct work *work = LOAD_ACQUIRE(*slot), *fresh;
  if (work || !(fresh = record_allocate(NULL, sizeof *fresh))) return work;
  fresh->list = list;
  fresh->next = LOAD_RELAXED(all_works);
  while (!atomic_compare_exchange_weak(&all_works, &fresh->next, fresh)) {}
  return atomic_compare_exchange_strong(slot, &work, fresh) ? fresh : work;
}

static struct work *work_of_label(const struct label *label) {
  return work_in(SLOT(work_observer, PER_LABEL, label), NULL);
}

struct work_origin work_origin_outside(bool is_recorded) {
  return (struct work_origin){&no_labels, &no_labels, NULL, control_epoch(), is_recorded};
}

struct work_origin work_origin_of(struct recorder *recorder) {
  struct open_labels labels = recorder ? open_labels(recorder) : (struct open_labels){0};
  if (!recorder || (recorder->top == recorder->bottom && !labels.begun->label))
    return work_origin_outside(control_is_recording());
  return (struct work_origin){labels.begun, labels.ended,
                              work_in(SLOT(work_observer, PER_NODE, recorder->top->node), NULL),
                              recorder->epoch, true};
}

struct work_origin work_origin_here(void) {
  struct slow_path path = slow_path_visit(STACK_POSITION());
  struct work_origin origin = work_origin_of(path.recorder);
  slow_path_leave(path);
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
  if (origin->begun->label) add(work_in(&origin->begun->work, origin->begun), kind, amount);
  if (origin->ended->label) add(work_in(&origin->ended->work, origin->ended), kind, -amount);
  add(origin->of_node, kind, amount);
  add(&whole, kind, amount);
}

void work_add_busy_time(const struct work_origin *origin, uint32_t device, uint64_t start_ns,
                        uint64_t end_ns) {
  if (!work_is_recorded(origin)) return;
  struct interval interval = {start_ns, end_ns};
  for (const struct label_list *ended = origin->ended; ended->label; ended = ended->outer) {
    struct work *work = work_of_label(ended->label);
    if (work) work->times_ended++;
  }
  for (const struct label_list *begun = origin->begun; begun->label; begun = begun->outer) {
    struct work *work = work_of_label(begun->label);
    if (work && work->times_ended)
      work->times_ended--;
    else if (work)
      add(work, WORK_DEVICE, busy_time_add(&work->busy, device, interval));
  }
  /* Time that several nodes share goes to the first, so that the tree adds up to the whole. */
  uint64_t new_time = busy_time_add(&whole.busy, device, interval);
  add(origin->of_node, WORK_DEVICE, new_time);
  add(&whole, WORK_DEVICE, new_time);
}

static void add_to_profile(struct work *_Atomic *slot, uint64_t amounts[WORK_KIND_COUNT]) {
  const struct work *work = LOAD_ACQUIRE(*slot);
  for (int kind = 0; work && kind < WORK_KIND_COUNT; kind++)
    amounts[kind] += LOAD_RELAXED(work->amounts[kind]);
}

/* Work goes on during a snapshot, which may so see an amount taken from a label but not added. */
static void collect_lists(struct snapshot *snapshot) {
  struct label_sums sums = {.snapshot = snapshot};
  for (const struct work *work = LOAD_ACQUIRE(all_works); work; work = work->next)
    for (int kind = 0; work->list && kind < WORK_KIND_COUNT; kind++)
      label_sums_add(&sums, work->list, kind, (int64_t)LOAD_RELAXED(work->amounts[kind]));
  const amounts *totals = label_sums_finish(&sums);
  for (uint32_t i = 0; totals && i < snapshot->label_count; i++)
    FOR_EACH_AMOUNT (each, totals[i])
      if (each->value > 0)
        snapshot->profile->ranges[i].work[each->counter] += (uint64_t)each->value;
}

static void collect(struct snapshot *snapshot) {
  collect_lists(snapshot);
  struct work *_Atomic of_run = &whole;
  add_to_profile(&of_run, snapshot->profile->work);
  for (uint32_t i = 0; i < snapshot->label_count; i++)
    if (snapshot->sums[i].label)
      add_to_profile(SLOT(work_observer, PER_LABEL, snapshot->sums[i].label),
                     snapshot->profile->ranges[i].work);
  for (struct recorder **recorder = snapshot->recorders; *recorder; recorder++)
    for (const struct node *node = (*recorder)->tree.root; node; node = node->next)
      if (snapshot_node(snapshot, node))
        add_to_profile(SLOT(work_observer, PER_NODE, node), snapshot_node(snapshot, node)->work);
}

static void reset(void) {
  for (struct work *work = LOAD_ACQUIRE(all_works); work; work = work->next)
    for (int kind = 0; kind < WORK_KIND_COUNT; kind++) STORE_RELAXED(work->amounts[kind], 0);
}

struct observer work_observer = {
    .slot_sizes = {[PER_NODE] = sizeof(struct work *), [PER_LABEL] = sizeof(struct work *)},
    .reset = reset,
    .collect = collect,
};
