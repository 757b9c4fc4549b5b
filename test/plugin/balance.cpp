// A path that leaves a function between its two markers gets a warning, and no other path does.
// RUN: %clangxx -std=c++17 %plugin -fsyntax-only -Xclang -verify %s
#include <prof/markers.h>

[[noreturn]] void die();
bool enabled();
int work();

int early_return(int n) {
  print("a", true);     // expected-warning {{'a' is not ended on every path}}
  if (n < 0) return -1; // expected-note {{leaves here with 'a' open}}
  if (n > 9) throw n;   // expected-note {{leaves here with 'a' open}}
  print("a", false);
  return 0;
}

void falls_off_the_end(int n) {
  print("a", true); // expected-warning {{not ended}}
  if (n) print("a", false);
} // expected-note {{leaves here}}

void breaks_out(int n) {
  for (int i = 0; i < n; i++) {
    print("a", true); // expected-warning {{not ended}}
    if (work()) break;
    print("a", false);
  }
} // expected-note {{leaves here}}

void condition_changes(bool on) {
  if (on) print("a", true); // expected-warning {{not ended}}
  on = work();
  if (on) print("a", false);
} // expected-note {{leaves here}}

void other_condition(bool on, bool other) {
  if (on) print("a", true); // expected-warning {{not ended}}
  if (other) print("a", false);
} // expected-note {{leaves here}}

template <class T> void warns_once(T n) {
  print("a", true); // expected-warning {{not ended}}
  if (n) return;    // expected-note {{leaves here}}
  print("a", false);
}
template void warns_once(int);
template void warns_once(long);

void fetch(int *error);

void same_test_of_new_values() {
  int error;
  fetch(&error);
  if (error || work() < 0) return;
  print("a", true);       // expected-warning {{not ended}}
  if (work() < 0) return; // expected-note {{leaves here}}
  fetch(&error);
  if (error) return; // expected-note {{leaves here}}
  print("a", false);
}

void leaves_from_a_handler() {
  print("a", true); // expected-warning {{not ended}}
  try {
    work();
  } catch (...) {
    return; // expected-note {{leaves here}}
  }
  print("a", false);
}

void same_case(int mode) {
  switch (mode) {
  case 1:
    print("a", true);
    break;
  default:
    work();
  }
  if (0 == mode) print("b", true);
  if (mode == 0) print("b", false);
  switch (mode) {
  case 1:
    print("a", false);
    break;
  default:
    work();
  }
}

struct Options {
  int level;
  char *flag;
};

void same_condition(bool on, int rank, Options *options) {
  if (on) print("a", true);
  if (rank == 0 && options->level > 2) print("b", true);
  if (enabled()) print("c", true);
  if (options->flag != nullptr) print("d", true);
  for (int i = 0; i < rank; i++) work();
  if (options->flag) print("d", false);
  if (enabled()) print("c", false);
  if (!rank && !(options->level <= 2)) print("b", false);
  if (!on) return;
  print("a", false);
}

void remembers_in_a_flag() {
  bool has_begun = false;
  if (work()) {
    print("a", true);
    has_begun = true;
  }
  if (has_begun) print("a", false);
}

void ends_on_each_path(int n) {
  print("a", true);
  if (n == 1) die();
  if (n == 2) {
    print("a", false);
    return;
  }
  try {
    if (n == 3) throw n;
  } catch (int) {
    work();
  }
  print("a", false);
}

void toggles(bool on) {
  if (on)
    print("a", true);
  else
    print("a", false);
}

void pauses() {
  print("a", false);
  work();
  print("a", true);
}

void only_begins(int n) {
  print("a", true);
  if (n) print("b", false);
}
