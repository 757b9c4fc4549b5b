/* Instrumented code adds to its counters whether or not recording is on, and only their own thread
 * may write to them. So a switch or a reset changes a baseline instead. */
#include "features/call_counts/call_counts.h"

#include "base/strings.h"
#include "record/control.h"
#include "record/observer.h"
#include "record/threads.h"

/* The counters of one file for one recorder. Others read the header, so it has its own line. */
struct block {
  struct block *next;
  const struct recorder *owner;
  _Alignas(CACHE_LINE) _Atomic uint64_t counters[];
};

struct function {
  struct prof_abi_counted_function names; /* copies, since the library may be closed */
  /* While the file is recording, the count is the sum of the counters less this. Otherwise this is
   * the count. */
  uint64_t baseline;
};

struct file {
  struct file *next; /* in its bucket */
  struct block *_Atomic blocks;
  atomic_bool is_recording;
  uint32_t function_count;
  struct function functions[];
};

enum { BUCKET_BITS = 8 };

/* A hash table by contents, so that a library that is loaded again finds its records. */
static struct file *_Atomic buckets[1 << BUCKET_BITS] LARGE_DATA;
static atomic_bool has_files;

#define FOR_EACH_FILE(each)                                                                        \
  for (size_t each##_bucket = 0; each##_bucket < LENGTH_OF(buckets); each##_bucket++)              \
    for (struct file * (each) = LOAD_ACQUIRE(buckets[each##_bucket]); (each); (each) = (each)->next)

/* It holds the id of the process, so that a forked child can tell that the holder is gone. */
static _Atomic pid_t baselines_lock;

static void lock_baselines(sigset_t *signals) {
  system_block_signals(signals);
  pid_t process = system_process_id();
  /* The deadline is for a fault in the holder, whose report must still be made. */
  struct wait wait = wait_at_most(2L * NS_PER_SECOND);
  while (atomic_exchange(&baselines_lock, process) == process && wait_nap(&wait)) {}
}

static void unlock_baselines(sigset_t *signals) {
  STORE_RELEASE(baselines_lock, 0);
  system_restore_signals(signals);
}

static uint64_t sum_of(const struct file *file, uint32_t index) {
  uint64_t sum = 0;
  for (struct block *block = LOAD_ACQUIRE(file->blocks); block; block = block->next)
    sum += LOAD_RELAXED(block->counters[index]);
  return sum;
}

static void follow_switch(void) {
  if (!has_files) return;
  sigset_t signals;
  lock_baselines(&signals);
  bool is_recording = control_is_recording();
  FOR_EACH_FILE (file) {
    if (atomic_exchange(&file->is_recording, is_recording) == is_recording) continue;
    /* The same subtraction turns a baseline into a count, and a count into a baseline. */
    for (uint32_t i = 0; i < file->function_count; i++)
      file->functions[i].baseline = sum_of(file, i) - file->functions[i].baseline;
  }
  unlock_baselines(&signals);
}

static void reset(void) {
  if (!has_files) return;
  sigset_t signals;
  lock_baselines(&signals);
  bool is_recording = control_is_recording();
  FOR_EACH_FILE (file) {
    file->is_recording = is_recording;
    for (uint32_t i = 0; i < file->function_count; i++)
      file->functions[i].baseline = is_recording ? sum_of(file, i) : 0;
  }
  unlock_baselines(&signals);
}

static bool is_same_text(const char *a, const char *b) {
  return a && b ? string_equals(a, b) : a == b;
}

static bool is_record_of(const struct file *file, const struct prof_abi_counted_file *given) {
  if (file->function_count != given->function_count) return false;
  for (uint32_t i = 0; i < file->function_count; i++) {
    const struct prof_abi_counted_function *a = &file->functions[i].names,
                                           *b = &given->functions[i];
    if (a->line != b->line || !is_same_text(a->label, b->label) ||
        !is_same_text(a->symbol, b->symbol) || !is_same_text(a->file, b->file))
      return false;
  }
  return true;
}

static const char *append_text(char **end, const char *text) {
  size_t size = string_size(text);
  *end += size;
  return string_copy(*end - size, text, size);
}

/* Neighbours are mostly from one source, and then share one copy of its name. */
static bool repeats_path(const struct prof_abi_counted_file *given, uint32_t index) {
  return index && given->functions[index].file == given->functions[index - 1].file;
}

static struct file *new_file(const struct prof_abi_counted_file *given) {
  uint32_t count = given->function_count;
  size_t size = sizeof(struct file) + count * sizeof(struct function);
  for (uint32_t i = 0; i < count; i++) {
    const struct prof_abi_counted_function *names = &given->functions[i];
    size += string_size(names->label) + string_size(names->symbol);
    if (!repeats_path(given, i)) size += string_size(names->file);
  }
  struct file *file = record_allocate(NULL, size);
  if (!file) return NULL;
  file->function_count = count;
  file->is_recording = control_is_recording();
  char *end = (char *)&file->functions[count];
  for (uint32_t i = 0; i < count; i++) {
    struct prof_abi_counted_function *copy = &file->functions[i].names;
    copy->label = append_text(&end, given->functions[i].label);
    copy->symbol = append_text(&end, given->functions[i].symbol);
    copy->file = repeats_path(given, i) ? file->functions[i - 1].names.file
                                        : append_text(&end, given->functions[i].file);
    copy->line = given->functions[i].line;
  }
  return file;
}

static struct file *find_or_add_file(const struct prof_abi_counted_file *given) {
  uint64_t hash = 0;
  for (uint32_t i = 0; i < given->function_count; i++)
    hash = hash_mix(hash ^ string_hash(given->functions[i].label));
  struct file *_Atomic *bucket = &buckets[hash >> (64 - BUCKET_BITS)];
  struct file *first = LOAD_ACQUIRE(*bucket), *fresh = NULL;
  has_files = true;
  do {
    for (struct file *file = first; file; file = file->next)
      if (is_record_of(file, given)) return file;
    if (!fresh && !(fresh = new_file(given))) return NULL;
    fresh->next = first;
  } while (!atomic_compare_exchange_strong(bucket, &first, fresh));
  /* A switch on another thread may have come too early to see this file. */
  if (fresh->is_recording != control_is_recording()) follow_switch();
  return fresh;
}

/* A signal handler that interrupts this may add a second block for the recorder. Both are summed.
 */
static struct block *find_or_add_block(struct file *file, const struct recorder *owner) {
  for (struct block *block = LOAD_ACQUIRE(file->blocks); block; block = block->next)
    if (block->owner == owner) return block;
  /* One spare line lets the block begin on a line, and another keeps its last line to itself. */
  char *memory =
      record_allocate(NULL, sizeof(struct block) + file->function_count * sizeof(uint64_t) +
                                2 * (size_t)CACHE_LINE);
  if (!memory) return NULL;
  struct block *block = (struct block *)(memory + (-(uintptr_t)memory & (CACHE_LINE - 1)));
  block->owner = owner;
  block->next = LOAD_RELAXED(file->blocks);
  while (!atomic_compare_exchange_weak(&file->blocks, &block->next, block)) {}
  return block;
}

static uint64_t event(uint32_t event, uint64_t value) {
  struct recorder *thread = event == PROF_ABI_FIND_COUNTERS ? threads_attach() : NULL;
  if (!thread) return 0;
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): every event's value is a number */
  struct prof_abi_counted_file *given = (struct prof_abi_counted_file *)(uintptr_t)value;
  struct file *file = __atomic_load_n(&given->resolved, __ATOMIC_ACQUIRE);
  if (!file) {
    if (!(file = find_or_add_file(given))) return 0;
    __atomic_store_n(&given->resolved, file, __ATOMIC_RELEASE);
  }
  struct block *block = find_or_add_block(file, thread);
  return block ? (uintptr_t)block->counters : 0;
}

/* A module that was built with default=off has just switched recording off. */
static void module_attached(struct prof_abi_link *link) {
  (void)link;
  follow_switch();
}

static struct counted_function read_function(const struct file *file, uint32_t index) {
  const struct function *function = &file->functions[index];
  const struct prof_abi_counted_function *names = &function->names;
  uint64_t calls =
      file->is_recording ? sum_of(file, index) - function->baseline : function->baseline;
  return (struct counted_function){names->label, names->symbol, names->file, names->line, calls};
}

bool call_counts_read(struct scratch *scratch, struct counted_function **functions, size_t *count) {
  *functions = NULL;
  *count = 0;
  if (!has_files) return true;
  /* Files may be added meanwhile, so both passes must start from the same ones. */
  struct file **firsts = scratch_allocate(scratch, LENGTH_OF(buckets), sizeof(struct file *));
  if (!firsts) return false;
  size_t total = 0;
  for (size_t i = 0; i < LENGTH_OF(buckets); i++) {
    firsts[i] = LOAD_ACQUIRE(buckets[i]);
    for (const struct file *file = firsts[i]; file; file = file->next)
      total += file->function_count;
  }
  if (!(*functions = scratch_allocate(scratch, total, sizeof **functions))) return false;

  sigset_t signals;
  lock_baselines(&signals);
  for (size_t i = 0; i < LENGTH_OF(buckets); i++)
    for (const struct file *file = firsts[i]; file; file = file->next)
      for (uint32_t index = 0; index < file->function_count; index++)
        (*functions)[(*count)++] = read_function(file, index);
  unlock_baselines(&signals);
  return true;
}

struct observer call_counts_observer = {.module_attached = module_attached,
                                        .event = event,
                                        .recording_switched = follow_switch,
                                        .reset = reset};
