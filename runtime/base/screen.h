/* The size of the terminal that output goes to. Safe in signal handlers; may set errno. */
#ifndef PROF_BASE_SCREEN_H
#define PROF_BASE_SCREEN_H

struct screen {
  unsigned short columns, lines; /* both 0 where there is no terminal */
};

struct screen screen_of(int descriptor);

#endif
