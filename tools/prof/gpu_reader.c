#include "gpu_reader.h"

static const char *read_name(struct fields *fields, const json_t *object) {
  const char *name = field_text(fields, object, "name");
  if (!name) fields_reject(fields, "\"name\" is missing");
  return name ? name : "";
}

struct device_work *read_device_work(struct fields *fields, const json_t *object, const char *key) {
  const json_t *list = field_of_type(fields, object, key, JSON_ARRAY);
  size_t count = json_array_size(list);
  struct device_work *items = count ? fields_allocate(fields, count, sizeof *items) : NULL;
  for (size_t i = 0; i < count; i++) {
    const json_t *item = json_array_get(list, i);
    items[i] = (struct device_work){.name = read_name(fields, item),
                                    .count = field_count(fields, item, "count"),
                                    .total_ns = field_count(fields, item, "total_ns"),
                                    .bytes = field_count(fields, item, "bytes"),
                                    .next = i + 1 < count ? &items[i + 1] : NULL};
  }
  return items;
}

static uint32_t to_size(struct fields *fields, uint64_t size, const char *key) {
  if (size > UINT32_MAX) fields_reject(fields, "\"%s\" is too large", key);
  return (uint32_t)size;
}

static uint32_t read_size(struct fields *fields, const json_t *object, const char *key) {
  return to_size(fields, field_count(fields, object, key), key);
}

static void read_extent(struct fields *fields, const json_t *object, const char *key,
                        uint32_t sizes[3]) {
  const json_t *list = field_of_type(fields, object, key, JSON_ARRAY);
  if (list && json_array_size(list) != 3) fields_reject(fields, "\"%s\" is not three sizes", key);
  for (size_t i = 0; list && i < 3; i++)
    sizes[i] = to_size(fields, fields_to_count(fields, json_array_get(list, i), key), key);
}

static void read_kernel(struct fields *fields, const json_t *object, void *item, void *unused) {
  (void)unused;
  struct profile_kernel *kernel = item;
  *kernel = (struct profile_kernel){.name = read_name(fields, object),
                                    .count = field_count(fields, object, "count"),
                                    .timed_count = field_count(fields, object, "timed_count"),
                                    .total_ns = field_count(fields, object, "total_ns"),
                                    .min_ns = field_count(fields, object, "min_ns"),
                                    .max_ns = field_count(fields, object, "max_ns"),
                                    .short_name = field_text(fields, object, "short_name"),
                                    .shape.registers = read_size(fields, object, "registers"),
                                    .shape.shared_bytes = read_size(fields, object, "shared_bytes"),
                                    .has_other_shapes = field_flag(fields, object, "other_shapes")};
  kernel->lacks_extremes = kernel->timed_count && !field_is_present(object, "max_ns");
  read_extent(fields, object, "grid", kernel->shape.grid);
  read_extent(fields, object, "block", kernel->shape.block);
}

struct profile_gpu read_gpu(struct fields *fields, const json_t *root) {
  const json_t *object = field_of_type(fields, root, "gpu", JSON_OBJECT);
  struct profile_gpu gpu = {.is_traced = field_flag(fields, object, "traced"),
                            .is_stopped_by_fork = field_flag(fields, object, "stopped_by_fork"),
                            .is_interrupted = field_flag(fields, object, "interrupted"),
                            .may_lag = field_flag(fields, object, "may_lag"),
                            .lost_records = field_count(fields, object, "lost_records"),
                            .unfinished_records = field_count(fields, object, "unfinished_records"),
                            .late_ns = field_count(fields, object, "late_ns"),
                            .late_spans = field_count(fields, object, "late_spans"),
                            .copies = read_device_work(fields, object, "copies")};
  gpu.kernels = field_list(fields, object, "kernels", sizeof *gpu.kernels, &gpu.kernel_count,
                           read_kernel, NULL);
  return gpu;
}
