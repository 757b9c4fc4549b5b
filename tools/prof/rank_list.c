#include "rank_list.h"

#include <stdlib.h>

#include "base/sort.h"
#include "cli.h"

struct entry {
  uint64_t rank, pid, run_id, first_step, run_ns;
  bool is_merged;
  const char *path;
};

static void add_entry(struct rank_list *list, struct entry entry) {
  list->entries = room_for_one_more(list->entries, list->count, sizeof entry);
  list->entries[list->count++] = entry;
}

void rank_list_add(struct rank_list *list, const char *path, const struct profile *profile) {
  const struct profile_run *run = &profile->run;
  if (run->is_before_exec && run->has_rank) return; /* the next program stands for that process */
  for (size_t i = 0; i < profile->rank_count; i++)
    add_entry(list, (struct entry){.rank = profile->ranks[i],
                                   .run_ns = profile->rank_run_ns ? profile->rank_run_ns[i] : 0,
                                   .is_merged = true,
                                   .path = path});
  /* A process with no ranges, such as a script that starts the rank, is no part of its time. */
  uint64_t run_ns = profile->range_count ? profile->overhead.run_ns : 0;
  if (run->has_rank)
    add_entry(list, (struct entry){run->rank, run->pid, run->id, profile->steps.first, run_ns,
                                   false, path});
  else if (!profile->rank_count)
    list->path_with_no_rank = path;
}

static int compare_entries(const void *first, const void *second) {
  const struct entry *a = first, *b = second;
  if (a->rank != b->rank) return compare_u64(a->rank, b->rank);
  if (a->pid != b->pid) return compare_u64(a->pid, b->pid);
  /* Processes on different hosts, or in containers, may have one pid. */
  if (a->run_id != b->run_id) return compare_u64(a->run_id, b->run_id);
  return compare_u64(a->first_step, b->first_step);
}

void rank_list_finish(struct rank_list *list, struct profile *merged) {
  if (!list->count) return;
  if (list->path_with_no_rank)
    fail("%s has no rank, and %s has one, so they are not of one job; leave one out",
         list->path_with_no_rank, list->entries->path);
  qsort(list->entries, list->count, sizeof *list->entries, compare_entries);
  merged->ranks = allocate(list->count, sizeof *merged->ranks);
  merged->rank_run_ns = allocate(list->count, sizeof *merged->rank_run_ns);
  merged->rank_run_ns[0] = list->entries->run_ns;
  merged->ranks[merged->rank_count++] = list->entries->rank;
  bool has_cautioned = false;
  for (const struct entry *next = list->entries + 1; next < list->entries + list->count; next++) {
    const struct entry *previous = next - 1;
    if (next->rank != previous->rank) {
      merged->ranks[merged->rank_count++] = next->rank;
    } else if (next->is_merged || previous->is_merged || compare_entries(previous, next) == 0) {
      fail("%s and %s both hold rank %lu, which would count twice; leave one out", previous->path,
           next->path, next->rank);
    } else if ((next->pid != previous->pid || next->run_id != previous->run_id) && !has_cautioned) {
      caution("%s and %s are two processes of rank %lu, and are added up", previous->path,
              next->path, next->rank);
      has_cautioned = true;
    }
    merged->rank_run_ns[merged->rank_count - 1] += next->run_ns;
  }
  free(list->entries);
}
