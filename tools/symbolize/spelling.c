#include "spelling.h"

#include "arena.h"
#include "defaults.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier): <cxxabi.h> is for C++ alone.
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

enum { MAX_NESTING = 200, MAX_ARGUMENTS = 64 };

struct speller {
  const char *in;
  char *out, *limit;
  int nesting;
  int conversion_nesting; // After a conversion's type come the function's own parameters.
  bool has_failed, is_inexact, ends_in_lambda;
};

static void spell_type(struct speller *s);

static void put_bytes(struct speller *s, const char *bytes, size_t length) {
  if (length > (size_t)(s->limit - s->out)) {
    s->has_failed = true;
    return;
  }
  memmove(s->out, bytes, length);
  s->out += length;
}

static void put(struct speller *s, const char *text) { put_bytes(s, text, strlen(text)); }

static void copy(struct speller *s, size_t length) {
  put_bytes(s, s->in, length);
  s->in += length;
}

static bool take(struct speller *s, const char *text) {
  if (!starts_with(s->in, text)) return false;
  s->in += strlen(text);
  return true;
}

static bool is_word_byte(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '$' || c == '@' || c & 0x80;
}

static size_t word_length(const char *text) {
  size_t length = 0;
  while (is_word_byte(text[length])) length++;
  return length;
}

static bool take_word(struct speller *s, const char *word) {
  return starts_with(s->in, word) && !is_word_byte(s->in[strlen(word)]) && take(s, word);
}

static void skip_spaces(struct speller *s) {
  while (*s->in == ' ') s->in++;
}

// Returns what follows the bracket that closes the one at `text`.
static const char *after_group(const char *text) {
  char open = *text, close = strchr("()<>[]{}", open)[1];
  for (int depth = 0; *text; text++)
    if (!(depth += (*text == open) - (*text == close))) return text + 1;
  return text;
}

static const char *after_qualifiers(const char *text) {
  struct speller s = {.in = text};
  while (take_word(&s, " const") || take_word(&s, " volatile") || take(&s, " &&") ||
         take(&s, " &")) {}
  return s.in;
}

// Spells a list in brackets. Trailing defaults go from the arguments of the template at `name`.
static void spell_list(struct speller *s, char close, const char *name) {
  struct span items[MAX_ARGUMENTS];
  size_t count = 0;
  copy(s, 1);
  for (skip_spaces(s); *s->in && *s->in != close && !s->has_failed; skip_spaces(s)) {
    // An empty pack leaves a stray comma.
    if (take(s, ",")) continue;
    if (count) put(s, ", ");
    const char *input = s->in, *start = s->out;
    spell_type(s);
    if (s->in == input) s->has_failed = true;
    if (count < MAX_ARGUMENTS) items[count++] = (struct span){start, s->out - start};
  }
  if (name && count < MAX_ARGUMENTS && !s->has_failed)
    for (; count > 1 && is_default_argument(name, items[count - 1], items[0]); count--)
      s->out -= items[count - 1].length + strlen(", ");
  if (*s->in == close)
    copy(s, 1);
  else
    s->has_failed = true;
}

static size_t sign_length(const char *text) {
  static const char *const signs[] = {
      "()", "[]", "->*", "->", "<=>", "<<=", ">>=", "<<", ">>", "&&", "||", "++", "--"};
  // Clang's DWARF has `operator<<T>` for an instance of `operator<`.
  if (starts_with(text, "<<") && is_word_byte(text[2])) return 1;
  for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
    if (starts_with(text, signs[i])) return strlen(signs[i]);
  return !*text ? 0 : text[1] == '=' ? 2 : 1;
}

static void spell_operator(struct speller *s) {
  put(s, "operator");
  if (starts_with(s->in, "\"\"")) {
    copy(s, 2);
    skip_spaces(s);
    copy(s, word_length(s->in));
  } else if (*s->in == ' ') {
    // This serves for `new[]` and `delete[]` as well as for conversions.
    copy(s, 1);
    s->conversion_nesting = s->nesting + 1;
    spell_type(s);
    s->conversion_nesting = 0;
  } else {
    copy(s, sign_length(s->in));
  }
}

// Each source has its own way to write a lambda's type.
static bool spell_lambda(struct speller *s) {
  const char *end;
  if (starts_with(s->in, "{lambda")) {
    end = after_group(s->in);
    const char *number = memrchr(s->in, '#', end - s->in);
    put(s, JOIN("lambda#", decimal(number ? strtol(number + 1, NULL, 10) : 1)));
  } else if (starts_with(s->in, "$_") && isdigit((unsigned char)s->in[2])) {
    end = s->in + word_length(s->in);
    put(s, JOIN("lambda#", decimal(strtol(s->in + 2, NULL, 10) % 1000000 + 1)));
  } else if (starts_with(s->in, "(lambda at ")) {
    end = after_group(s->in);
    const char *line = memchr(s->in, ':', end - s->in);
    put(s, JOIN("lambda@", decimal(line ? strtol(line + 1, NULL, 10) : 0)));
  } else if (starts_with(s->in, "<lambda")) {
    end = after_group(s->in);
    put(s, "lambda");
  } else {
    return false;
  }
  s->in = end;
  s->is_inexact = true;
  return true;
}

