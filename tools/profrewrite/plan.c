#include "plan.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "children.h"
#include "gcc_defaults.h"

static const char *last_part(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

/* Follows PATH and links, as from cc to clang. */
static const char *real_program(const char *name) {
  const char *path = getenv("PATH");
  char *folders = text_of("%s", path && !strchr(name, '/') ? path : "");
  for (char *folder; (folder = strsep(&folders, ":"));) {
    char *candidate = text_of("%s%s%s", folder, *folder ? "/" : "", name);
    char *real = access(candidate, X_OK) == 0 ? realpath(candidate, NULL) : NULL;
    free(candidate);
    if (real) return real;
  }
  return name;
}

size_t compiler_index(const struct words *command) {
  return command->count > 1 && matches(last_part(command->items[0]), "@(ccache|sccache|distcc)");
}

enum compiler compiler_of(const struct words *command) {
  const char *name = command->items[compiler_index(command)];
  if (matches(last_part(name), "nvcc*")) return COMPILER_NVCC;
  return matches(last_part(name), "*clang*") || matches(last_part(real_program(name)), "clang*")
             ? COMPILER_CLANG
             : COMPILER_GCC;
}

static bool is_native(const char *target) {
  struct utsname system;
  return uname(&system) == 0 && matches(target, text_of("%s-*linux*", system.machine));
}

static bool takes_libraries(const struct words *link) {
  return !words_match(link, "-@(r|nostdlib|-no-standard-libraries|nodefaultlibs|m32|mx32)");
}

static struct outcome ask(const struct words *command, const char *flag) {
  struct words query = {0};
  WORDS_ADD(&query, command->items[0], flag);
  words_add_all(&query, command->items + 1);
  return run_query(&query);
}

static void add_cuda_flags(struct words *flags, const char *toolkit) {
  WORDS_ADD(flags, "-x", "cuda", "--cuda-host-only", "-nocudalib",
            text_of("--cuda-path=%s", toolkit));
}

/* `step` is a run of cc1 or cc1plus. `toolkit` is NULL unless the source is CUDA. */
static void add_source(struct plan *plan, const struct words *command, const struct words *step,
                       const char *toolkit) {
  struct sorted_flags own = flags_sort(step->items + 1);
  if (!own.source || words_contain(step, "-lang-asm")) return;
  struct source source = {own, NULL, words_contain(step, "-fpreprocessed")};
  /* With -save-temps, an earlier step makes the file. */
  if (source.is_preprocessed && plan->source_count) return;

  bool is_cxx = matches(step->items[0], "*plus");
  struct gcc_defaults defaults = gcc_defaults_of(command, is_cxx);
  source.gcc_headers = defaults.own_headers;
  struct words *flags = &source.flags.for_clang;
  *flags = defaults.before;
  for (size_t i = 0; i < own.for_clang.count; i++) {
    /* Clang defines the one and includes the other itself, and the toolkit's headers take
     * __NVCC__ to mean that nvcc's built-in functions are there. */
    if (toolkit && i + 1 < own.for_clang.count && strcmp(own.for_clang.items[i], "-D") == 0 &&
        matches(own.for_clang.items[i + 1], "__@(CUDACC_@(_|DEVICE_ATOMIC*)|NVCC_*)"))
      i++;
    else
      words_add(flags, own.for_clang.items[i]);
  }
  words_add_all(flags, words_array(&defaults.after));
  if (toolkit) add_cuda_flags(flags, toolkit);

  struct source *sources = realloc(plan->sources, (plan->source_count + 1) * sizeof source);
  if (!sources) fail("out of memory");
  sources[plan->source_count++] = source;
  plan->sources = sources;
}

static void ask_gcc(struct plan *plan, const struct words *command, const char *toolkit) {
  struct outcome answer = ask(command, "-###");
  bool only_informs = words_match(
      command, "-@(-version|-help*|-target-help|?(-)print-*|dump*@(version|machine|specs))");
  plan->is_known = only_informs || (answer.status == 0 && strstr(answer.errors, "\ngcc version "));
  if (only_informs || !plan->is_known) return;

  bool is_for_this_machine = false;
  bool only_preprocesses =
      !toolkit && words_match(command, "-@(E|M|MM|-preprocess|-?(user-)dependencies)");
  for (char *line; (line = strsep(&answer.errors, "\n"));) {
    if (matches(line, "Target: *")) is_for_this_machine = is_native(line + strlen("Target: "));
    struct words step = words_split(line, QUOTING_OF_SHELL);
    if (line[0] != ' ' || !step.count) continue;
    if (matches(last_part(step.items[0]), "cc1?(plus)") && !only_preprocesses)
      add_source(plan, command, &step, toolkit);
    else if (matches(last_part(step.items[0]), "@(collect2|ld)"))
      plan->links = is_for_this_machine && takes_libraries(command);
  }
}

/* nvcc runs the host's compiler to preprocess CUDA, once for the host and once for each device, to
 * compile other sources and its own files, and to link. */
static void follow_nvcc_step(struct plan *plan, const struct words *step, const char *toolkit) {
  if (!words_match(step, "-D__CUDA_ARCH_LIST__=*") && !words_contain(step, "-D__NVCC__") &&
      !words_contain(step, "-Wl,--start-group"))
    return;
  if (words_match(step, "-D@(__CUDA_ARCH__|FATBINFILE)=*")) return;
  size_t known_sources = plan->source_count;
  if (words_contain(step, "-Wl,--start-group"))
    plan->links = true;
  else if (compiler_of(step) == COMPILER_CLANG)
    plan->uses_clang = true;
  else
    ask_gcc(plan, step, words_contain(step, "-D__CUDACC__") ? toolkit : NULL);
  if (plan->source_count == known_sources && !plan->links && !plan->uses_clang)
    plan->is_known = false;
}

static void ask_nvcc(struct plan *plan, const struct words *command) {
  struct outcome answer = ask(command, "--dryrun");
  if (answer.status != 0) return;
  plan->is_known = true;
  if (words_match(command, "-@(E|M|MM|-preprocess|-generate-*dependencies)")) return;

  const char *toolkit = "";
  for (char *line; (line = strsep(&answer.errors, "\n"));) {
    if (matches(line, "#$ TOP=*")) toolkit = line + strlen("#$ TOP=");
    if (!matches(line, "#$ *")) continue;
    struct words step = words_split(line + strlen("#$ "), QUOTING_OF_SHELL);
    follow_nvcc_step(plan, &step, toolkit);
  }
}

static void ask_clang(struct plan *plan, const struct words *command) {
  struct outcome answer = ask(command, "-###");
  plan->is_known = plan->uses_clang = true;
  bool is_for_this_machine = false;
  for (char *line; (line = strsep(&answer.errors, "\n"));) {
    if (matches(line, "Target: *")) is_for_this_machine = is_native(line + strlen("Target: "));
    if (matches(line, " *\"--eh-frame-hdr\"*")) /* only a linker is given this */
      plan->links = is_for_this_machine && takes_libraries(command);
  }
}

struct plan plan_of(const struct words *launched) {
  struct plan plan = {0};
  size_t start = compiler_index(launched);
  struct words command = {launched->items + start, launched->count - start};
  enum compiler compiler = compiler_of(&command);
  if (compiler == COMPILER_NVCC) {
    ask_nvcc(&plan, &command);
  } else if (compiler == COMPILER_CLANG) {
    ask_clang(&plan, &command);
  } else {
    /* Given a response file, gcc hands cc1 another, and has removed it by the time it answers. */
    struct words expanded = words_expand(command.items);
    ask_gcc(&plan, &expanded, NULL);
    /* A link may be too long to run without one. */
    if (!plan.is_known) ask_gcc(&plan, &command, NULL);
  }
  return plan;
}
