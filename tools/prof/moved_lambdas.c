#include "moved_lambdas.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

/* A group that would need a larger table than this is matched by name alone. */
enum { MOST_PAIRINGS = 1 << 20 };

/* What a matching costs. Any pair is cheaper than leaving both lambdas alone, so one that became
 * much slower still finds its partner. */
static const double COST_OF_MOVING = 0.3, MOST_COST_OF_CHANGING = 1.5, COST_OF_NO_PARTNER = 1;

/* A lambda's row in one run. */
struct mention {
  const char **name;
  const char *pattern; /* the name without its lines */
  const char *file;
  enum side side;
  double calls, time_ns;
};

struct mentions {
  struct mention *items;
  size_t count;
};

/* All the mentions of one name on one side. */
struct lambda {
  const char *name, *file;
  struct mention *mentions;
  size_t mention_count;
  double calls, time_ns; /* for each run */
  const struct lambda *partner;
};

struct lambdas {
  struct lambda *items;
  size_t count;
};

static bool ends_in_unnamed_kind(const char *start, const char *end) {
  static const char *const kinds[] = {"lambda@", "struct@", "class@", "union@", "enum@"};
  for (size_t i = 0; i < LENGTH_OF(kinds); i++) {
    size_t size = strlen(kinds[i]);
    if ((size_t)(end - start) >= size && memcmp(end - size, kinds[i], size) == 0) return true;
  }
  return false;
}

/* NULL if the name has no line. */
static const char *without_lines(const char *name) {
  if (!strchr(name, '@')) return NULL;
  char *pattern = allocate(strlen(name) + 1, 1), *end = pattern;
  for (const char *next = name; *next; next++)
    if (!isdigit((unsigned char)*next) || !ends_in_unnamed_kind(pattern, end)) *end++ = *next;
  return strcmp(pattern, name) != 0 ? pattern : NULL;
}

static void note(struct mentions *mentions, enum side side, const char **name, const char *file,
                 uint64_t calls, uint64_t time_ns) {
  const char *pattern = without_lines(*name);
  if (!pattern) return;
  mentions->items = room_for_one_more(mentions->items, mentions->count, sizeof *mentions->items);
  /* The two builds may have been made in different folders. */
  mentions->items[mentions->count++] = (struct mention){
      name, pattern, file ? basename(file) : "", side, (double)calls, (double)time_ns};
}

static int by_pattern_side_and_name(const void *first, const void *second) {
  const struct mention *a = first, *b = second;
  int order = strcmp(a->pattern, b->pattern);
  if (!order) order = (int)a->side - (int)b->side;
  return order ? order : strcmp(*a->name, *b->name);
}

static int by_place(const void *first, const void *second) {
  const struct lambda *a = first, *b = second;
  int order = strcmp(a->file, b->file);
  return order ? order : strverscmp(a->name, b->name);
}

/* Takes the first mentions, as long as they are of that pattern and side. */
static struct lambdas take_lambdas(struct mentions *rest, const char *pattern, enum side side,
                                   size_t run_count) {
  struct lambdas lambdas = {0};
  for (; rest->count && rest->items->side == side && strcmp(rest->items->pattern, pattern) == 0;
       rest->items++, rest->count--) {
    struct mention *mention = rest->items;
    if (!lambdas.count || strcmp(lambdas.items[lambdas.count - 1].name, *mention->name) != 0) {
      lambdas.items = room_for_one_more(lambdas.items, lambdas.count, sizeof *lambdas.items);
      lambdas.items[lambdas.count++] =
          (struct lambda){.name = *mention->name, .file = mention->file, .mentions = mention};
    }
    struct lambda *lambda = &lambdas.items[lambdas.count - 1];
    lambda->mention_count++;
    lambda->calls += mention->calls / (double)run_count;
    lambda->time_ns += mention->time_ns / (double)run_count;
  }
  if (lambdas.count) qsort(lambdas.items, lambdas.count, sizeof *lambdas.items, by_place);
  return lambdas;
}

/* Time counts for less than calls, since it is noisy, and is what a change changes. */
static double cost_of_pair(const struct lambda *a, const struct lambda *b) {
  double change =
      fabs(log1p(a->calls) - log1p(b->calls)) + fabs(log1p(a->time_ns) - log1p(b->time_ns)) / 2;
  return fmin(change, MOST_COST_OF_CHANGING) + (strcmp(a->name, b->name) != 0) * COST_OF_MOVING;
}

