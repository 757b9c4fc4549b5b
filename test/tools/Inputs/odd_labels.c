// Labels that a careless writer would let break its format.
#include <prof/prof.h>

#include "testing.h"

__attribute__((constructor)) static void use_odd_labels(void) {
  static const char *const labels[] = {"say \"hi\", twice",
                                       "two\nlines",
                                       "bad \xff byte",
                                       "a;b",
                                       "</script><img src=x onerror=fail()>",
                                       "=1+1",
                                       "item 7",
                                       "back\\slash"};
  prof_begin("outer");
  for (size_t i = 0; i < sizeof labels / sizeof *labels; i++) {
    prof_begin(labels[i]);
    sleep_ms(20);
    prof_end(labels[i]);
  }
  prof_end("outer");
}
