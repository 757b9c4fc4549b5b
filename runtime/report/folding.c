#include "report/folding.h"

enum {
  SMALL_DIVISOR = 100, /* a branch is small below 1% */
  MOST_RESCUED = 10,
  LEAST_RESCUED_NS = 100000,
};

/* The ways in which a branch can be large. Each kind of work is one too. */
enum measure { CALLS = WORK_KIND_COUNT, SAMPLED_TIME, WALL_TIME };

struct tree {
  struct branch *branches;
  uint32_t count;
  uint64_t *totals; /* of each branch, in the measure at hand */
};

/* Without its children's. Under a filter only the matches count, so that they are seen in full. */
static uint64_t own_amount(const struct branch *branch, int measure) {
  if (branch->view.is_outside_matches) return 0;
  if (measure == SAMPLED_TIME) return branch->sampled_self_ns;
  if (!branch->node) return 0;
  return measure == WALL_TIME ? branch->node->self_ns
         : measure == CALLS   ? branch->node->count
                              : branch->node->work[measure];
}

static bool is_large(uint64_t part, uint64_t whole) {
  return part && part >= whole / SMALL_DIVISOR;
}

static void keep_large(struct tree *tree, int measure) {
  uint64_t whole = 0;
  for (uint32_t i = 0; i < tree->count; i++)
    whole += tree->totals[i] = own_amount(&tree->branches[i], measure);
  for (uint32_t i = tree->count; i-- > 0;) {
    struct branch *branch = &tree->branches[i];
    branch->matters |= is_large(tree->totals[i], whole);
    if (branch->parent != PROFILE_NO_PARENT) tree->totals[branch->parent] += tree->totals[i];
  }
}

/* Wall time includes waiting, which can dwarf all the work. A profile does not say which ranges
 * wait, but they are few, so the work is in the heaviest of the rows that are left. */
static void keep_heaviest_of_the_rest(struct tree *tree) {
  struct branch *branches = tree->branches;
  uint64_t rest_ns = 0;
  for (uint32_t i = 0; i < tree->count; i++)
    if (!branches[i].matters) rest_ns += own_amount(&branches[i], WALL_TIME);
  for (int rescued = 0; rest_ns >= LEAST_RESCUED_NS && rescued < MOST_RESCUED; rescued++) {
    uint32_t heaviest = PROFILE_NO_PARENT;
    uint64_t most_ns = 0;
    for (uint32_t i = 0; i < tree->count; i++) {
      if (branches[i].matters || own_amount(&branches[i], WALL_TIME) <= most_ns) continue;
      most_ns = own_amount(&branches[heaviest = i], WALL_TIME);
    }
    for (uint32_t i = heaviest; i != PROFILE_NO_PARENT && !branches[i].matters;
         i = branches[i].parent)
      branches[i].matters = true;
  }
}

/* Other threads, however many or idle, must not decide what one thread's tree shows. Each branch's
 * total is replaced by its root's on the way down, for its children to compare themselves with. */
static void keep_large_within_root(struct tree *tree) {
  for (uint32_t i = 0; i < tree->count; i++) {
    struct branch *branch = &tree->branches[i];
    if (branch->parent == PROFILE_NO_PARENT) continue;
    branch->matters |= is_large(tree->totals[i], tree->totals[branch->parent]);
    tree->totals[i] = tree->totals[branch->parent];
  }
}

bool folding_choose(struct branch *branches, uint32_t count, const struct report_style *style,
                    struct scratch *scratch) {
  struct tree tree = {branches, count, scratch_allocate(scratch, count, sizeof *tree.totals)};
  if (!tree.totals) return false;
  for (uint32_t i = 0; i < count; i++)
    branches[i].matters = style->is_unfolded || branches[i].view.leads_to_match;
  for (int measure = 0; measure < WALL_TIME; measure++)
    if (measure != CALLS || style->sort == FIGURE_COUNT) keep_large(&tree, measure);
  keep_large(&tree, WALL_TIME);
  keep_heaviest_of_the_rest(&tree);
  keep_large_within_root(&tree);
  return true;
}
