/* UTF-8 and display widths, whatever the program's locale. Pure functions. */
#ifndef PROF_BASE_UNICODE_H
#define PROF_BASE_UNICODE_H

#include "base/compiler.h"

/* Returns the size of the character at `string`, or 0 if it is not well formed. */
size_t utf8_decode(const char *string, uint32_t *code_point);

/* Whether a terminal would act on the character rather than show it. */
bool unicode_is_control(uint32_t code_point);

/* The columns that a character takes: 0, 1 or 2. */
unsigned unicode_width(uint32_t code_point);

#endif
