#include "config/ranks.h"

#include <stdlib.h>

static bool read_number(const char *variable, uint64_t *number) {
  const char *value = secure_getenv(variable);
  return value && word_to_number(word_trimmed(value), number);
}

struct job ranks_read_job(void) {
  static const struct {
    const char *rank, *world_size;
  } variables[] = {{"RANK", "WORLD_SIZE"},
                   {"PMI_RANK", "PMI_SIZE"},
                   {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                   {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"},
                   {"SLURM_PROCID", "SLURM_NTASKS"}};
  struct job job = {0};
  /* RANK is too common a name to trust alone. */
  for (size_t i = secure_getenv("WORLD_SIZE") ? 0 : 1; !job.has_rank && i < LENGTH_OF(variables);
       i++)
    if ((job.has_rank = read_number(variables[i].rank, &job.rank)))
      read_number(variables[i].world_size, &job.world_size);
  return job;
}

struct rank_choice ranks_choose(struct word list, uint64_t this_rank) {
  if (word_is(list, "all")) return (struct rank_choice){true, true, 0, UINT64_MAX};
  struct rank_choice choice = {.lowest = UINT64_MAX};
  for (struct word item; word_next_item(&list, &item); choice.is_valid = true) {
    struct word first = item, last = item;
    uint64_t low, high;
    word_split(item, '-', &first, &last);
    if (!word_to_number(first, &low) || !word_to_number(last, &high) || low > high)
      return (struct rank_choice){0};
    choice.has_this_rank |= low <= this_rank && this_rank <= high;
    choice.lowest = min_u64(choice.lowest, low);
    choice.highest = max_u64(choice.highest, high);
  }
  return choice;
}
