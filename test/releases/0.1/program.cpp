// Uses every function, mark and event of release 0.1. The objects beside it were made from it by
// that release, with ../Inputs/make_objects.sh. Neither they nor this file may change.
#include <prof/hw.h>
#include <prof/markers.h>
#include <prof/metrics.h>
#include <prof/prof.h>
#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

static jmp_buf back;

PROF_FUNCTION static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
PROF_FUNCTION static void jumps() { longjmp(back, 1); }
PROF_FUNCTION static void throws() { throw 1; }
__attribute__((annotate("prof.nosync"))) static void never_waits() {}
__attribute__((annotate("prof.skip"))) static void chosen_but_skipped() {}
static void chosen_by_pattern() {}
PROF_FUNCTION static void leaves() { exit(3); }

#ifdef WITH_COROUTINE
#include <coroutine>

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

PROF_FUNCTION static Task pauses() { co_await std::suspend_always{}; }
#endif

#ifdef WITH_API
static void count_wait(void *waits) { ++*static_cast<int *>(waits); }
static void on_cycle(uint64_t, void *) {}
static void count_label(const char *, const prof_stats *, void *labels) {
  ++*static_cast<int *>(labels);
}

static void use_ranges() {
  prof_begin("forgotten");
  prof_end("forgotten");
  prof_reset();
  prof_disable();
  fib(3);
  prof_enable();
  prof_set_cycle_callback(on_cycle, nullptr);
  prof_step();

  int waits = 0, labels = 0;
  prof_set_sync(count_wait, &waits);
  {
    PROF_SCOPE("scope");
    never_waits();
    prof_tag("%d", 7);
    prof_count("items", 5);
    prof_allocated(PROF_MEMORY_HOST, 100);
    prof_allocated(PROF_MEMORY_DEVICE, 200);
    prof_freed(PROF_MEMORY_HOST, 100);
  }
  prof_set_sync(nullptr, nullptr);
  prof_span_end(prof_span_begin("span"));

  prof_stats stats = {};
  stats.size = sizeof stats;
  int error = prof_query("scope [7]", &stats) + prof_query_all(count_label, &labels);
  printf("error=%d waits=%d labels=%d count=%d host=%d device=%d\n", error, waits, labels,
         static_cast<int>(stats.count), static_cast<int>(stats.host_peak_bytes.max),
         static_cast<int>(stats.device_peak_bytes.max));
  prof_print(stdout, "span", 0);
  printf("saved=%d\n", prof_save("saved.json"));
}

static void use_metrics() {
  char error[64];
  void *path = prof_json_lines_path("metrics.jsonl");
  prof_metrics *metrics = prof_metrics_new(prof_metrics_to_json_lines, path);
  const prof_field field = {"updated", prof_double(0.5)};
  prof_metrics_enter(metrics);
  prof_metrics_increment(metrics, "requests", prof_integer(2));
  prof_metrics_set(metrics, "user", prof_string("first"), 0);
  prof_metrics_update(metrics, &field, 1, 0);
  prof_metrics_update_outer(metrics, &field, 1, 1);
  prof_metrics_set_key_value(metrics, "map", "key", prof_integer(1));
  prof_metrics_add_to_set(metrics, "set", prof_integer(4));
  prof_metrics_add_top_n(metrics, "top", "key", prof_integer(9), 2);
  printf("in progress=%d error='%s'\n", prof_metrics_in_progress(metrics),
         prof_metrics_error(metrics, error, sizeof error));
  prof_metrics_exit(metrics, 0);
  prof_metrics_free(metrics);

  prof_runtime_metrics *totals = prof_runtime_metrics_new(prof_metrics_to_json_lines, path);
  prof_runtime_metrics_increment(totals, "total", prof_integer(3), nullptr, 0);
  prof_runtime_metrics_finish(totals);
  prof_runtime_metrics_error(totals, error, sizeof error);
  prof_runtime_metrics_free(totals);

  if (prof_hw_enabled()) prof_hw_init("work", nullptr);
  prof_hw_begin_pass();
  prof_hw_end_pass();
  printf("submitted=%d cancelled=%d\n", prof_hw_all_passes_submitted(),
         prof_hw_finalize(stdout) == ECANCELED);
}
#endif

int main() {
#ifdef WITH_API
  use_ranges();
  use_metrics();
#else
  never_waits();
#endif
  fflush(stdout);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  print("marker", true);
  profile("inner marker", true);
  fib(10);
  profile("inner marker", false);
  print("marker", false);
  if (!setjmp(back)) jumps();
  try {
    throws();
  } catch (int) {
    chosen_by_pattern();
    chosen_but_skipped();
  }
#ifdef WITH_COROUTINE
  pauses().handle.resume();
#endif
  leaves();
}