static bool is_unnamed_type(const char *text) {
  return *text && strchr("{(<", *text) &&
         (starts_with(text + 1, "unnamed ") || starts_with(text + 1, "default arg"));
}

static bool starts_name(const char *text) {
  return is_word_byte(*text) || is_unnamed_type(text) || starts_with(text, "(anonymous ") ||
         starts_with(text, "{anonymous}") ||
         (*text && strchr("{(<", *text) && starts_with(text + 1, "lambda") &&
          strchr("( <>", text[7]));
}

// Spells what stands between two `::`. Returns whether it is a lambda.
static bool spell_component(struct speller *s, char *name) {
  if (take(s, "~")) put(s, "~");
  if (spell_lambda(s)) return true;
  bool is_lambda = starts_with(s->in, "lambda@");
  if (is_unnamed_type(s->in)) {
    s->in = after_group(s->in);
    put(s, "unnamed");
    s->is_inexact = true;
  } else if (take_word(s, "operator")) {
    spell_operator(s);
  } else {
    copy(s, word_length(s->in));
    const char *full = unabbreviated((struct span){name, s->out - name});
    if (full) {
      s->out = name;
      put(s, full);
    }
  }
  while (starts_with(s->in, "[abi:")) s->in = after_group(s->in);
  if (starts_with(s->in, " <")) s->in++;
  if (*s->in == '<') {
    if (s->out[-1] == '<') put(s, " ");
    spell_list(s, '>', name);
  }
  return is_lambda;
}

static void spell_name(struct speller *s) {
  char *name = s->out;
  bool is_lambda = false;
  while (!s->has_failed) {
    if (take(s, "(anonymous namespace)::") || take(s, "{anonymous}::")) continue;
    char *start = s->out;
    // All the instances of a lambda's call operator are the lambda.
    bool is_call = is_lambda && starts_with(s->in, "operator()"), was_inexact = s->is_inexact;
    if (start > name) put(s, "::");
    is_lambda = spell_component(s, name);
    if (is_call) s->out = start, s->is_inexact = was_inexact;
    s->ends_in_lambda = is_call;
    // A function that is a scope loses its parameters.
    const char *next = *s->in == '(' ? after_qualifiers(after_group(s->in)) : s->in;
    if (!starts_with(next, "::") || next[2] == '*') return;
    s->in = next + 2;
    if (is_inline_namespace((struct span){name, s->out - name})) s->out = start;
  }
}

// gcc writes `long unsigned int` for Clang's `unsigned long`.
static bool spell_integer_type(struct speller *s) {
  static const char *const words[] = {"unsigned", "signed", "short",    "long",
                                      "char",     "double", "__int128", "int"};
  enum { SHORT = 2, LONG = 3, INT = 7, WORDS = 8 };
  int counts[WORDS] = {0};
  const char *start = s->out;
  for (int i = 0; i < WORDS; i++)
    if (take_word(s, words[i])) {
      counts[i]++;
      skip_spaces(s);
      i = -1;
    }
  if (counts[SHORT] || counts[LONG]) counts[INT] = 0;
  for (int i = 0; i < WORDS; i++)
    while (counts[i]--) {
      if (s->out > start) put(s, " ");
      put(s, words[i]);
    }
  return s->out > start;
}

static void spell_number(struct speller *s) {
  copy(s, strspn(s->in, "-0123456789"));
  s->in += strspn(s->in, "uUlL");
}

// The value of an enumeration keeps its cast, for want of the enumerator's name.
static void spell_cast(struct speller *s) {
  char *start = s->out;
  bool is_char = take(s, "(char)") || take(s, "(signed char)") || take(s, "(unsigned char)");
  if (!is_char) {
    struct speller trial = *s;
    trial.in++;
    bool is_integer = spell_integer_type(&trial);
    spell_list(s, ')', NULL);
    if (is_integer)
      s->out = start;
    else
      s->is_inexact = true;
  }
  long value = strtol(s->in, NULL, 10);
  spell_number(s);
  if (!is_char || value < ' ' || value > '~') return;
  s->out = start;
  put(s, (char[]){'\'', (char)value, '\'', '\0'});
}

static bool spell_value(struct speller *s) {
  if (*s->in == '-' || isdigit((unsigned char)*s->in)) {
    spell_number(s);
  } else if (*s->in == '\'' && s->in[1]) {
    const char *end = strchr(s->in + 2, '\'');
    copy(s, end ? end + 1 - s->in : 1);
  } else if (take(s, "(decltype(nullptr))0")) {
    put(s, "nullptr");
  } else if (*s->in == '&') {
    copy(s, 1);
    skip_spaces(s);
    const char *end = *s->in == '(' && !starts_name(s->in) ? after_group(s->in++) : NULL;
    spell_name(s);
    if (end) s->in = end;
  } else if (*s->in == '(' && !starts_name(s->in)) {
    spell_cast(s);
  } else {
    return false;
  }
  return true;
}

