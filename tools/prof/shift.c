/* The estimators are trimmed means, with Yuen's standard error. */
#include "shift.h"

#include <math.h>
#include <stdlib.h>

#include "cli.h"
#include "statistics.h"

enum { FEWEST_KEPT = 3 };

/* In margins. Chance exceeds it about one time in fifty. */
static const double MOST_DISAGREEMENT = 1.5;

/* At 10 runs a side, the five fastest of all must be of one side. */
static const double MOST_CHANCE_OF_LEAD = 0.02;

/* The values to trim are ordered by `key`. The other two come along, for the centres. */
struct item {
  double key, sides[SIDE_COUNT];
};

struct trimmed {
  double sides[SIDE_COUNT]; /* the means */
  double variance;          /* of the mean of the keys */
  size_t freedom;
};

/* Student's t for a 90% interval. Finding it is slow, and it hardly changes past the table's end.
 */
static double margin_in_errors(size_t freedom) {
  static double known[100];
  freedom = min_u64(max_u64(freedom, 1), LENGTH_OF(known) - 1);
  if (known[freedom] == 0) known[freedom] = student_critical(0.1, (double)freedom);
  return known[freedom];
}

static int by_key(const void *first, const void *second) {
  const struct item *a = first, *b = second;
  return (a->key > b->key) - (a->key < b->key);
}

/* Keeps `kept` items after the `skipped` least, and frees them all. */
static struct trimmed trim(struct item *items, size_t count, size_t skipped, size_t kept) {
  qsort(items, count, sizeof *items, by_key);
  struct trimmed trimmed = {.freedom = kept - 1};
  struct moments clamped = {0};
  for (size_t i = 0; i < count; i++) {
    size_t nearest = min_u64(max_u64(i, skipped), skipped + kept - 1);
    moments_add(&clamped, items[nearest].key);
    for (int side = 0; nearest == i && side < SIDE_COUNT; side++)
      trimmed.sides[side] += items[i].sides[side] / (double)kept;
  }
  if (kept > 1) trimmed.variance = clamped.squares / (double)kept / (double)(kept - 1);
  free(items);
  return trimmed;
}

static struct item *new_items(size_t count) {
  struct item *items = calloc(count, sizeof *items);
  require_memory(items);
  return items;
}

static struct shift shift_from(double base, double changed, double variance, double least_error,
                               size_t freedom) {
  return (struct shift){
      {base, changed}, changed - base, fmax(sqrt(variance), least_error), freedom};
}

/* Compares the fastest 1 / `divisor` of each side's runs. */
static struct shift of_fastest(const struct sample *samples, double least_error, size_t divisor) {
  struct trimmed sides[SIDE_COUNT];
  double variance = 0, spread = 0;
  for (int side = 0; side < SIDE_COUNT; side++) {
    size_t count = samples[side].count;
    struct item *items = new_items(count);
    for (size_t i = 0; i < count; i++)
      items[i].key = items[i].sides[side] = samples[side].values[i];
    sides[side] = trim(items, count, 0, max_u64(count / divisor, min_u64(count, FEWEST_KEPT)));
    variance += sides[side].variance;
    spread += pow(sides[side].variance, 2) / (double)max_u64(sides[side].freedom, 1);
  }
  size_t freedom = min_u64(sides[BASE].freedom, sides[NEW].freedom);
  /* Welch and Satterthwaite's degrees of freedom. */
  if (freedom && spread > 0) freedom = (size_t)lround(variance * variance / spread);
  return shift_from(sides[BASE].sides[BASE], sides[NEW].sides[NEW], variance, least_error, freedom);
}

/* The chance that as many of one side's runs would beat all of the other's, if the two were alike.
 */
static double chance_of_lead(const struct sample *faster, const struct sample *slower) {
  double least = INFINITY, chance = 1, left = (double)faster->count;
  for (size_t i = 0; i < slower->count; i++) least = fmin(least, slower->values[i]);
  for (size_t i = 0; i < faster->count; i++) {
    if (faster->values[i] >= least) continue;
    chance *= left / (left + (double)slower->count);
    left--;
  }
  return chance;
}

/* A busy machine adds whole time slices, so a side's few fastest runs can agree closely and all be
 * one slice late. Unless the order of the runs bears out the difference, its interval reaches 0. */
static struct shift of_fastest_third(const struct sample *samples, double least_error) {
  struct shift shift = of_fastest(samples, least_error, 3);
  enum side faster = shift.difference > 0 ? BASE : NEW;
  if (chance_of_lead(&samples[faster], &samples[!faster]) > MOST_CHANCE_OF_LEAD)
    shift.error = fmax(shift.error, fabs(shift.difference) / margin_in_errors(shift.freedom));
  return shift;
}

/* Compares each run with its partner, and leaves out a fifth of the pairs at each extreme. */
static struct shift of_pairs(const struct sample *samples, double least_error) {
  size_t count = samples[BASE].count, skipped = count / 5;
  struct item *items = new_items(count);
  for (size_t i = 0; i < count; i++) {
    double base = samples[BASE].values[i], changed = samples[NEW].values[i];
    items[i] = (struct item){changed - base, {base, changed}};
  }
  struct trimmed pairs = trim(items, count, skipped, count - 2 * skipped);
  return shift_from(pairs.sides[BASE], pairs.sides[NEW], pairs.variance, least_error,
                    pairs.freedom);
}

struct shift shift_of_all(const struct sample samples[SIDE_COUNT], double least_error) {
  return of_fastest(samples, least_error, 1);
}

/* Noise that comes and goes only adds time, so the fastest runs are the truest. Noise that lasts
 * slows both runs of a pair alike. But the few runs that these keep may agree by chance, and the
 * ones that they leave out may be slow for a reason, so neither may contradict all the runs. */
struct shift shift_despite_noise(const struct sample samples[SIDE_COUNT], double least_error,
                                 bool can_pair, double least_gain) {
  struct shift all = shift_of_all(samples, least_error), best = all;
  struct shift trimmed[] = {of_fastest_third(samples, least_error),
                            can_pair ? of_pairs(samples, least_error) : all};
  for (size_t i = 0; i < LENGTH_OF(trimmed); i++)
    if (shift_margin(&trimmed[i]) < fmin(shift_margin(&best), shift_margin(&all) / least_gain) &&
        fabs(trimmed[i].difference - all.difference) <= MOST_DISAGREEMENT * shift_margin(&all))
      best = trimmed[i];
  return best;
}

double shift_margin(const struct shift *shift) {
  return shift->freedom ? margin_in_errors(shift->freedom) * shift->error : INFINITY;
}

double shift_chance(const struct shift *shift) {
  if (!shift->freedom || shift->difference == 0) return 1;
  if (shift->error == 0) return 0;
  return student_tails(shift->difference / shift->error, (double)shift->freedom) / 2;
}
