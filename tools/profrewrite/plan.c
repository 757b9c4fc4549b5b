#include "plan.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "children.h"
#include "command.h"
#include "gcc_defaults.h"

static bool is_native(const char *target) {
  struct utsname system;
  return uname(&system) == 0 && matches(target, text_of("%s-*linux*", system.machine));
}

static bool has_flag(const struct words *command, const char *pattern) {
  struct words flags = driver_flags(command);
  return words_match(&flags, pattern);
}

static bool takes_libraries(const struct words *link) {
  return !has_flag(link, "-@(r|nostdlib|-no-standard-libraries|nodefaultlibs|m32|mx32)");
}

static struct outcome ask(const struct words *command, const char *flag) {
  struct words query = compiler_alone(command);
  words_add(&query, flag);
  words_add_all(&query, command->items + compiler_index(command) + 1);
  return run_query(&query);
}

/* A driver prints each step as a line for a shell, which may end in a pipe or a redirection. */
static struct words step_of(const char *line) {
  struct words step = words_split(line, QUOTING_OF_SHELL);
  for (size_t i = 0; i < step.count; i++)
    if (matches(step.items[i], "[|>]")) step.items[step.count = i] = NULL;
  return step;
}

/* gcc's -wrapper puts a program of the user's before each tool. */
static struct words from_tool(struct words step) {
  for (size_t i = 0; i < step.count; i++)
    if (matches(step.items[i], "*/@(cc1?(plus)|collect2)"))
      return (struct words){step.items + i, step.count - i};
  return step;
}

static const char *value_in(const struct words *step, const char *flag) {
  const char *value = NULL;
  for (size_t i = 0; i + 1 < step->count; i++)
    if (strcmp(step->items[i], flag) == 0) value = step->items[i + 1];
  return value;
}

static const char *last_match(const struct words *step, const char *pattern,
                              const char *otherwise) {
  for (size_t i = step->count; i-- > 0;)
    if (matches(step->items[i], pattern)) return step->items[i];
  return otherwise;
}

static void add_link(struct plan *plan, const struct words *step) {
  const char *output = value_in(step, "-o");
  plan->linked = output ? output : "a.out";
  plan->is_static = words_match(step, "?(-)-static?(-pie)");
}

static void add_cuda_flags(struct words *flags, const char *toolkit) {
  WORDS_ADD(flags, "-x", "cuda", "--cuda-host-only", "-nocudalib",
            text_of("--cuda-path=%s", toolkit));
}

