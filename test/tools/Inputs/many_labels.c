// Thirty long labels, printed now and again at exit.
#include <prof/prof.h>

#include "testing.h"

int main(void) {
  for (int i = 0; i < 30; i++) {
    char label[100];
    snprintf(label, sizeof label, "a::long::name::space::widget<first, second>::member_%d", i);
    prof_begin(label);
    if (!i) sleep_ms(1);
    prof_end(label);
  }
  prof_print(stdout, NULL, 0);
}
