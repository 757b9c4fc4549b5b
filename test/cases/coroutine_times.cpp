// A coroutine's time is the sum of its stretches, however an await turns out, and one that is never
// finished is named in a note.
// FLAGS: -O2 -std=c++20
// EXPECT: 1 two_stretches
// EXPECT: 1 never_really_suspends
// EXPECT: 1 leaked
// EXPECT: 1 throws
// TIME: 40 two_stretches
// MAX: 40 two_stretches
// MAX: 40 never_really_suspends
// MAX: 10 leaked
// MAX: 10 throws
// STDERR: ^Note: still open when the program ended.*: leaked$
#include <coroutine>

#include "testing.h"

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  std::coroutine_handle<promise_type> handle;
};

struct Declines : std::suspend_always {
  bool await_suspend(std::coroutine_handle<>) { return false; }
};
struct Fails : std::suspend_always {
  void await_suspend(std::coroutine_handle<>) { throw 1; }
};

PROF static Task two_stretches() {
  sleep_ms(20);
  co_await std::suspend_always{};
  sleep_ms(20);
}

PROF static Task never_really_suspends() {
  co_await Declines{};
  sleep_ms(20);
  try {
    co_await Fails{};
  } catch (int) {
    sleep_ms(20);
  }
}

PROF static Task leaked() {
  sleep_ms(10);
  co_await std::suspend_always{};
}

PROF static Task throws() {
  co_await std::suspend_always{};
  sleep_ms(10);
  throw 2;
}

int main() {
  may_begin("two_stretches");
  Task task = two_stretches();
  has_ended("two_stretches");
  may_begin("throws");
  Task failing = throws();
  has_ended("throws");
  may_begin("never_really_suspends");
  never_really_suspends();
  has_ended("never_really_suspends");
  may_begin("leaked");
  leaked();
  has_ended("leaked");
  try {
    may_begin("throws");
    failing.handle.resume();
  } catch (int thrown) {
    has_ended("throws");
    printf("%d\n", thrown);
  }
  sleep_ms(200);
  may_begin("two_stretches");
  task.handle.resume();
  has_ended("two_stretches");
}
