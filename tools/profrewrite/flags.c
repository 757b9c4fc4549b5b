#include "flags.h"

#include <string.h>

#define KEPT_WITH_VALUE "-@(I|D|U|isystem|iquote|idirafter|isysroot|imacros|-sysroot|x|target)"
#define DROPPED_WITH_VALUE                                                                         \
  "-@(o|MF|MT|MQ|A|L|l|T|u|z|B|X*|-param|aux-info|auxbase*|dump@(base|base-ext|dir)|imulti*|"      \
  "iprefix|iwithprefix*|include-pch|-output-pch=|wrapper)"

static const char *const kept[] = {
    KEPT_WITH_VALUE "?*",
    "-@(std=*|ansi|nostdinc*|O|O[0-3sgz]|Ofast|pthread|w|trigraphs|undef|m32|m64|mx32|Wp,-[DU]*)",
    "-@(stdlib|-target|-cuda-path|-gcc-toolchain)=*",
    "-f?(no-)@(exceptions|rtti|?(un)signed-char|short-@(wchar|enums)|ms-extensions|char8_t|openmp|"
    "builtin|fast-math|pic|PIC|pie|PIE|gnu89-inline|gnu-keywords|asm|sized-deallocation|"
    "aligned-new|operator-names|access-control|dollars-in-identifiers)",
    "-f@(freestanding|template-depth=*|constexpr-depth=*|@(file|macro)-prefix-map=*)",
};

static bool is_kept(const char *word) {
  for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
    if (matches(word, kept[i])) return true;
  return false;
}

/* Clang's driver would take gcc's precompiled header for one of its own. */
static void add_forced_include(struct words *flags, const char *header) {
  WORDS_ADD(flags, "-Xclang", "-include", "-Xclang", header);
}

struct sorted_flags flags_sort(char *const *words) {
  struct sorted_flags sorted = {0};
  for (; *words; words++) {
    const char *word = words[0], *value = words[1];
    if (value && strcmp(word, "-include") == 0) {
      add_forced_include(&sorted.for_clang, *++words);
    } else if (value && matches(word, KEPT_WITH_VALUE)) {
      WORDS_ADD(&sorted.for_clang, word, *++words);
    } else if (value && (matches(word, DROPPED_WITH_VALUE) ||
                         (matches(word, "-M?(M)D") && value[0] != '-'))) {
      words++; /* for cc1, -MD takes the name of the file */
    } else if (matches(word, "-@(include|-include=)?*")) {
      add_forced_include(&sorted.for_clang,
                         word + strlen(word[1] == '-' ? "--include=" : "-include"));
    } else if (is_kept(word)) {
      words_add(&sorted.for_clang, word);
    } else if (matches(word, "-m!(tune=*|llvm)")) {
      words_add(&sorted.for_processor, word);
    } else if (word[0] != '-' || !word[1]) {
      sorted.source = word;
    }
  }
  return sorted;
}
