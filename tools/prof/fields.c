#include "fields.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cli.h"

void fields_reject(struct fields *fields, const char *format, ...) {
  if (!fields_are_sound(fields)) return;
  int used = fields->list ? snprintf(fields->cause, READ_ERROR_SIZE, "in %s[%zu], ", fields->list,
                                     fields->index)
                          : 0;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(fields->cause + used, (size_t)(READ_ERROR_SIZE - used), format, arguments);
  va_end(arguments);
}

void *fields_allocate(struct fields *fields, size_t count, size_t size) {
  void *memory = scratch_allocate(fields->scratch, count, size);
  require_memory(memory);
  return memory;
}

bool field_is_present(const json_t *object, const char *key) {
  const json_t *value = json_object_get(object, key);
  return value && !json_is_null(value);
}

uint64_t fields_to_count(struct fields *fields, const json_t *value, const char *name) {
  if (json_is_integer(value) && json_integer_value(value) >= 0)
    return (uint64_t)json_integer_value(value);
  double real = json_real_value(value);
  if (json_is_real(value) && real >= 0 && real < 0x1p63 && real == floor(real))
    return (uint64_t)real;
  fields_reject(fields, "\"%s\" is not a whole number from 0 to 2^63", name);
  return 0;
}

uint64_t field_count(struct fields *fields, const json_t *object, const char *key) {
  return field_is_present(object, key) ? fields_to_count(fields, json_object_get(object, key), key)
                                       : 0;
}

uint32_t field_index(struct fields *fields, const json_t *object, const char *key, size_t limit) {
  uint64_t index = fields_to_count(fields, json_object_get(object, key), key);
  if (index < limit) return (uint32_t)index;
  fields_reject(fields, "\"%s\" is %lu, and there are only %zu", key, index, limit);
  return 0;
}

const json_t *field_of_type(struct fields *fields, const json_t *object, const char *key,
                            json_type type) {
  if (!field_is_present(object, key)) return NULL;
  const json_t *value = json_object_get(object, key);
  if (json_typeof(value) == type) return value;
  fields_reject(fields, "\"%s\" is not %s", key,
                type == JSON_OBJECT  ? "an object"
                : type == JSON_ARRAY ? "a list"
                                     : "a string");
  return NULL;
}

bool field_flag(struct fields *fields, const json_t *object, const char *key) {
  const json_t *value = json_object_get(object, key);
  if (field_is_present(object, key) && !json_is_boolean(value))
    fields_reject(fields, "\"%s\" is not true or false", key);
  return json_is_true(value);
}

const char *field_text(struct fields *fields, const json_t *object, const char *key) {
  const json_t *value = field_of_type(fields, object, key, JSON_STRING);
  char *copy = value ? fields_allocate(fields, json_string_length(value) + 1, 1) : NULL;
  return copy ? memcpy(copy, json_string_value(value), json_string_length(value)) : NULL;
}

void *field_list(struct fields *fields, const json_t *object, const char *key, size_t size,
                 size_t *count, item_reader read, void *context) {
  const json_t *list = field_of_type(fields, object, key, JSON_ARRAY);
  char *items = fields_allocate(fields, json_array_size(list), size);
  struct fields inner = {fields->scratch, fields->cause, key, 0};
  for (; inner.index < json_array_size(list) && fields_are_sound(fields); inner.index++) {
    const json_t *item = json_array_get(list, inner.index);
    if (json_is_object(item))
      read(&inner, item, items + inner.index * size, context);
    else
      fields_reject(&inner, "the item is not an object");
  }
  *count = inner.index;
  return items;
}
