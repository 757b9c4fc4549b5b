// One range of each kind, all inside another.
#include <prof/markers.h>
#include <prof/prof.h>

#include "testing.h"

namespace {

PROF void leaf() {}

template <class, class> PROF void pair() { leaf(); }

PROF void tiny() { sleep_ms(1); }

} // namespace

PROF int main() {
  for (int i = 0; i < 3; i++) {
    pair<int, char>();
    tiny();
    print("marker", true);
    prof_begin("run time");
    {
      PROF_SCOPE("scope");
      prof_span_end(prof_span_begin("span"));
      leaf();
    }
    prof_end("run time");
    print("marker", false);
    prof_disable();
    prof_enable();
  }
}
