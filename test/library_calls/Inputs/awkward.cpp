// Calls that the launcher cannot rewrite in the usual way.
#include <atomic>
#include <coroutine>
#include <csignal>
#include <cstdio>

#include "library.h"

#define CHECK(call) ((call) < 0 && std::puts(#call))
#define BOTH(pair) (pair).first, (pair).second

namespace lib {
template <class T> int take(T *) { return sizeof(T); }
inline std::atomic<int> shared() { return 0; }
struct List {
  int items[2] = {1, 2};
  const int *begin() const { return items; }
  const int *end() const { return items + 2; }
};
} // namespace lib

namespace {

struct Constants {
  static const int Low = 1, High = 2; // with no definitions
};

struct __attribute__((packed)) Packed {
  char tag;
  int value;
};

struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    std::suspend_never yield_value(int) { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

Packed *packed() {
  static Packed only = {0, 5};
  return &only;
}

pair two() { return {1, 2}; }
template <class T> int take_any(T value) { return lib::take(&value); }
Task yields() { co_yield lib_pure(lib_add(1, 2)) + 1; }

} // namespace

int main() {
  CHECK(lib_add(BOTH(two())));
  int sum = lib_add(packed()->value, two().first ? Constants::Low : Constants::High);
  sum += take_any(1) + take_any('a');
  for (int item : lib::List()) sum += item;
  yields();
  sum += lib::shared();
  CHECK(sigaction(SIGUSR1, nullptr, nullptr));
  std::printf("%d\n", sum);
}
