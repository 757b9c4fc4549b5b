/* Which ranges were open at each call that asked for work, by the call's correlation id.
 *
 * A record can come at any time: a quiet thread's buffer may take the whole run to fill. So a call
 * is kept until its first record, however many others come between. After that it is kept for a
 * while, since a graph or a batch of copies gives any number of records. */
#include <pthread.h>
#include <sys/mman.h>
#include <sys/queue.h>

#include "tracing.h"

enum { BUCKET_BITS = 17, CALLS_MAPPED_AT_ONCE = 4096 };

enum state {
  AWAITED,  /* it has had no record */
  ANSWERED, /* any others should be in the same buffer */
  SPLIT,    /* its record began or ended a buffer, so others may be in one that is still to come */
  STATE_COUNT
};

struct call {
  struct launch_origin origin;
  uint32_t correlation;
  uint8_t state;
  bool is_sure_of_record;
  LIST_ENTRY(call) in_bucket; /* or among the unused */
  TAILQ_ENTRY(call) in_queue;
};

/* A full queue forgets its oldest call, so that memory stays flat. That of the awaited fills only
 * with calls that never give a record, such as copies of nothing. */
static struct queue {
  TAILQ_HEAD(, call) calls;
  size_t length, most;
} queues[STATE_COUNT] = {
    [AWAITED] = {TAILQ_HEAD_INITIALIZER(queues[AWAITED].calls), .most = 1 << 20},
    [ANSWERED] = {TAILQ_HEAD_INITIALIZER(queues[ANSWERED].calls), .most = 1 << 16},
    [SPLIT] = {TAILQ_HEAD_INITIALIZER(queues[SPLIT].calls), .most = 1 << 16}};

static LIST_HEAD(bucket, call) buckets[1 << BUCKET_BITS], unused;
static uint32_t latest_forgotten;
static atomic_int missing_records;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Ids count up, so their low bits spread them evenly. */
static struct bucket *bucket_of(uint32_t correlation) {
  return &buckets[correlation % LENGTH_OF(buckets)];
}

static struct call *find(uint32_t correlation) {
  struct call *call = LIST_FIRST(bucket_of(correlation));
  while (call && call->correlation != correlation) call = LIST_NEXT(call, in_bucket);
  return call;
}

static void dequeue(struct call *call) {
  TAILQ_REMOVE(&queues[call->state].calls, call, in_queue);
  queues[call->state].length--;
}

static void forget(struct call *call) {
  dequeue(call);
  LIST_REMOVE(call, in_bucket);
  LIST_INSERT_HEAD(&unused, call, in_bucket);
}

static void note_forgotten(uint32_t correlation) {
  if (correlation > latest_forgotten) latest_forgotten = correlation;
}

static void enqueue(struct call *call, enum state state) {
  struct queue *queue = &queues[state];
  call->state = state;
  TAILQ_INSERT_TAIL(&queue->calls, call, in_queue);
  if (++queue->length <= queue->most) return;
  note_forgotten(TAILQ_FIRST(&queue->calls)->correlation);
  forget(TAILQ_FIRST(&queue->calls));
}

static void set_sure_of_record(struct call *call, bool is_sure) {
  missing_records += is_sure - call->is_sure_of_record;
  call->is_sure_of_record = is_sure;
}

/* They are mapped, so that the program's heap is not disturbed. NULL if memory ran out. */
static struct call *new_call(uint32_t correlation) {
  if (LIST_EMPTY(&unused)) {
    struct call *calls = mmap(NULL, CALLS_MAPPED_AT_ONCE * sizeof *calls, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (calls == MAP_FAILED) return NULL;
    for (int i = 0; i < CALLS_MAPPED_AT_ONCE; i++) LIST_INSERT_HEAD(&unused, &calls[i], in_bucket);
  }
  struct call *call = LIST_FIRST(&unused);
  LIST_REMOVE(call, in_bucket);
  *call = (struct call){.correlation = correlation};
  LIST_INSERT_HEAD(bucket_of(correlation), call, in_bucket);
  return call;
}

void origins_remember(uint32_t correlation, struct launch_origin origin, bool is_sure_of_record) {
  pthread_mutex_lock(&lock);
  /* A call of cudart and the driver's call inside it have one id. */
  struct call *call = find(correlation);
  if (call)
    dequeue(call);
  else
    call = new_call(correlation);
  if (call) {
    call->origin = origin;
    set_sure_of_record(call, is_sure_of_record);
    enqueue(call, AWAITED);
  } else {
    note_forgotten(correlation);
  }
  pthread_mutex_unlock(&lock);
}

void origins_expect_nothing(uint32_t correlation) {
  origins_answer(correlation, false, &(struct launch_origin){0});
}

enum origin_answer origins_answer(uint32_t correlation, bool is_at_edge,
                                  struct launch_origin *origin) {
  pthread_mutex_lock(&lock);
  struct call *call = find(correlation);
  enum origin_answer answer = call                                             ? ORIGIN_FOUND
                              : correlation && correlation <= latest_forgotten ? ORIGIN_FORGOTTEN
                                                                               : ORIGIN_NEVER_SEEN;
  if (call) {
    *origin = call->origin;
    set_sure_of_record(call, false);
    dequeue(call);
    enqueue(call, is_at_edge || call->state == SPLIT ? SPLIT : ANSWERED);
  }
  pthread_mutex_unlock(&lock);
  return answer;
}

bool origins_miss_records(void) { return missing_records > 0; }
