/* The launcher must include nothing of libc's before this. */
#define _GNU_SOURCE 1 /* NOLINT */
#include <string.h>

#include "project.h"

int second(void);
#ifdef NEEDED
PROF_FUNCTION
#endif
int first(void) { return shared() + (strchrnul("", 0) != NULL); }

int main(void) { return first() + second() - 3; }