static void separate(struct speller *s) {
  if (is_word_byte(s->out[-1]) || s->out[-1] == '>') put(s, " ");
}

// Spells the pointers, references, bounds and parameters after a type's name.
static void spell_declarator(struct speller *s) {
  for (int open = 0; !s->has_failed;) {
    skip_spaces(s);
    const char *inner = *s->in == '(' ? s->in + 1 + strcspn(s->in + 1, " ,()") : NULL;
    if (*s->in == '*' || *s->in == '&') {
      separate(s);
      copy(s, 1);
    } else if (inner && (s->in[1] == '*' || s->in[1] == '&' ||
                         (inner - s->in > 3 && starts_with(inner - 3, "::*")))) {
      separate(s);
      copy(s, 1);
      open++;
    } else if (*s->in == ')' && open) {
      copy(s, 1);
      open--;
    } else if (*s->in == '(' && s->nesting != s->conversion_nesting) {
      separate(s);
      spell_list(s, ')', NULL);
      if (take_word(s, " const")) put(s, " const");
    } else if (*s->in == '[' || *s->in == '{') {
      copy(s, after_group(s->in) - s->in);
    } else if (starts_with(s->in, "::*")) {
      copy(s, 3);
    } else if (is_word_byte(*s->in) || starts_with(s->in, "(anonymous ")) {
      separate(s);
      spell_name(s);
    } else {
      return;
    }
  }
}

static void take_qualifiers(struct speller *s, bool *is_const, bool *is_volatile) {
  for (;;) {
    skip_spaces(s);
    if (take_word(s, "const"))
      *is_const = true;
    else if (take_word(s, "volatile"))
      *is_volatile = true;
    else
      return;
  }
}

static void insert(struct speller *s, char *at, const char *text) {
  size_t length = strlen(text), tail = s->out - at;
  put(s, text);
  if (s->has_failed) return;
  memmove(at + length, at, tail);
  while (*text) *at++ = *text++;
}

static void spell_type(struct speller *s) {
  if (++s->nesting > MAX_NESTING) s->has_failed = true;
  if (take(s, "...")) {
    put(s, "...");
  } else if (!s->has_failed && !spell_value(s)) {
    char *start = s->out;
    bool is_const = false, is_volatile = false;
    take_qualifiers(s, &is_const, &is_volatile);
    if (take(s, "decltype(nullptr)"))
      put(s, "std::nullptr_t");
    else if (!spell_integer_type(s))
      spell_name(s);
    take_qualifiers(s, &is_const, &is_volatile);
    if (is_volatile) insert(s, start, "volatile ");
    if (is_const) insert(s, start, "const ");
    spell_declarator(s);
  }
  s->nesting--;
}

// A return type may hold any expression, so it is skipped without being parsed.
static const char *after_return_type(const char *text) {
  const char *name = text;
  int angles = 0;
  for (const char *at = text; *at;) {
    if (!angles && starts_with(at, "operator") && !is_word_byte(at[8]) &&
        (at == text || !is_word_byte(at[-1])))
      break;
    if (starts_with(at, "__vector(")) {
      at = after_group(at + strlen("__vector"));
    } else if (*at == '(' && !angles && !starts_name(at)) {
      if (at[1] == '*' || at[1] == '&') {
        name = at += 2;
        continue;
      }
      // These are the parameters, unless they follow `decltype ` or a scope of the return type.
      if (at > text && at[-1] != ' ' && !starts_with(after_qualifiers(after_group(at)), "::"))
        break;
      at = at > text && at[-1] != ' ' ? after_qualifiers(after_group(at)) : after_group(at);
    } else if (*at == '(' || *at == '{') {
      at = after_group(at);
    } else {
      angles += (*at == '<' && (at == text || at[-1] != ')')) - (*at == '>' && angles);
      if (*at++ == ' ' && !angles) name = at;
    }
  }
  return name;
}

struct spelling spell_function(const char *text) {
  size_t capacity = 3 * strlen(text) + 64;
  // The first byte is spare, so that the last byte written can always be read.
  char *buffer = malloc(capacity + 1);
  struct spelling result = {0};
  if (!buffer) return result;
  *buffer = '\0';
  struct speller s = {.in = text, .out = buffer + 1, .limit = buffer + capacity};
  spell_name(&s);
  if (!s.has_failed && *s.in == '(' && s.out > buffer + 1) {
    result.name = copy_of(buffer + 1, s.out - buffer - 1);
    result.is_inexact = s.is_inexact;
    if (!s.ends_in_lambda && s.in[1] != '?') {
      s.out = buffer + 1;
      spell_list(&s, ')', NULL);
      copy(&s, after_qualifiers(s.in) - s.in);
      if (!s.has_failed) result.parameters = copy_of(buffer + 1, s.out - buffer - 1);
    }
  }
  free(buffer);
  return result;
}

struct spelling spell_symbol(const char *symbol) {
  char *text = starts_with(symbol, "_Z") ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
  if (!text) return (struct spelling){0};
  struct spelling result = spell_function(after_return_type(text));
  if (!result.name) result = (struct spelling){JOIN(text), NULL, true};
  free(text);
  return result;
}
