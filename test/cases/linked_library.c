// A library's constructor runs before the program's, and its destructor after: one table has both.
// FLAGS: -O2
// LINKED: dlopen_dlclose.inc.c
// EXPECT: 1 module_init
// EXPECT: 2 module_work
// EXPECT: 1 module_fini
#include "testing.h"

int module_work(void);

__attribute__((annotate("prof:module_work"))) static int same_label(void) { return module_work(); }

int main(void) { printf("%d\n", same_label()); }
