/* The profrewrite command: reads the options, and prints a source or launches a compiler. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "launch.h"
#include "print.h"
#include "rewrite/rewrite.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static const char usage[] =
    "usage: profrewrite [OPTION...] COMPILER [ARGUMENT...]\n"
    "       profrewrite [OPTION...] FILE [-p BUILD_DIR] [-- FLAG...]\n"
    "\n"
    "The first form runs gcc, Clang, nvcc or a wrapper of one, with the marked code profiled.\n"
    "The second prints the instrumented source, read with the FLAGs or with its command in\n"
    "BUILD_DIR/compile_commands.json. Neither changes your files.\n"
    "\n"
    "  --functions=GLOB  also select each function whose label matches\n"
    "  --files=GLOB      also select each function whose file matches\n"
    "  --count=GLOB      count the calls of each function whose label matches, with no clock\n"
    "  --calls=GLOB      put a range around each call of a matching function, such as MPI_*\n"
    "  --exclude=GLOB    drop matching labels from what the patterns selected\n"
    "  --markers=NAME    use these names for markers; none leaves every call alone\n"
    "  --default=off     record nothing until PROF_ENABLE=1 or prof_enable()\n"
    "  --link=explicit   put no loader and no path into the object; link with -lprofrt\n"
    "  --verbose         a remark for each marker and function instrumented\n"
    "  @FILE             more of the options above\n"
    "  --help, --version\n";

static bool is_source(const char *word) {
  return matches(word, "*.@(c|cc|cp|cpp|cxx|c++|C|CPP|cu|h|hh|hpp|hxx|H|cuh)");
}

static void add_options_of_file(struct words *options, const char *path) {
  const char *text = text_of_file(path);
  if (!text) fail("cannot read %s: %s", path, strerror(errno));
  if (matches(text, BYTE_ORDER_MARK "*")) text += strlen(BYTE_ORDER_MARK);
  struct words words = words_split(text, QUOTING_OF_GCC);
  for (size_t i = 0; i < words.count; i++) {
    if (!matches(words.items[i], "--*")) fail("%s, in %s, is not an option", words.items[i], path);
    words_add(options, words.items[i] + 2);
  }
}

int main(int argc, char **argv) {
  struct words options = {0}, command = {0};
  const char *file = NULL, *build_folder = NULL;
  char **next = argv + (argc > 0);
  for (; *next && !command.count && strcmp(*next, "--") != 0; next++) {
    if (matches(*next, "@(-h|--help)")) return fputs(usage, stdout) < 0;
    if (strcmp(*next, "--version") == 0)
      return puts("profrewrite " PROF_VERSION " (Clang " CLANG_VERSION ")") < 0;
    if (strcmp(*next, "-p") == 0) {
      if (!(build_folder = *++next)) fail("-p needs the folder of a compile_commands.json");
    } else if (matches(*next, "--*")) {
      words_add(&options, *next + 2);
    } else if (**next == '@') {
      add_options_of_file(&options, *next + 1);
    } else if (**next == '-') {
      fail("%s is not an option of mine; the compiler's flags go after its name, or after --",
           *next);
    } else if (file) {
      fail("only one file can be printed, and both %s and %s were given", file, *next);
    } else if (build_folder || is_source(*next)) {
      file = *next;
    } else {
      words_add_all(&command, next);
    }
  }
  if (!rewrite_check_options(words_array(&options))) return 1;
  if (command.count) return launch(&command, &options);
  if (file) return print_source(file, build_folder, *next ? next + 1 : next, &options);
  fputs(usage, stderr);
  return 2;
}
