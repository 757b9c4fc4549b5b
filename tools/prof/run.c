/* prof run */
#include "run.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/name_clash.h"
#include "base/system.h"
#include "base/words.h"
#include "cli.h"
#include "gather.h"
#include "outputs.h"
#include "preloading.h"

enum { EXIT_BY_SIGNAL = 128 };

#define PARTS ".parts"

static volatile sig_atomic_t stopping_signal, child;

struct series {
  char **command;
  const char *folder;
  const char *trace; /* the name to gather traces under; may be NULL */
  bool has_many_runs, prints_merged;
  const struct preloading *preloading;
  const char *latest_stem;
};

static unsigned last_number_in(const char *folder) {
  unsigned last = 0;
  DIR *listing = opendir(folder);
  require_memory(listing || errno != ENOMEM);
  for (const struct dirent *entry; listing && (entry = readdir(listing));)
    if (strncmp(entry->d_name, "run-", strlen("run-")) == 0)
      last = (unsigned)max_u64(last, strtoul(entry->d_name + strlen("run-"), NULL, 10));
  if (listing) closedir(listing);
  return last;
}

/* Earlier runs are kept. A run's processes save into a folder of its own, and making that folder
 * takes the number, even against another prof run. */
static const char *reserve_stem(const char *folder) {
  for (;;) {
    char name[32];
    unsigned number = last_number_in(folder) + 1;
    snprintf(name, sizeof name, "run-%03u", number);
    char *stem = joined(folder, "/", name), *parts = joined(stem, PARTS, "");
    int error = whole_file_make_folders(parts);
    if (mkdir(parts, 0777) != 0) {
      if (errno == EEXIST && last_number_in(folder) >= number) continue;
      fail("cannot save into %s: %s; choose another -o", folder, strerror(error ? error : errno));
    }
    if (access(joined(stem, ".json", ""), F_OK) != 0) return stem;
    rmdir(parts);
  }
}

static char *append_escaped(char *next, const char *text) {
  if (strchr(text, ','))
    fail("%s: the runtime cannot write to a path with a comma; choose another", text);
  for (; *text; text++) {
    if (*text == '%') *next++ = '%';
    *next++ = *text;
  }
  return next;
}

/* Absolute, since the command may change folder before it starts the program. */
static void set_output(const char *variable, const char *parts) {
  char here[PATH_MAX], *value = allocate(2, PATH_MAX + strlen(parts) + 1), *next = value;
  if (parts[0] != '/' && getcwd(here, sizeof here)) next = stpcpy(append_escaped(next, here), "/");
  append_escaped(next, parts);
  require_memory(setenv(variable, joined(value, "/%h.r%r.p%p.json", ""), 1) == 0);
}

static bool is_launcher(const char *command) {
  static const char *const launchers[] = {"mpirun", "mpiexec", "mpirun_rsh", "orterun", "prterun",
                                          "srun",   "aprun",   "jsrun",      "torchrun"};
  const char *name = basename(command);
  return word_find((struct word){name, strcspn(name, ".")}, launchers, LENGTH_OF(launchers)) >= 0;
}

/* A name with patterns, or one that the runtime will refuse, is left to the runtime. */
static const char *trace_to_gather(void) {
  const char *value = getenv("PROF_TRACE");
  if (!value) return NULL;
  struct word name = word_trimmed(value);
  if (!name.size || word_to_switch(name, &(bool){false}) || strchr(value, ',')) return NULL;
  if (!strchr(value, '%')) return memcpy(allocate(name.size + 1, 1), name.start, name.size);
  caution("PROF_TRACE has a pattern, so each process keeps its own trace; prof merge joins them");
  return NULL;
}

static const char *make_trace_parts(const char *trace) {
  char *parts = joined(trace, PARTS, "-XXXXXX");
  int error = whole_file_make_folders(parts);
  if (!mkdtemp(parts)) fail("cannot write beside %s: %s", trace, strerror(error ? error : errno));
  set_output("PROF_TRACE", parts);
  return parts;
}

/* Ctrl-C reaches the program by itself. It saves its profile, which is then gathered. */
static void pass_on(int number) {
  stopping_signal = number;
  if (child && number != SIGINT) kill(child, number);
}

static void catch_stopping_signals(void) {
  static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
  for (size_t i = 0; i < LENGTH_OF(numbers); i++)
    if (signal(numbers[i], pass_on) == SIG_IGN) signal(numbers[i], SIG_IGN);
}

/* Returns the exit status, or an errno value below 0. */
static int spawn_and_wait(char **command, struct rusage *usage) {
  pid_t spawned;
  int status, error = posix_spawnp(&spawned, command[0], NULL, NULL, command, environ);
  if (error) return -error;
  child = spawned;
  if (stopping_signal) kill(spawned, stopping_signal);
  while (wait4(child, &status, 0, usage) < 0)
    if (errno != EINTR) fail("cannot wait for %s: %s", command[0], strerror(errno));
  child = 0;
  return WIFSIGNALED(status) ? EXIT_BY_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
}

