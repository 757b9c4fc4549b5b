/* What -fplugin= names. A plugin works only in the Clang version that it was built for, so this
 * finds the running version and loads libprofrewrite-NN.so from its own folder. */
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((format(printf, 1, 2))) _Noreturn static void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("error: profrewrite: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  _exit(1);
}

/* libstdc++'s std::string, which a C++ function returns through a hidden pointer just as C returns
 * a struct of this size. */
struct cxx_string {
  const char *text;
  size_t size;
  char small_text[16];
};

/* Clang's analyzer, also inside clang-tidy, opens each plugin to look for checkers, and warns
 * unless this is its own version. */
__attribute__((visibility("default"))) char clang_analyzerAPIVersionString[32];

/* Before LLVM 16 the version exists only as text, such as "Debian clang version 14.0.6". */
static void version_from_text(char *version, size_t size) {
  struct cxx_string (*full_version)(void);
  *(void **)&full_version = dlsym(RTLD_DEFAULT, "_ZN5clang19getClangFullVersionB5cxx11Ev");
  if (!full_version) return;
  struct cxx_string text = full_version();
  const char *number = strstr(text.text, "version ");
  if (!number) return;
  number += strlen("version ");
  snprintf(version, size, "%.*s", (int)strspn(number, "0123456789."), number);
}

/* Leaves it empty if it cannot tell. */
static void find_clang_version(char *version, size_t size) {
  void (*get_version)(unsigned *major, unsigned *minor, unsigned *patch);
  *(void **)&get_version = dlsym(RTLD_DEFAULT, "LLVMGetVersion");
  if (get_version) {
    unsigned major, minor, patch;
    get_version(&major, &minor, &patch);
    snprintf(version, size, "%u.%u.%u", major, minor, patch);
  } else {
    version_from_text(version, size);
  }
}

/* These read a build's commands and make no code. They are often of another version. */
static bool is_in_analysis_tool(void) {
  return fnmatch("@(clang-tidy|clangd|clang-check|clazy-standalone|include-what-you-use)*",
                 program_invocation_short_name, FNM_EXTMATCH) == 0;
}

__attribute__((constructor)) static void load_matching_plugin(void) {
  find_clang_version(clang_analyzerAPIVersionString, sizeof clang_analyzerAPIVersionString);
  if (is_in_analysis_tool()) return;

  static const char in_this_library;
  Dl_info self;
  char folder[PATH_MAX], path[PATH_MAX + 32];
  if (!dladdr(&in_this_library, &self) || !realpath(self.dli_fname, folder))
    fail("cannot find the folder of libprofrewrite.so");
  *strrchr(folder, '/') = '\0';

  unsigned version = (unsigned)strtoul(clang_analyzerAPIVersionString, NULL, 10);
  if (!version)
    fail("cannot tell which Clang this is; libprofrewrite.so works only as a -fplugin of a Clang "
         "that exports its symbols, as those of Linux distributions do");
  snprintf(path, sizeof path, "%s/libprofrewrite-%u.so", folder, version);
  if (access(path, F_OK) != 0)
    fail("there is no plugin for Clang %u (%s). To build one, install that Clang's development "
         "files (libclang-%u-dev and llvm-%u-dev on Debian and Ubuntu) and run tools/dev build in "
         "profrewrite's source folder",
         version, path, version, version);
  if (!dlopen(path, RTLD_NOW))
    fail("the plugin for Clang %u does not load: %s. Build it again against this Clang", version,
         dlerror());
}
