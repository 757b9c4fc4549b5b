// Each kind of C++ function counts once a call, however it is optimised.
// RUN: %in-folder
// RUN: %clangxx %plugin %arg-count='*' %arg-exclude='twice<char>' %arg-exclude='Task*' -std=c++20 \
// RUN:   -O0 -g -fsanitize=address,undefined %s -o app
// RUN: ./app && %calls run.json | %exactly --check-prefixes=CHECK,CLANG
// RUN: %clangxx %plugin %arg-count='*' %arg-exclude='twice<char>' %arg-exclude='Task*' -std=c++20 \
// RUN:   -O2 -g -flto %s -o app
// RUN: ./app && %calls run.json | %exactly --check-prefixes=CHECK,CLANG
// RUN: %gcc --count='*' --exclude='twice<char>' --exclude='Task*' --functions='guarded' \
// RUN:   --functions='twice<int>' g++ -std=c++20 -O2 -Wall -Wextra -Werror -Wno-comment %s -o app
// RUN: ./app && %calls run.json | grep -v 'with_' | %exactly
// CHECK: Base::Base: 2
// CHECK: Base::~Base: 2
// CHECK: Derived::Derived: 1
// CHECK: Derived::~Derived: 1
// CHECK: constant: 3
// CHECK: guarded: 1
// CHECK: main: 1
// CHECK: main::lambda@{{[0-9]+}}: 1000
// CHECK: square: 1
// CHECK: twice<double>: 1
// CHECK: twice<int>: 2
// CLANG: with_suspension: 1
// CLANG: with_tail_call: 6
#include <coroutine>

namespace {

struct Base {
  Base() { __asm__ volatile(""); }
  virtual ~Base() { __asm__ volatile(""); }
};

struct Derived : virtual Base {
  Derived() { __asm__ volatile(""); }
  ~Derived() override { __asm__ volatile(""); }
};

template <class T> T twice(T value) { return value + value; }
constexpr int square(int value) { return value * value; }
static_assert(square(3) == 9);
__attribute__((const, noinline)) int constant(int value) { return value; }

int guarded() try { throw 1; } catch (int value) {
  return value;
}

#ifdef __clang__
struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

Task with_suspension() { co_await std::suspend_always(); }

int with_tail_call(int left) {
  if (!left) return 0;
  [[clang::musttail]] return with_tail_call(left - 1);
}

__attribute__((naked)) void with_only_assembly() { __asm__("ret"); }
#endif

} // namespace

int main(int argc, char **) {
  Base alone;
  Base *derived = new Derived;
  delete derived;
  int sum = twice(argc) + twice(2) + static_cast<int>(twice(1.0)) + twice('\1') + square(argc);
  sum += constant(argc) + constant(argc) + constant(argc) + guarded();
  auto add = [&](auto amount) { sum += amount; };
  for (int i = 0; i < 1000; i++) add(i);
#ifdef __clang__
  Task task = with_suspension();
  task.handle.resume();
  task.handle.resume();
  with_tail_call(5);
  with_only_assembly();
#endif
  return sum == 0;
}
