#include "config/ranks.h"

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
