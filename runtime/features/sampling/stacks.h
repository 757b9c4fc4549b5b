/* The distinct stacks that samples have had, as one tree for the process. It is lock-free, and safe
 * in signal handlers. */
#ifndef PROF_FEATURES_SAMPLING_STACKS_H
#define PROF_FEATURES_SAMPLING_STACKS_H

#include "features/sampling/libraries.h"
#include "record/labels.h"

/* One level of a stack. A range comes after the frame that it began in. */
struct stack_entry {
  const struct label *label;     /* NULL unless it is a range */
  const struct library *library; /* for a range, of where it began; NULL if that is not known */
  uint64_t address;              /* as the library's file has it */
  uint32_t offset;               /* of that address, from the start of its function */
  enum entry_kind {
    ENTRY_FRAME,
    ENTRY_CALL,
    ENTRY_MARKER,
    ENTRY_INHERITED, /* a range of the thread that opened this one's OpenMP region */
    ENTRY_UNKNOWN_CODE,
    ENTRY_UNKNOWN_CALLERS
  } kind;
};

struct stack_node {
  struct stack_entry entry;
  uint32_t parent; /* a lower index; node 0 is the root */
  _Atomic uint32_t links[2];
  _Atomic uint64_t samples, cpu_ns; /* of the stack that ends here */
};

/* False if memory ran out. */
bool stacks_start(void);

/* The entries come innermost first. Past the limit, only the innermost one is kept. */
void stacks_add(const struct stack_entry *entries, size_t count, uint64_t cpu_ns);

/* Only the nodes with samples, and their ancestors, are sure to be whole. */
const struct stack_node *stacks_nodes(uint32_t *count);

/* The handler that adds a stack has too little room to print this itself. */
void stacks_warn_if_full(void);

/* Keeps the nodes. */
void stacks_clear(void);

#endif
