/* The formats are those of the Linux Standard Base's "Exception Frames", and of DWARF 5,
 * section 6.4. */
#include "features/sampling/cfi.h"

enum {
  ENCODING_FORMAT = 0x0f,
  ENCODING_SIGNED = 8,
  ENCODING_BASE = 0x70,
  ENCODING_PC_RELATIVE = 0x10,
  ENCODING_OF_TABLE = 0x3b
};

/* The first three keep an operand in their lower six bits. */
enum instruction {
  ADVANCE = 0x40,
  OFFSET = 0x80,
  RESTORE = 0xc0,
  NOP = 0,
  ADVANCE_1 = 2,
  ADVANCE_2,
  ADVANCE_4,
  OFFSET_EXTENDED,
  RESTORE_EXTENDED,
  UNDEFINED,
  SAME_VALUE,
  REGISTER,
  REMEMBER_STATE,
  RESTORE_STATE,
  DEF_CFA,
  DEF_CFA_REGISTER,
  DEF_CFA_OFFSET,
  DEF_CFA_EXPRESSION,
  EXPRESSION,
  OFFSET_EXTENDED_SF,
  DEF_CFA_SF,
  DEF_CFA_OFFSET_SF,
  VAL_EXPRESSION = 0x16,
  NEGATE_RA_STATE = 0x2d,
  GNU_ARGS_SIZE
};

/* What a common information entry says of all its functions. */
struct common {
  uint64_t code_factor;
  int64_t data_factor;
  uint8_t encoding;
  bool has_augmentation, is_signal_frame;
  const uint8_t *instructions, *end;
};

static uint64_t sign_extended(uint64_t value, unsigned bits) {
  return bits < 64 && value >> (bits - 1) & 1 ? value | UINT64_MAX << bits : value;
}

static uint64_t read_leb128(const uint8_t **next, bool is_signed) {
  uint64_t value = 0;
  unsigned bits = 0;
  do {
    value |= (uint64_t)(**next & 0x7f) << bits;
    bits += 7;
  } while (*(*next)++ & 0x80 && bits < 64);
  return is_signed ? sign_extended(value, bits) : value;
}

uint64_t cfi_read_unsigned(const uint8_t **next) { return read_leb128(next, false); }
int64_t cfi_read_signed(const uint8_t **next) { return (int64_t)read_leb128(next, true); }

uint64_t cfi_read_fixed(const uint8_t **next, unsigned size, bool is_signed) {
  uint64_t value = 0;
  for (unsigned i = 0; i < size; i++) value |= (uint64_t)*(*next)++ << 8 * i;
  return is_signed ? sign_extended(value, 8 * size) : value;
}

static uintptr_t read_pointer(const uint8_t **next, uint8_t encoding) {
  static const uint8_t sizes[] = {sizeof(void *), 0, 2, 4, 8, 8, 8, 8};
  uintptr_t base = (encoding & ENCODING_BASE) == ENCODING_PC_RELATIVE ? (uintptr_t)*next : 0;
  unsigned size = sizes[encoding % ENCODING_SIGNED];
  return base + (size ? cfi_read_fixed(next, size, encoding & ENCODING_SIGNED)
                      : read_leb128(next, encoding & ENCODING_SIGNED));
}

