#include "rank_reader.h"

#include "profile/figures.h"

static void read_row(struct fields *fields, const json_t *object, void *item, void *unused) {
  (void)unused;
  struct rank_row *row = item;
  row->rank = field_count(fields, object, "rank");
  FOR_EACH_FIGURE (id)
    if (figure_is_in_rank_row(id)) row->figures[id] = field_count(fields, object, figure_names[id]);
}

struct across_ranks read_across_ranks(struct fields *fields, const json_t *range) {
  const json_t *object = field_of_type(fields, range, "across_ranks", JSON_OBJECT);
  struct across_ranks ranks = {.count = field_count(fields, object, "count"),
                               .min_ns = field_count(fields, object, "min_ns"),
                               .max_ns = field_count(fields, object, "max_ns"),
                               .slowest_rank = field_count(fields, object, "slowest_rank")};
  if (!field_is_present(range, "by_rank")) return ranks;
  size_t row_count = 0;
  ranks.rows = field_list(fields, range, "by_rank", sizeof *ranks.rows, &row_count, read_row, NULL);
  for (size_t i = 1; fields_are_sound(fields) && i < row_count; i++)
    if (ranks.rows[i].rank <= ranks.rows[i - 1].rank)
      fields_reject(fields, "\"by_rank\" is not in ascending order");
  if (row_count != ranks.count) ranks.rows = NULL;
  return ranks;
}
