#include "metrics/record.h"

#include <stdarg.h>
#include <stdio.h>

enum { USUAL_TOP_N = 25 };

static const char *const kind_names[] = {
    [PROF_INTEGER] = "an integer", [PROF_DOUBLE] = "a double", [PROF_STRING] = "a string",
    [PROF_MAP] = "a map",          [PROF_SET] = "a set",       [PROF_TOP_N] = "a top N"};

int write_refuse(const struct write *write, int error, const char *format, ...) {
  const struct place *place = &write->place;
  int used = place->file ? snprintf(write->message, METRICS_MESSAGE_SIZE,
                                    "%.400s:%d: ", place->file, place->line)
                         : 0;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(write->message + used, (size_t)(METRICS_MESSAGE_SIZE - used), format, arguments);
  va_end(arguments);
  return error;
}

static int refuse_for_memory(const struct write *write) {
  return write_refuse(write, ENOMEM, "out of memory");
}

static int refuse_kind(const struct write *write, const struct entry *entry,
                       enum prof_kind old_kind, enum prof_kind kind) {
  bool is_written = entry->shown.value.kind;
  return write_refuse(write, EINVAL, "\"%.100s\" holds %s, from %.400s:%d, and cannot take %s",
                      entry->shown.name, kind_names[old_kind],
                      is_written ? entry->file_room.bytes : write->place.file,
                      is_written ? entry->line : write->place.line, kind_names[kind]);
}

static int check_value(const struct write *write, const char *name, struct prof_value value,
                       enum prof_kind last_kind) {
  if (!name) return write_refuse(write, EINVAL, "a name or a key is NULL");
  if (value.kind < PROF_INTEGER || value.kind > last_kind ||
      (value.kind == PROF_STRING && !value.as.string))
    return write_refuse(write, EINVAL, "\"%.100s\" needs an integer%s", name,
                        last_kind == PROF_STRING ? ", a double, or a string that is not NULL"
                                                 : " or a double");
  return 0;
}

static struct entry *find(const struct write *write, const char *name) {
  return entries_find(&write->record->metrics, prof_string(name), &write->record->memory);
}

/* Checks that the metric can take the value, and makes the room for it. */
static int prepare(const struct write *write, struct prof_field field, enum if_set if_set) {
  struct entry *entry = find(write, field.name);
  if (!entry) return refuse_for_memory(write);
  enum prof_kind kind = entry->shown.value.kind;
  bool is_repeated = entry->last_update == write->record->updates;
  if (kind && if_set == IF_SET_REFUSE)
    return write_refuse(write, EEXIST, "\"%.100s\" is already set, at %.400s:%d", field.name,
                        entry->file_room.bytes, entry->line);
  if (is_repeated && if_set == IF_SET_REFUSE)
    return write_refuse(write, EEXIST, "\"%.100s\" is in this update twice", field.name);
  if (is_repeated) kind = entry->updated_kind;
  if (kind && kind != field.value.kind) return refuse_kind(write, entry, kind, field.value.kind);
  entry->last_update = write->record->updates;
  entry->updated_kind = field.value.kind;
  return entries_reserve(entry, field.value, write->place, &write->record->memory)
             ? 0
             : refuse_for_memory(write);
}

static int prepare_all(const struct write *write, const struct prof_field *fields, size_t count,
                       enum if_set if_set) {
  int error = count && !fields ? write_refuse(write, EINVAL, "the fields are NULL") : 0;
  for (size_t i = 0; fields && i < count && !error; i++) {
    error = check_value(write, fields[i].name, fields[i].value, PROF_STRING);
    if (!error) error = prepare(write, fields[i], if_set);
  }
  return error;
}

static void assign_all(const struct write *write, const struct prof_field *fields, size_t count,
                       enum if_set if_set) {
  for (size_t i = 0; fields && i < count; i++) {
    struct entry *entry = find(write, fields[i].name);
    if (!entry->shown.value.kind || if_set != IF_SET_KEEP)
      entries_assign(&write->record->metrics, entry, fields[i].value, write->place);
  }
}

int record_update(const struct write *write, const struct prof_field *fields, size_t count,
                  enum if_set if_set) {
  write->record->updates++;
  int error = prepare_all(write, fields, count, if_set);
  if (!error) assign_all(write, fields, count, if_set);
  return error;
}

int record_increment(const struct write *write, struct prof_field amount,
                     const struct prof_field *extra_fields, size_t count) {
  write->record->updates++;
  int error = check_value(write, amount.name, amount.value, PROF_DOUBLE);
  if (!error) error = prepare(write, amount, IF_SET_OVERWRITE);
  if (!error) error = prepare_all(write, extra_fields, count, IF_SET_KEEP);
  if (error) return error;

  struct prof_value before = find(write, amount.name)->shown.value, *sum = &amount.value;
  if (sum->kind == PROF_DOUBLE)
    sum->as.real += before.as.real;
  else if (__builtin_add_overflow(sum->as.integer, before.as.integer, &sum->as.integer))
    return write_refuse(write, ERANGE, "\"%.100s\" would overflow", amount.name);
  assign_all(write, &amount, 1, IF_SET_OVERWRITE);
  assign_all(write, extra_fields, count, IF_SET_KEEP);
  return 0;
}

static int add_to_top(const struct write *write, struct entry *entry, struct prof_field item,
                      size_t most_items) {
  const struct entry *first = entry->items.first;
  if (first && first->shown.value.kind != item.value.kind)
    return refuse_kind(write, entry, first->shown.value.kind, item.value.kind);
  if (item.value.kind == PROF_DOUBLE && __builtin_isnan(item.value.as.real))
    return write_refuse(write, EINVAL, "\"%.100s\" cannot rank a NaN", entry->shown.name);
  if (!first) entry->most_items = most_items ? most_items : USUAL_TOP_N;
  return entries_rank(&entry->items, entry->most_items, item.name, item.value,
                      &write->record->memory)
             ? 0
             : refuse_for_memory(write);
}

static int add_by_key(const struct write *write, struct entry *entry, struct prof_field item) {
  struct scratch *memory = &write->record->memory;
  struct entry *added =
      entries_find(&entry->items, item.name ? prof_string(item.name) : item.value, memory);
  if (!added || !entries_reserve(added, item.value, (struct place){0}, memory))
    return refuse_for_memory(write);
  if (!item.name && added->shown.value.kind) return 0;
  if (!item.name) added->shown.name = NULL;
  entries_assign(&entry->items, added, item.value, (struct place){0});
  return 0;
}

int record_add_item(const struct write *write, const char *name, enum prof_kind kind,
                    struct prof_field item, size_t most_items) {
  struct prof_field whole = {name, {.kind = kind}};
  write->record->updates++;
  int error = check_value(write, kind == PROF_SET || item.name ? name : NULL, item.value,
                          kind == PROF_TOP_N ? PROF_DOUBLE : PROF_STRING);
  if (!error) error = prepare(write, whole, IF_SET_OVERWRITE);
  if (error) return error;
  struct entry *entry = find(write, name);
  error = kind == PROF_TOP_N ? add_to_top(write, entry, item, most_items)
                             : add_by_key(write, entry, item);
  whole.value.as.items = (const struct prof_metric *)entry->items.first;
  if (!error) assign_all(write, &whole, 1, IF_SET_OVERWRITE);
  return error;
}
