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
#include "support/foreign_marks.h"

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

static void set(const char *variable, const char *value) {
  require_memory(setenv(variable, value, 1) == 0);
}

void preloading_take_option(struct preloading *preloading, int option) {
  uint64_t rate;
  if (option == 's' && (preloading->rate = optarg) &&
      (!word_to_number(word_trimmed(optarg), &rate) || !rate || rate > HIGHEST_SAMPLE_RATE))
    fail("--sample takes a rate from 1 to %d, not \"%s\"", HIGHEST_SAMPLE_RATE, optarg);
  preloading->samples |= option == 's';
  preloading->has_nvtx |= option == 'N';
  preloading->has_kokkos |= option == 'K';
  preloading->has_heap |= option == 'H';
}

static const char *find_library(const char *folder, const char *name) {
  struct utsname system;
  uname(&system);
  const char *library = joined(folder, system.machine, name);
  if (access(library, R_OK) != 0)
    fail("cannot profile an unchanged program without %s: %s; build or install all of profrewrite",
         library, strerror(errno));
  return library;
}

static const char *for_preloading(const char *folder, const char *name) {
  find_library(folder, name);
  return joined(folder, "$PLATFORM", name);
}

/* NVTX and Kokkos each load one tool. */
static void attach_tool(const char *option, const char *variable, const char *library) {
  const char *other = getenv(variable);
  if (other && *other && strcmp(basename(other), basename(library)) != 0)
    fail("--%s cannot be used, since %s already attaches the tool %s, and there can be only one; "
         "unset it, or run outside that tool",
         option, variable, other);
  set(variable, library);
}

void preloading_start(const struct preloading *preloading) {
  if (!preloading_is_on(preloading)) return;
  const char *folder = joined(usable_prefix(), "/lib/profrewrite/", "");
  if (preloading->has_heap) { /* first, so that it wraps an allocator that is preloaded too */
    const char *others = copy_text(getenv("LD_PRELOAD") ? getenv("LD_PRELOAD") : "");
    set("LD_PRELOAD",
        joined(for_preloading(folder, "/libprofheap.so"), *others ? ":" : "", others));
  }
  append_to("LD_PRELOAD", for_preloading(folder, "/libprofpreload.so"));
  append_to("ASAN_OPTIONS", "verify_asan_link_order=0"); /* or gcc's ASan refuses to come second */
  if (preloading->samples) set("PROF_SAMPLE", "1");
  if (preloading->rate) set("PROF_SAMPLE_RATE", preloading->rate);
  if (preloading->has_nvtx) {
    attach_tool("nvtx", "NVTX_INJECTION64_PATH", find_library(folder, "/libprofnvtx.so"));
    set("PROF_NVTX", "0"); /* or our own ranges would come back to us */
  }
  if (preloading->has_kokkos) { /* the variable was renamed in Kokkos 3.7 */
    const char *tool = find_library(folder, "/libprofkokkos.so");
    attach_tool("kokkos", "KOKKOS_TOOLS_LIBS", tool);
    attach_tool("kokkos", "KOKKOS_PROFILE_LIBRARY", tool);
  }
}

static bool has_found(const char *parts, const char *option) {
  return unlink(joined(parts, "/", joined(option, FOUND_MARKS_ENDING, ""))) == 0;
}

void preloading_check_marks(const struct preloading *preloading, const char *parts, bool explains) {
  if (!has_found(parts, "nvtx") && preloading->has_nvtx && explains)
    caution("--nvtx found no range. The program may have none, or have been built with "
            "NVTX_DISABLE, or need a setting that turns them on; or another tool, such as nsys, "
            "took NVTX over");
  if (!has_found(parts, "kokkos") && preloading->has_kokkos && explains)
    caution(
        "--kokkos found no kernel, region or allocation. The program may not use Kokkos, or its "
        "Kokkos may have been built without Kokkos_ENABLE_LIBDL");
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
