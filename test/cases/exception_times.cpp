// A range covers its initialiser list and its locals' destructors, and ends as an exception passes,
// also through a catch that does not match.
// FLAGS: -O0
// EXPECT: 1 Widget::Widget
// EXPECT: 1 with_local
// EXPECT: 1 wrong_catch
// TIME: 20 Widget::Widget
// TIME: 20 with_local
// TIME: 10 wrong_catch
// NOT: ^Note
#include "testing.h"

struct SlowStart {
  SlowStart() { sleep_ms(20); }
};
struct SlowEnd {
  ~SlowEnd() { sleep_ms(20); }
};
struct Widget {
  SlowStart member;
  PROF Widget() {}
};

PROF static void with_local() { SlowEnd local; }

static void fail() {
  sleep_ms(10);
  throw 1;
}

PROF static void wrong_catch() {
  try {
    fail();
  } catch (double) {
    puts("wrong clause");
  }
}

int main() {
  may_begin("Widget::Widget");
  Widget widget;
  has_ended("Widget::Widget");
  may_begin("with_local");
  with_local();
  has_ended("with_local");
  try {
    may_begin("wrong_catch");
    wrong_catch();
  } catch (int) {
    has_ended("wrong_catch");
    sleep_ms(200);
  }
}
