/* The launcher must include nothing of libc's before this. */
#define _GNU_SOURCE 1
#include <project.h>
#include <string.h>

#ifndef NEEDED
#error the flags were lost
#endif

int second(void);
PROF_FUNCTION int first(void) { return shared() + (strchrnul("", 0) != NULL); }
int main(void) { return first() + second() - 3; }
