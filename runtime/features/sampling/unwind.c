#include "features/sampling/unwind.h"

#include "base/system.h"

enum { PAGE = 4096, EXPRESSION_DEPTH = 8 };

/* Those that compilers and glibc use in call frame information. */
enum operation {
  OP_DEREF = 0x06,
  OP_CONST_1U = 0x08,
  OP_CONST_8S = 0x0f,
  OP_DROP = 0x13,
  OP_AND = 0x1a,
  OP_MINUS = 0x1c,
  OP_MUL = 0x1e,
  OP_PLUS = 0x22,
  OP_PLUS_UCONST,
  OP_SHL,
  OP_GE = 0x2a,
  OP_LIT_0 = 0x30,
  OP_LIT_31 = 0x4f,
  OP_BREG_0 = 0x70
};

void unwind_start(struct unwinder *unwinder, const ucontext_t *context) {
#if defined(__x86_64__)
  static const int places[REGISTER_COUNT] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                             REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                             REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
  for (int i = 0; i < REGISTER_COUNT; i++)
    unwinder->registers[i] = (uintptr_t)context->uc_mcontext.gregs[places[i]];
  unwinder->address = unwinder->registers[REGISTER_RETURN];
#else
  for (int i = 0; i < REGISTER_SP; i++) unwinder->registers[i] = context->uc_mcontext.regs[i];
  unwinder->registers[REGISTER_SP] = context->uc_mcontext.sp;
  unwinder->address = context->uc_mcontext.pc;
#endif
  unwinder->state = UNWIND_GOES_ON;
  unwinder->readable_page = 0;
  unwinder->mapping.end = 0; /* that library may have been closed since the last sample */
}

/* A failure loses the way, and gives 0. Another function's frame is none of AddressSanitizer's
 * business. */
__attribute__((no_sanitize("address", "thread"))) static uintptr_t
read_word(struct unwinder *unwinder, uintptr_t address) {
  if (address >= PAGE && address % sizeof address == 0 &&
      (address / PAGE == unwinder->readable_page || system_can_read(address))) {
    unwinder->readable_page = address / PAGE;
    return *(const uintptr_t *)address;
  }
  unwinder->state = UNWIND_LOST;
  return 0;
}

static bool combine(uint8_t operation, uintptr_t *left, uintptr_t right) {
  switch (operation) {
  case OP_AND:
    *left &= right;
    break;
  case OP_MINUS:
    *left -= right;
    break;
  case OP_MUL:
    *left *= right;
    break;
  case OP_PLUS:
    *left += right;
    break;
  case OP_SHL:
    *left <<= right % 64;
    break;
  case OP_GE:
    *left = (intptr_t)*left >= (intptr_t)right;
    break;
  default:
    return operation == OP_DROP;
  }
  return true;
}

static uintptr_t evaluate(struct unwinder *unwinder, const uint8_t *next, uintptr_t cfa) {
  uintptr_t stack[EXPRESSION_DEPTH], *top = stack;
  *top = cfa;
  uint64_t size = cfi_read_unsigned(&next);
  for (const uint8_t *end = next + size; next < end && unwinder->state != UNWIND_LOST;) {
    uint8_t operation = *next++;
    bool has_room = top + 1 < stack + EXPRESSION_DEPTH;
    if (has_room && operation >= OP_LIT_0 && operation <= OP_LIT_31)
      *++top = operation - OP_LIT_0;
    else if (has_room && operation >= OP_BREG_0 && operation < OP_BREG_0 + REGISTER_COUNT)
      *++top = unwinder->registers[operation - OP_BREG_0] + (uintptr_t)cfi_read_signed(&next);
    else if (has_room && operation >= OP_CONST_1U && operation <= OP_CONST_8S)
      *++top = cfi_read_fixed(&next, 1u << (operation - OP_CONST_1U) / 2, operation % 2);
    else if (operation == OP_DEREF)
      *top = read_word(unwinder, *top);
    else if (operation == OP_PLUS_UCONST)
      *top += cfi_read_unsigned(&next);
    else if (top > stack && combine(operation, top - 1, *top))
      top--;
    else
      unwinder->state = UNWIND_LOST;
  }
  return *top;
}

/* `own` is the value in this frame. */
static uintptr_t apply(struct unwinder *unwinder, const struct rule *rule, uintptr_t cfa,
                       uintptr_t own) {
  switch (rule->kind) {
  case RULE_SAME:
    return own;
  case RULE_AT_OFFSET:
    return read_word(unwinder, cfa + (uintptr_t)rule->value);
  case RULE_FROM_REGISTER:
    return unwinder->registers[rule->base % REGISTER_COUNT] + (uintptr_t)rule->value;
  case RULE_AT_EXPRESSION:
    return read_word(unwinder, evaluate(unwinder, (const uint8_t *)rule->value, cfa));
  case RULE_FROM_EXPRESSION:
    return evaluate(unwinder, (const uint8_t *)rule->value, cfa);
  default:
    return 0;
  }
}

void unwind_next(struct unwinder *unwinder, struct frame *frame) {
  const struct cfi *cfi = &unwinder->cfi;
  uintptr_t address = unwinder->address, sp = unwinder->registers[REGISTER_SP];
  bool is_in_library = libraries_find(address, &unwinder->mapping);
  *frame = (struct frame){is_in_library ? unwinder->mapping.library : NULL,
                          unwinder->mapping.bias,
                          address,
                          address,
                          address,
                          sp,
                          sp};
  if (!is_in_library || !cfi_find(&unwinder->mapping, address, &unwinder->cfi)) {
    unwinder->state = UNWIND_LOST;
    return;
  }
  frame->function_start = cfi->function_start;
  frame->function_end = cfi->function_end;
  uintptr_t cfa = frame->cfa = apply(unwinder, &cfi->rules.cfa, 0, 0);
  for (int i = 0; i < REGISTER_COUNT; i++)
    unwinder->callers[i] = apply(unwinder, &cfi->rules.registers[i], cfa,
                                 i == REGISTER_SP ? cfa : unwinder->registers[i]);
  for (int i = 0; i < REGISTER_COUNT; i++) {
    unwinder->registers[i] = unwinder->callers[i];
    SIGNAL_FENCE(); /* keeps this from becoming a call of memcpy */
  }
  /* The upper bits may hold an ARM pointer's signature. */
  uintptr_t return_address = unwinder->registers[REGISTER_RETURN] & UINTPTR_MAX >> 16;
  unwinder->address = return_address - !cfi->is_signal_frame;
  if (unwinder->state == UNWIND_LOST) return;
  if (!return_address) unwinder->state = UNWIND_REACHED_END;
  if (return_address && cfa < sp && !cfi->is_signal_frame) unwinder->state = UNWIND_LOST;
}