/* Finds the cheapest matching that keeps the lambdas in order, as diff(1) does for lines. */
static void pair_up(struct lambdas base, struct lambdas changed) {
  /* An entry is the least cost of matching the lambdas from those two onwards. */
  double(*least)[changed.count + 1] = calloc(base.count + 1, sizeof *least);
  require_memory(least);
  for (size_t i = base.count + 1; i--;)
    for (size_t j = changed.count + 1; j--;)
      least[i][j] =
          i == base.count || j == changed.count
              ? COST_OF_NO_PARTNER * (double)(base.count - i + changed.count - j)
              : fmin(least[i + 1][j + 1] + cost_of_pair(base.items + i, changed.items + j),
                     fmin(least[i + 1][j], least[i][j + 1]) + COST_OF_NO_PARTNER);
  for (size_t i = 0, j = 0; i < base.count && j < changed.count;)
    if (least[i][j] < fmin(least[i + 1][j], least[i][j + 1]) + COST_OF_NO_PARTNER)
      base.items[i++].partner = &changed.items[j++];
    else
      ++*(least[i + 1][j] < least[i][j + 1] ? &i : &j);
  free(least);
}

static bool has_name(struct lambdas lambdas, const char *name) {
  for (size_t i = 0; i < lambdas.count; i++)
    if (strcmp(lambdas.items[i].name, name) == 0) return true;
  return false;
}

/* Then nothing moved, and the figures must not suggest otherwise. */
static bool have_same_names(struct lambdas base, struct lambdas changed) {
  for (size_t i = 0; i < base.count; i++)
    if (!has_name(changed, base.items[i].name)) return false;
  return base.count == changed.count;
}

static void follow_group(struct comparison *comparison, struct lambdas base, struct lambdas changed,
                         bool lists_moves) {
  if (base.count * changed.count > MOST_PAIRINGS || have_same_names(base, changed)) return;
  pair_up(base, changed);
  for (const struct lambda *lambda = base.items; lambda < base.items + base.count; lambda++) {
    const char *name = lambda->partner ? lambda->partner->name : lambda->name;
    /* It is gone, and another lambda has moved onto its line. */
    if (!lambda->partner && has_name(changed, name)) name = joined(name, " (base)", "");
    for (size_t i = 0; i < lambda->mention_count; i++) *lambda->mentions[i].name = name;
    if (!lists_moves || !lambda->partner || strcmp(name, lambda->name) == 0) continue;
    comparison->moves =
        room_for_one_more(comparison->moves, comparison->move_count, sizeof *comparison->moves);
    comparison->moves[comparison->move_count++] = (struct move){lambda->name, name};
  }
}

static void follow(struct comparison *comparison, struct mentions all, bool lists_moves) {
  if (all.count) qsort(all.items, all.count, sizeof *all.items, by_pattern_side_and_name);
  for (struct mentions rest = all; rest.count;) {
    const char *pattern = rest.items->pattern;
    struct lambdas base = take_lambdas(&rest, pattern, BASE, comparison->runs[BASE].count);
    struct lambdas changed = take_lambdas(&rest, pattern, NEW, comparison->runs[NEW].count);
    if (base.count && changed.count) follow_group(comparison, base, changed, lists_moves);
    free(base.items);
    free(changed.items);
  }
  free(all.items);
}

void follow_moved_lambdas(struct comparison *comparison) {
  struct mentions ranges = {0}, functions = {0};
  for (enum side side = BASE; side < SIDE_COUNT; side++)
    for (size_t run = 0; run < comparison->runs[side].count; run++) {
      const struct profile *profile = &comparison->runs[side].profiles[run];
      for (struct profile_range *range = profile->ranges;
           range < profile->ranges + profile->range_count; range++)
        if (range->count)
          note(&ranges, side, &range->label, range->file, range->count, range->total_ns);
      for (struct profile_function *function = profile->functions;
           function < profile->functions + profile->function_count; function++)
        note(&functions, side, &function->name, function->file, function->calls,
             function->total_ns);
    }
  follow(comparison, ranges, true);
  follow(comparison, functions, false);
}
