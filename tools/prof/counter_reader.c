#include "counter_reader.h"

#include <math.h>
#include <string.h>

static int128 read_amount(struct fields *fields, const char *name, const json_t *value) {
  double real = json_real_value(value);
  if (json_is_integer(value)) return json_integer_value(value);
  if (json_is_real(value) && fabs(real) < 0x1p90 && real == floor(real)) return (int128)real;
  fields_reject(fields, "the counter \"%.64s\" is not a whole number below 2^90", name);
  return 0;
}

static void add_name(struct fields *fields, struct profile *profile, const char *name) {
  if (profile_find_counter(profile, name) < profile->counter_count) return;
  char *copy = fields_allocate(fields, strlen(name) + 1, 1);
  if (profile->counter_count == MOST_COUNTERS_IN_FILE)
    fields_reject(fields, "it has more than %d counters", MOST_COUNTERS_IN_FILE);
  else if (copy)
    profile->counter_names[profile->counter_count++] = memcpy(copy, name, strlen(name) + 1);
}

/* The first pass gathers the names, so that the second knows how many there are. */
enum pass { NAMES, AMOUNTS };

static void read_object(struct fields *fields, struct profile *profile, enum pass pass,
                        const json_t *holder, const char *key, amounts *counted) {
  json_t *object = (json_t *)field_of_type(fields, holder, key, JSON_OBJECT), *value;
  const char *name;
  json_object_foreach(object, name, value) {
    if (!fields_are_sound(fields)) return;
    if (pass == NAMES)
      add_name(fields, profile, name);
    else if (!amounts_add(counted, profile->counter_count, profile_find_counter(profile, name),
                          read_amount(fields, name, value), fields->scratch))
      fields_reject(fields, "out of memory");
  }
}

static void read_all(struct fields *fields, const json_t *root, struct profile *profile,
                     enum pass pass) {
  const json_t *ranges = json_object_get(root, "ranges"), *tree = json_object_get(root, "tree");
  read_object(fields, profile, pass, root, "counters", &profile->counted);
  for (size_t i = 0; i < profile->range_count; i++) {
    const json_t *range = json_array_get(ranges, i);
    const char *self_key = field_is_present(range, "self_counters") ? "self_counters" : "counters";
    read_object(fields, profile, pass, range, "counters", &profile->ranges[i].counted);
    read_object(fields, profile, pass, range, self_key, &profile->ranges[i].counted_self);
    if (!json_is_array(tree))
      read_object(fields, profile, pass, range, self_key, &profile->nodes[i].counted);
  }
  for (size_t i = 0; i < json_array_size(tree); i++)
    read_object(fields, profile, pass, json_array_get(tree, i), "counters",
                &profile->nodes[i].counted);
}

void read_counters(struct fields *fields, const json_t *root, struct profile *profile) {
  profile->counter_names =
      (const char **)fields_allocate(fields, MOST_COUNTERS_IN_FILE, sizeof(char *));
  for (enum pass pass = NAMES; pass <= AMOUNTS && fields_are_sound(fields); pass++)
    read_all(fields, root, profile, pass);
}