static int run_once(struct series *series) {
  char **command = series->command;
  const char *trace_parts = series->trace ? make_trace_parts(series->trace) : NULL;
  const char *stem = reserve_stem(series->folder), *parts = joined(stem, PARTS, "");
  bool is_first_run = !series->latest_stem;
  series->latest_stem = stem;
  set_output("PROF_OUTPUT", parts);
  char whole_path[PATH_MAX];
  require_memory(realpath(parts, whole_path) && setenv(RUN_PARTS_VARIABLE, whole_path, 1) == 0);
  struct rusage usage = {0};
  int status = spawn_and_wait(command, &usage);
  const char *run_suffix = series->has_many_runs ? joined(".", basename(stem), "") : "";
  bool is_preloaded = preloading_is_on(series->preloading);
  struct gathered gathered = gather_profiles(
      parts, stem, run_suffix,
      (struct gathering){series->prints_merged, is_preloaded, system_usage_ns(&usage), 0});
  bool has_saved = gathered.has_saved;
  preloading_check_marks(series->preloading, parts, has_saved && is_first_run);
  rmdir(parts);
  if (trace_parts) {
    gather_traces(trace_parts, series->trace, run_suffix);
    rmdir(trace_parts);
  }
  if (status < 0) fail("cannot run %s: %s", command[0], strerror(-status));
  const char *obstacle = !has_saved && is_preloaded ? preloading_obstacle(command[0]) : NULL;
  if (obstacle)
    caution("%s was not %s, since %s", command[0],
            series->preloading->samples ? "sampled" : "profiled", obstacle);
  else if (!has_saved && is_preloaded)
    caution("%s saved no profile, as when a program is killed or clears its environment; "
            "PROF_FLUSH=1 saves one each second",
            command[0]);
  else if (!has_saved && !status && gathered.has_missing)
    fail("%s did not save %s.json", command[0], stem);
  else if (!has_saved && !status)
    fail("%s did not save %s.json; build it with -fplugin=libprofrewrite.so, and mark some code",
         command[0], stem);
  if (status) caution("%s ended with status %d", command[0], status);
  return status || !stopping_signal ? status : EXIT_BY_SIGNAL + stopping_signal;
}

int run_for_profile(char **command, const char *folder, const struct preloading *preloading,
                    const char **path) {
  require_memory(setenv("PROF_RANKS", "all", 0) == 0 && setenv("PROF_REPORT", "none", 0) == 0);
  gather_take_style(false);
  struct series series = {command, folder, .preloading = preloading,
                          .prints_merged = preloading_is_on(preloading) || is_launcher(command[0])};
  catch_stopping_signals();
  int status = run_once(&series);
  *path = joined(series.latest_stem, ".json", "");
  return status;
}

static int run(int argc, char **argv) {
  static const struct option options[] = {
      PRELOADING_OPTIONS, {"help", no_argument, NULL, 'h'}, {0}};
  uint64_t runs = 1;
  const char *folder = "profiles";
  struct preloading preloading = {0};
  for (int option; (option = next_option(&run_command, argc, argv, "+:hn:o:", options)) != -1;) {
    if (option == 'n') runs = option_count("-n");
    if (option == 'o') folder = optarg;
    preloading_take_option(&preloading, option);
  }
  if (optind == argc || !*folder)
    fail("run needs a command, and a folder if -o is given; see prof run --help");

  preloading_start(&preloading);
  name_clash_start(); /* a launcher may have started prof run itself for each rank */
  outputs_take_names();
  /* One report of all the processes takes the place of each one's own. */
  bool prints_merged =
      preloading_is_on(&preloading) || (is_launcher(argv[optind]) && !getenv("PROF_REPORT"));
  gather_take_style(prints_merged);
  require_memory(setenv("PROF_RANKS", "all", 0) == 0 &&
                 (!prints_merged || setenv("PROF_REPORT", "none", 1) == 0));
  struct series series = {argv + optind, folder, trace_to_gather(), runs > 1, prints_merged,
                          &preloading,   NULL};
  catch_stopping_signals();
  int status = 0;
  while (!status && runs--) status = run_once(&series);
  return status;
}

const struct command run_command = {
    "run", "run a program, and save its profile",
    "usage: prof run [OPTION...] -- COMMAND...\n\n"
    "  --sample[=RATE]\n"
    "           profile every function of any dynamically linked program, with no rebuild;\n"
    "           RATE is the most samples for a second of processor time (default: 1000)\n"
    "  --nvtx   record its NVTX ranges, with no rebuild\n"
    "  --kokkos record its Kokkos kernels, regions, fences, copies and allocations, likewise\n"
    "  --heap   give each range its calls of malloc and new, their bytes and their peak\n"
    "  -n N     run it N times\n"
    "  -o DIR   save run-001.json and so on there, beside any earlier runs (default: profiles)\n\n"
    "The ranks of an mpirun, and other processes of one run, are merged.\n"
    "PROF_OUTPUT=run.html, or a folder that ends in /, gets the merged result too.\n"
    "A run that fails ends the series, and its status is prof's.\n",
    run};
