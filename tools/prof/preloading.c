#include "preloading.h"

#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/words.h"
#include "cli.h"

#define LIBRARY "/libprofpreload.so"

static char link_folder[] = "/tmp/prof-XXXXXX";

static void remove_link(void) {
  unlink(joined(link_folder, "/prefix", ""));
  rmdir(link_folder);
}

/* LD_PRELOAD has no way to quote its separators. */
static const char *usable_prefix(void) {
  char *prefix = allocate(PATH_MAX, 1);
  if (!realpath("/proc/self/exe", prefix))
    fail("cannot find where prof is installed: %s", strerror(errno));
  *strrchr(prefix, '/') = '\0';
  if (!strpbrk(prefix, " :$")) return joined(prefix, "/..", "");
  if (!mkdtemp(link_folder) || atexit(remove_link) != 0 || chmod(link_folder, 0755) != 0 ||
      symlink(joined(prefix, "/..", ""), joined(link_folder, "/prefix", "")) != 0)
    fail("cannot make a link in /tmp to %s, whose name LD_PRELOAD cannot hold: %s", prefix,
         strerror(errno));
  return joined(link_folder, "/prefix", "");
}

static void append_to(const char *variable, const char *item) {
  const char *before = getenv(variable);
  require_memory(setenv(variable, before && *before ? joined(before, ":", item) : item, 1) == 0);
}

void preloading_start(const char *rate) {
  uint64_t number;
  if (rate &&
      (!word_to_number(word_trimmed(rate), &number) || !number || number > HIGHEST_SAMPLE_RATE))
    fail("--sample takes a rate from 1 to %d, not \"%s\"", HIGHEST_SAMPLE_RATE, rate);
  struct utsname system;
  uname(&system);
  const char *folder = joined(usable_prefix(), "/lib/profrewrite/", ""),
             *library = joined(folder, system.machine, LIBRARY);
  if (access(library, R_OK) != 0)
    fail("cannot sample without %s: %s; build or install all of profrewrite", library,
         strerror(errno));
  append_to("LD_PRELOAD", joined(folder, "$PLATFORM", LIBRARY));
  append_to("ASAN_OPTIONS", "verify_asan_link_order=0"); /* or gcc's ASan refuses to come second */
  require_memory(setenv("PROF_SAMPLE", "1", 1) == 0 &&
                 (!rate || setenv("PROF_SAMPLE_RATE", rate, 1) == 0));
}

static const char *find_on_path(const char *command) {
  char *rest = copy_text(getenv("PATH"));
  for (const char *folder; !strchr(command, '/') && (folder = strsep(&rest, ":"));) {
    const char *path = joined(*folder ? folder : ".", "/", command);
    if (access(path, X_OK) == 0) return path;
  }
  return command;
}

static const char *obstacle_in(FILE *file) {
  Elf64_Ehdr header;
  if (fread(&header, sizeof header, 1, file) != 1 || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
    return NULL;
  if (header.e_ident[EI_CLASS] != ELFCLASS64) return "it is a 32-bit program";
  Elf64_Phdr segment;
  fseek(file, (long)header.e_phoff, SEEK_SET);
  for (int i = 0; i < header.e_phnum && fread(&segment, sizeof segment, 1, file) == 1; i++)
    if (segment.p_type == PT_INTERP) return NULL;
  return "it is static; link it dynamically";
}

const char *preloading_obstacle(const char *command) {
  const char *path = find_on_path(command);
  struct stat status;
  if (stat(path, &status) == 0 && ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
                                   (status.st_mode & S_ISGID && status.st_gid != getgid())))
    return "it is set-uid or set-gid, so the loader preloads nothing; run a plain copy";
  FILE *file = fopen(path, "rbe");
  const char *obstacle = file ? obstacle_in(file) : NULL;
  if (file) fclose(file);
  return obstacle;
}
