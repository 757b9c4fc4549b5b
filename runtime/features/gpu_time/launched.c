#include "features/gpu_time/launched.h"

#include "config/options.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/slow_path.h"
#include "snapshot/snapshot.h"

struct launched {
  const char *name;
  _Atomic uint64_t epoch; /* the figures count only if no reset has come since */
  _Atomic uint64_t count, total_ns, bytes;
  struct launched *next;
};

struct launched_list {
  struct launched *_Atomic first;
};

extern HIDDEN struct observer gpu_launched_observer;
static struct launched_list copies_of_run;

static struct launched_list *list_of(const struct node *node) {
  return SLOT(gpu_launched_observer, PER_NODE, node);
}

struct launched_list *launched_list_here(void) {
  struct slow_path path = slow_path_visit(STACK_POSITION());
  struct launched_list *list = path.recorder ? list_of(path.recorder->top->node) : NULL;
  slow_path_leave(path);
  return list;
}

/* Names are told apart by their addresses here, and by their text only in a snapshot. */
static struct launched *entry_of(struct launched_list *list, const char *name) {
  struct launched *entry = list->first;
  while (entry && entry->name != name) entry = entry->next;
  if (entry || !(entry = record_allocate(NULL, sizeof *entry))) return entry;
  entry->name = name;
  entry->next = list->first;
  STORE_RELEASE(list->first, entry);
  return entry;
}

void launched_add(struct launched_list *list, const struct device_work *work) {
  struct launched *entry = list ? entry_of(list, work->name) : NULL;
  if (!entry) return;
  if (entry->epoch != control_epoch()) {
    entry->count = entry->total_ns = entry->bytes = 0;
    entry->epoch = control_epoch();
  }
  entry->count += work->count;
  entry->total_ns += work->total_ns;
  entry->bytes += work->bytes;
}

void launched_add_copy_of_run(const struct device_work *work) {
  launched_add(&copies_of_run, work);
}

static void add_to_profile(struct snapshot *snapshot, struct device_work **sums,
                           const struct launched_list *list) {
  for (const struct launched *each = LOAD_ACQUIRE(list->first); each; each = each->next) {
    if (each->epoch != control_epoch()) continue;
    struct device_work work = {each->name, each->count, each->total_ns, each->bytes, NULL};
    if (work.count && !device_work_add(sums, &work, snapshot->scratch))
      snapshot->is_out_of_memory = true;
  }
}

static void collect(struct snapshot *snapshot) {
  add_to_profile(snapshot, &snapshot->profile->gpu.copies, &copies_of_run);
  for (struct recorder **recorder = snapshot->recorders; *recorder; recorder++)
    for (const struct node *node = (*recorder)->tree.root; node; node = node->next)
      if (snapshot_node(snapshot, node))
        add_to_profile(snapshot, &snapshot_node(snapshot, node)->launched, list_of(node));
}

static bool is_wanted(void) { return options.gpu == SWITCH_ON; }

struct observer gpu_launched_observer = {.is_wanted = is_wanted,
                                         .slot_sizes = {[PER_NODE] = sizeof(struct launched_list)},
                                         .collect = collect};
