/* Reads the call frame information of .eh_frame, which says how each instruction's caller is found.
 * Pure functions, which read only the library's own tables. */
#ifndef PROF_FEATURES_SAMPLING_CFI_H
#define PROF_FEATURES_SAMPLING_CFI_H

#include "features/sampling/libraries.h"

/* In DWARF's numbering. */
#if defined(__x86_64__)
enum { REGISTER_FP = 6, REGISTER_SP = 7, REGISTER_RETURN = 16, REGISTER_COUNT = 17 };
#else
enum { REGISTER_FP = 29, REGISTER_RETURN = 30, REGISTER_SP = 31, REGISTER_COUNT = 32 };
#endif

/* How to find one of the caller's values. The CFA is the caller's stack pointer. */
struct rule {
  enum {
    RULE_SAME,
    RULE_UNDEFINED,
    RULE_AT_OFFSET,     /* saved at CFA + value */
    RULE_FROM_REGISTER, /* register `base` + value */
    RULE_AT_EXPRESSION, /* saved where the expression at address `value` says */
    RULE_FROM_EXPRESSION
  } kind;
  uint32_t base;
  int64_t value;
};

struct frame_rules {
  struct rule cfa, registers[REGISTER_COUNT];
};

enum { MOST_REMEMBERED_RULES = 4 };

/* Too large for a small signal stack. */
struct cfi {
  uintptr_t function_start, function_end;
  bool is_signal_frame; /* its caller was interrupted, and made no call */
  struct frame_rules rules, initial, remembered[MOST_REMEMBERED_RULES];
};

/* False if the library has no usable entry for the address. */
bool cfi_find(const struct mapping *mapping, uintptr_t address, struct cfi *cfi);

/* These read a LEB128 number, or one of `size` bytes, and move on. */
uint64_t cfi_read_unsigned(const uint8_t **next);
int64_t cfi_read_signed(const uint8_t **next);
uint64_t cfi_read_fixed(const uint8_t **next, unsigned size, bool is_signed);

#endif
