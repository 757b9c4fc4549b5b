#include "report/style.h"

const char *const report_part_names[] = {
    [REPORT_TABLE] = "table", [REPORT_STATS] = "stats", [REPORT_TREE] = "tree"};

bool style_parse_parts(struct word value, void *style) {
  return word_to_set(value, report_part_names, REPORT_PART_COUNT,
                     &((struct report_style *)style)->parts);
}

bool style_parse_sort(struct word value, void *style) {
  int key = word_find(value, figure_names, FIGURE_END);
  if (key >= 0) ((struct report_style *)style)->sort = (enum figure)key;
  return key >= 0;
}

bool style_parse_limit(struct word value, void *style) {
  uint64_t rows = REPORT_ALL_ROWS;
  if (!word_is(value, "all") && (!word_to_number(value, &rows) || rows == 0)) return false;
  ((struct report_style *)style)->limit = rows;
  return true;
}

bool style_parse_fold(struct word value, void *style) {
  bool folds;
  if (!word_to_switch(value, &folds)) return false;
  ((struct report_style *)style)->is_unfolded = !folds;
  return true;
}
