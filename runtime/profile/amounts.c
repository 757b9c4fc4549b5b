#include "profile/amounts.h"

/* Where the counter's amount is, or belongs. */
static size_t place_of(const struct amount_list *list, size_t counter) {
  size_t low = 0, high = list ? list->count : 0;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (list->items[middle].counter < counter)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool is_at(const struct amount_list *list, size_t place, size_t counter) {
  return list && place < list->count && list->items[place].counter == counter;
}

int128 amount_in(const struct amount_list *counted, size_t counter) {
  size_t place = place_of(counted, counter);
  return is_at(counted, place, counter) ? counted->items[place].value : 0;
}

static struct amount_list *with_room_for_one_more(struct amount_list *list,
                                                  struct scratch *scratch) {
  size_t count = list ? list->count : 0;
  if (count & (count - 1)) return list;
  struct amount_list *larger =
      scratch_allocate(scratch, 1, sizeof *list + max_u64(2 * count, 1) * sizeof *list->items);
  for (; larger && larger->count < count; larger->count++)
    larger->items[larger->count] = list->items[larger->count];
  return larger;
}

bool amounts_add(amounts *sums, size_t counter, int128 value, struct scratch *scratch) {
  if (!value) return true;
  size_t place = place_of(*sums, counter);
  if (is_at(*sums, place, counter)) {
    (*sums)->items[place].value += value;
    return true;
  }
  struct amount_list *list = with_room_for_one_more(*sums, scratch);
  if (!list) return false;
  for (size_t i = list->count++; i > place; i--) list->items[i] = list->items[i - 1];
  list->items[place] = (struct amount){value, (uint32_t)counter};
  *sums = list;
  return true;
}

bool amounts_add_all(amounts *sums, const struct amount_list *counted, struct scratch *scratch) {
  FOR_EACH_AMOUNT (each, counted)
    if (!amounts_add(sums, each->counter, each->value, scratch)) return false;
  return true;
}
