/* Finds the program's standard error and writes to it without harming the program: never into a
 * file that merely got descriptor 2, and never raising a signal. Safe on any thread and in signal
 * handlers. */
#ifndef PROF_BASE_STANDARD_ERROR_H
#define PROF_BASE_STANDARD_ERROR_H

#include "base/text.h"

/* Notes what standard error is, and keeps a copy for a program that closes its own. */
void standard_error_start(void);

/* The program has put another file on descriptor 2 on purpose. */
void standard_error_redirected(void);

/* In a forked child, so that no daemon keeps its parent's pipe open. */
void standard_error_drop_copy(void);

bool standard_error_is_copy(int descriptor);

/* Whether standard output goes to the same place. */
bool standard_error_shares_output(void);

/* Whether it is a pipe with bytes in it. */
bool standard_error_is_unread(void);

struct screen standard_error_screen(void);

/* For a thread that does not share the program's descriptors: where its warnings go instead. */
void standard_error_relay_warnings(text_delivery deliver);

/* A `deliver` function for struct text. */
void standard_error_deliver(void *unused, const char *bytes, size_t size);

/* A warning does not wait for a reader that has stopped reading. This does, and writes it. */
void standard_error_write_held(void);

/* One "prof: ..." line, in text_format's syntax. The number of lines is capped. Keeps errno. */
PRINTF_LIKE(1, 2) void warn(const char *format, ...);

#endif