/* `step` is a run of cc1 or cc1plus. `toolkit` is NULL unless the source is CUDA. */
static void add_source(struct plan *plan, const struct words *command, const struct words *step,
                       const char *toolkit, bool is_made_earlier) {
  struct sorted_flags own = flags_sort(step->items + 1);
  if (!own.source || words_contain(step, "-lang-asm")) return;
  struct source source = {own, NULL, words_contain(step, "-fpreprocessed")};
  /* With -save-temps, an earlier step makes the file. */
  if (source.is_preprocessed && is_made_earlier) return;
  words_add(&plan->inputs, own.source);
  plan->is_for_debugger = matches(last_match(step, "-g@(?(gdb)?([0-3])|dwarf*)", "-g0"), "!(*0)") &&
                          matches(last_match(step, "-O*", "-O0"), "-O[0g]");

  bool is_cxx = matches(step->items[0], "*plus");
  struct gcc_defaults defaults = gcc_defaults_of(command, is_cxx);
  source.gcc_headers = defaults.own_headers;
  struct words *flags = &source.flags.for_clang;
  *flags = defaults.before;
  for (size_t i = 0; i < own.for_clang.count; i++) {
    /* Clang defines __CUDACC__ itself. The toolkit's headers take the others to mean that nvcc's
     * built-in functions and pragmas are there. */
    if (toolkit && i + 1 < own.for_clang.count && strcmp(own.for_clang.items[i], "-D") == 0 &&
        matches(own.for_clang.items[i + 1], "__@(CUDACC_@(_|DEVICE_ATOMIC*)|NVCC_[A-Z]*)"))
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

static void add_step_of_clang(struct plan *plan, const struct words *step, bool makes_code) {
  plan->preprocesses = true;
  if (!makes_code) return;
  plan->uses_clang = true;
  words_add(&plan->inputs, step->items[step->count - 1]);
}

/* For gcc and Clang. Returns whether the compiler is one of them, and accepts the command. */
static bool ask_driver(struct plan *plan, const struct words *command, const char *toolkit) {
  struct outcome answer = ask(command, "-###");
  if (answer.status != 0 || !matches(answer.errors, "*@(\ngcc|clang) version *")) return false;

  bool is_for_this_machine = false;
  bool makes_code = toolkit || !has_flag(command, "-@(E|M|MM|-preprocess|-?(user-)dependencies)");
  bool has_wrapper = has_flag(command, "-wrapper");
  struct words made = {0};
  for (char *line; (line = strsep(&answer.errors, "\n"));) {
    if (matches(line, "Target: *")) is_for_this_machine = is_native(line + strlen("Target: "));
    struct words step = has_wrapper ? from_tool(step_of(line)) : step_of(line);
    if (line[0] != ' ' || step.count < 2) continue;
    const char *input = flags_sort(step.items + 1).source, *output = value_in(&step, "-o");
    bool is_made_earlier = input && words_contain(&made, input);
    if (strcmp(step.items[1], "-cc1") == 0) {
      if (!is_made_earlier) add_step_of_clang(plan, &step, makes_code);
    } else if (matches(last_part(step.items[0]), "cc1?(plus)")) {
      plan->preprocesses = true;
      if (makes_code) add_source(plan, command, &step, toolkit, is_made_earlier);
    } else if (matches(last_part(step.items[0]), "@(collect2|?(*-)ld?(.*))") ||
               words_contain(&step, "--eh-frame-hdr")) {
      if (is_for_this_machine && takes_libraries(command)) add_link(plan, &step);
    }
    if (output) words_add(&made, output);
  }
  return true;
}

/* nvcc runs the host's compiler to preprocess CUDA, once for the host and once for each device, to
 * compile other sources and its own files, and to link. */
static void follow_nvcc_step(struct plan *plan, const struct words *step, const char *toolkit) {
  if (words_contain(step, "-Wl,--start-group"))
    add_link(plan, step);
  else if (words_match(step, "-D@(__NVCC__|__CUDA_ARCH_LIST__=*)") &&
           !words_match(step, "-D@(__CUDA_ARCH__|FATBINFILE)=*"))
    plan->is_known &= ask_driver(plan, step, words_contain(step, "-D__CUDACC__") ? toolkit : NULL);
}

static bool ask_nvcc(struct plan *plan, const struct words *command) {
  struct outcome answer = ask(command, "--dryrun");
  if (answer.status != 0 || !strstr(answer.errors, "#$ ")) return false;
  plan->is_known = plan->is_nvcc = true;
  plan->preprocesses = has_flag(command, "-@(E|M|MM|-preprocess|-generate-*dependencies)");
  if (plan->preprocesses) return true;

  const char *toolkit = "";
  for (char *line; (line = strsep(&answer.errors, "\n"));) {
    if (matches(line, "#$ TOP=*")) toolkit = line + strlen("#$ TOP=");
    if (!matches(line, "#$ *")) continue;
    struct words step = step_of(line + strlen("#$ "));
    follow_nvcc_step(plan, &step, toolkit);
  }
  return true;
}

struct plan plan_of(const struct words *command) {
  struct plan plan = {0};
  plan.is_known = has_flag(
      command, "-@(-version|-help*|-target-help|?(-)print-*|dump*@(version|machine|specs)|-showme*|"
               "show?(me*)|###|-dryrun|dryrun)");
  if (plan.is_known) return plan;

  /* A wrapper of nvcc may hand -### on to the host's compiler, and run the other steps. */
  bool seems_nvcc = matches(last_part(command->items[compiler_index(command)]), "nvcc*");
  if (seems_nvcc && ask_nvcc(&plan, command)) return plan;
  /* Given a response file, gcc hands cc1 another, and has removed it by the time it answers. But a
   * link may be too long to run without one. */
  struct words expanded = words_expand(command->items);
  plan.is_known = ask_driver(&plan, &expanded, NULL) ||
                  (words_match(command, "@*") && ask_driver(&plan, command, NULL));
  if (!plan.is_known && !seems_nvcc) ask_nvcc(&plan, command);
  return plan;
}
