#include "support/thread_names.h"

#include "record/labels.h"

enum { BUCKET_COUNT = 1024 };

struct named_thread {
  struct named_thread *next;
  uint32_t id;
  const char *_Atomic name;
};

static struct named_thread *_Atomic buckets[BUCKET_COUNT] LARGE_DATA;

static struct named_thread *find(uint32_t thread_id) {
  struct named_thread *thread = LOAD_ACQUIRE(buckets[thread_id % BUCKET_COUNT]);
  while (thread && thread->id != thread_id) thread = thread->next;
  return thread;
}

void thread_names_give(uint32_t thread_id, const char *name) {
  static struct limit limit = {.most = 100000, "names of threads", "give a thread one name"};
  static _Atomic uint32_t names_made, threads_named;
  const struct label *text = label_intern(name, NULL, 0, &names_made, &limit);
  struct named_thread *thread = find(thread_id);
  if (!text) return;
  if (thread) {
    STORE_RELEASE(thread->name, text->text);
  } else if (LOAD_RELAXED(threads_named) >= limit.most) {
    limit_reached(&limit);
  } else if ((thread = record_allocate(NULL, sizeof *thread))) {
    struct named_thread *_Atomic *bucket = &buckets[thread_id % BUCKET_COUNT];
    *thread = (struct named_thread){LOAD_RELAXED(*bucket), thread_id, text->text};
    while (!atomic_compare_exchange_weak(bucket, &thread->next, thread)) {}
    threads_named++;
  }
}

const char *thread_name_given(uint32_t thread_id, const char *otherwise) {
  const struct named_thread *thread = find(thread_id);
  return thread ? LOAD_ACQUIRE(thread->name) : otherwise;
}
