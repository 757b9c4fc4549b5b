#include "counter_reader.h"

#include <math.h>
#include <string.h>

#include "cli.h"

static int128 read_amount(struct fields *fields, const char *name, const json_t *value) {
  double real = json_real_value(value);
  if (json_is_integer(value)) return json_integer_value(value);
  if (json_is_real(value) && fabs(real) < 0x1p90 && real == floor(real)) return (int128)real;
  fields_reject(fields, "the counter \"%.64s\" is not a whole number below 2^90", name);
  return 0;
}

struct counter_reader {
  struct fields *fields;
  struct profile *profile;
  json_t *index_of_name;
};

/* A new name is added to the profile's. */
static size_t index_of(const struct counter_reader *reader, const char *name) {
  const json_t *known = json_object_get(reader->index_of_name, name);
  if (known) return (size_t)json_integer_value(known);
  size_t index = reader->profile->counter_count;
  if (index == MOST_COUNTERS_IN_FILE) {
    fields_reject(reader->fields, "it has more than %d counters", MOST_COUNTERS_IN_FILE);
    return 0;
  }
  json_object_set_new(reader->index_of_name, name, json_integer((json_int_t)index));
  reader->profile->counter_names[reader->profile->counter_count++] =
      memcpy(fields_allocate(reader->fields, strlen(name) + 1, 1), name, strlen(name) + 1);
  return index;
}

static void read_object(const struct counter_reader *reader, const json_t *holder, const char *key,
                        amounts *counted) {
  struct fields *fields = reader->fields;
  json_t *object = (json_t *)field_of_type(fields, holder, key, JSON_OBJECT), *value;
  const char *name;
  json_object_foreach(object, name, value) {
    if (!fields_are_sound(fields)) return;
    size_t counter = index_of(reader, name);
    require_memory(
        amounts_add(counted, counter, read_amount(fields, name, value), fields->scratch));
  }
}

void read_counters(struct fields *fields, const json_t *root, struct profile *profile) {
  profile->counter_names =
      (const char **)fields_allocate(fields, MOST_COUNTERS_IN_FILE, sizeof(char *));
  if (!fields_are_sound(fields)) return;
  struct counter_reader reader = {fields, profile, json_object()};
  const json_t *ranges = json_object_get(root, "ranges"), *tree = json_object_get(root, "tree");
  read_object(&reader, root, "counters", &profile->counted);
  for (size_t i = 0; i < profile->range_count; i++) {
    const json_t *range = json_array_get(ranges, i);
    const char *self_key = field_is_present(range, "self_counters") ? "self_counters" : "counters";
    read_object(&reader, range, "counters", &profile->ranges[i].counted);
    read_object(&reader, range, self_key, &profile->ranges[i].counted_self);
    if (!json_is_array(tree)) read_object(&reader, range, self_key, &profile->nodes[i].counted);
  }
  for (size_t i = 0; i < json_array_size(tree); i++)
    read_object(&reader, json_array_get(tree, i), "counters", &profile->nodes[i].counted);
  json_decref(reader.index_of_name);
}