/* The header has a sorted table, of each function's start and its entry. */
static const uint8_t *find_entry(const uint8_t *header, uintptr_t address) {
  if (!header || header[0] != 1 || header[3] != ENCODING_OF_TABLE) return NULL;
  const uint8_t *next = header + 4;
  read_pointer(&next, header[1]);
  size_t low = 0, high = read_pointer(&next, header[2]);
  const struct {
    int32_t start, entry;
  } *table = (const void *)next;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if ((uintptr_t)(header + table[middle].start) <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? header + table[low - 1].entry : NULL;
}

/* Reads the length that begins an entry. Returns the entry's end, or NULL if it is not in the
 * library. */
static const uint8_t *read_length(const struct mapping *mapping, const uint8_t **next) {
  if ((uintptr_t)*next < mapping->start || (uintptr_t)*next + 8 > mapping->end) return NULL;
  uint64_t length = cfi_read_fixed(next, 4, false);
  return length && length <= mapping->end - (uintptr_t)*next ? *next + length : NULL;
}

static bool read_common(const struct mapping *mapping, const uint8_t *next, struct common *common) {
  *common = (struct common){.end = read_length(mapping, &next)};
  if (!common->end || cfi_read_fixed(&next, 4, false) != 0) return false;
  const uint8_t *letter = ++next; /* after the version */
  while (next < common->end && *next++) {}
  common->code_factor = cfi_read_unsigned(&next);
  common->data_factor = cfi_read_signed(&next);
  if (*next++ != REGISTER_RETURN) return false;
  common->has_augmentation = *letter == 'z';
  uint64_t size = common->has_augmentation ? cfi_read_unsigned(&next) : 0;
  common->instructions = next + size;
  for (; *letter; letter++) {
    uint8_t encoding = *letter == 'R' || *letter == 'L' || *letter == 'P' ? *next++ : 0;
    if (*letter == 'R') common->encoding = encoding;
    if (*letter == 'P') read_pointer(&next, encoding);
    common->is_signal_frame |= *letter == 'S';
  }
  return true;
}

static int64_t skip_expression(const uint8_t **next) {
  const uint8_t *start = *next;
  uint64_t size = cfi_read_unsigned(next);
  *next += size;
  return (intptr_t)start;
}

/* Registers that no caller is found by, such as vector ones, are passed over. */
static bool set_register(struct cfi *cfi, const struct common *common, uint8_t byte,
                         const uint8_t **next) {
  int instruction = byte >= OFFSET ? byte & RESTORE : byte;
  uint64_t number = byte >= OFFSET ? byte % ADVANCE : cfi_read_unsigned(next);
  struct rule rule = {RULE_SAME, 0, 0};
  if (instruction == OFFSET || instruction == OFFSET_EXTENDED || instruction == OFFSET_EXTENDED_SF)
    rule = (struct rule){RULE_AT_OFFSET, 0,
                         (int64_t)read_leb128(next, instruction == OFFSET_EXTENDED_SF) *
                             common->data_factor};
  else if (instruction == RESTORE || instruction == RESTORE_EXTENDED)
    rule = cfi->initial.registers[number % REGISTER_COUNT];
  else if (instruction == REGISTER)
    rule = (struct rule){RULE_FROM_REGISTER, (uint32_t)cfi_read_unsigned(next), 0};
  else if (instruction == EXPRESSION || instruction == VAL_EXPRESSION)
    rule = (struct rule){instruction == EXPRESSION ? RULE_AT_EXPRESSION : RULE_FROM_EXPRESSION, 0,
                         skip_expression(next)};
  else if (instruction == UNDEFINED)
    rule.kind = RULE_UNDEFINED;
  else if (instruction != SAME_VALUE)
    return false;
  if (number < REGISTER_COUNT) cfi->rules.registers[number] = rule;
  return true;
}

/* A loop, since an assignment might call the program's memcpy, or a sanitizer's. */
static void copy_rules(struct frame_rules *to, const struct frame_rules *from) {
  to->cfa = from->cfa;
  for (int i = 0; i < REGISTER_COUNT; i++) {
    to->registers[i] = from->registers[i];
    SIGNAL_FENCE();
  }
}

/* Runs instructions until they reach past `offset` into the function. */
static bool run(struct cfi *cfi, const struct common *common, const uint8_t *next,
                const uint8_t *end, uint64_t offset) {
  struct rule *cfa = &cfi->rules.cfa;
  for (uint64_t reached = 0, depth = 0; next < end && reached <= offset;) {
    uint8_t byte = *next++;
    if ((byte & RESTORE) == ADVANCE) {
      reached += byte % ADVANCE * common->code_factor;
    } else if (byte >= ADVANCE_1 && byte <= ADVANCE_4) {
      reached += cfi_read_fixed(&next, 1u << (byte - ADVANCE_1), false) * common->code_factor;
    } else if (byte == REMEMBER_STATE && depth < MOST_REMEMBERED_RULES) {
      copy_rules(&cfi->remembered[depth++], &cfi->rules);
    } else if (byte == RESTORE_STATE && depth) {
      copy_rules(&cfi->rules, &cfi->remembered[--depth]);
    } else if (byte == DEF_CFA || byte == DEF_CFA_SF || byte == DEF_CFA_REGISTER ||
               byte == DEF_CFA_OFFSET || byte == DEF_CFA_OFFSET_SF) {
      cfa->kind = RULE_FROM_REGISTER;
      if (byte != DEF_CFA_OFFSET && byte != DEF_CFA_OFFSET_SF)
        cfa->base = (uint32_t)cfi_read_unsigned(&next);
      if (byte == DEF_CFA || byte == DEF_CFA_OFFSET) cfa->value = (int64_t)cfi_read_unsigned(&next);
      if (byte == DEF_CFA_SF || byte == DEF_CFA_OFFSET_SF)
        cfa->value = cfi_read_signed(&next) * common->data_factor;
    } else if (byte == DEF_CFA_EXPRESSION) {
      *cfa = (struct rule){RULE_FROM_EXPRESSION, 0, skip_expression(&next)};
    } else if (byte == GNU_ARGS_SIZE) {
      cfi_read_unsigned(&next);
    } else if (byte != NOP && byte != NEGATE_RA_STATE && !set_register(cfi, common, byte, &next)) {
      return false;
    }
  }
  return true;
}

bool cfi_find(const struct mapping *mapping, uintptr_t address, struct cfi *cfi) {
  static const struct frame_rules no_rules = {.cfa.kind = RULE_UNDEFINED};
  const uint8_t *next = find_entry(mapping->eh_frame_header, address),
                *end = read_length(mapping, &next);
  if (!end) return false;
  struct common common;
  const uint8_t *link = next;
  if (!read_common(mapping, link - cfi_read_fixed(&next, 4, false), &common)) return false;
  cfi->function_start = read_pointer(&next, common.encoding);
  cfi->function_end = cfi->function_start + read_pointer(&next, common.encoding & ENCODING_FORMAT);
  cfi->is_signal_frame = common.is_signal_frame;
  if (address < cfi->function_start || address >= cfi->function_end) return false;
  if (common.has_augmentation) skip_expression(&next);
  copy_rules(&cfi->rules, &no_rules);
  if (!run(cfi, &common, common.instructions, common.end, UINT64_MAX)) return false;
  copy_rules(&cfi->initial, &cfi->rules);
  return run(cfi, &common, next, end, address - cfi->function_start);
}
