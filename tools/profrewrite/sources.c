#include "sources.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "installation.h"
#include "overlay/overlay.h"
#include "prof/abi.h"
#include "rewrite/rewrite.h"

static const char *path_of(const char *name) {
  return strcmp(name, "-") == 0 ? "/dev/stdin" : name;
}

static int rewrite_in_child(const void *request) { return (int)rewrite_source(request); }

static struct outcome attempt(struct rewrite_request request, const struct words *flags,
                              const struct words *more_flags) {
  struct words all = {0};
  words_add_all(&all, words_array(flags));
  words_add_all(&all, words_array(more_flags));
  WORDS_ADD(&all, "-idirafter", installed(SEARCH_FOLDER));
  if (strcmp(request.source, path_of("-")) == 0) WORDS_ADD(&all, "-iquote", ".");
  request.flags = all.items;
  return run_function(rewrite_in_child, &request);
}

struct outcome source_rewrite(const struct source *source, const struct words *options,
                              const char *overlay_folder) {
  const struct sorted_flags *flags = &source->flags;
  struct rewrite_request request = {.options = words_array(options),
                                    .source = path_of(flags->source),
                                    .gcc_headers = source->gcc_headers,
                                    .runtime = installed("lib/" PROF_ABI_SONAME),
                                    .overlay_folder = overlay_folder};
  struct outcome outcome = attempt(request, &flags->for_clang, &flags->for_processor);
  if (outcome.status == REWRITE_NOT_READ && flags->for_processor.count)
    outcome = attempt(request, &flags->for_clang, &(struct words){0});
  return outcome;
}

static char *note_in(const char *overlay, const struct source *source, const char *name) {
  struct stat status;
  if (stat(path_of(source->flags.source), &status) != 0) return NULL;
  return text_of_file(text_of("%s/" OVERLAY_IDENTITY "/%s", overlay, (uintmax_t)status.st_dev,
                              (uintmax_t)status.st_ino, name));
}

char *source_note(const struct source *source, const char *name) {
  return note_in(temporary_folder(), source, name);
}

bool source_has_changes(const struct source *source) { return source_note(source, OVERLAY_MOVED); }

char *source_warning(const struct source *source, const char *reason) {
  return text_of("%s: warning: profrewrite: nothing in this file is profiled: %s\n",
                 source->flags.source, reason);
}

/* Why the compiler cannot be given another text for it, or NULL. */
static const char *obstacle_in(const struct source *source) {
  if (source->is_preprocessed) return "it has been preprocessed; give the launcher the source";
  if (strcmp(source->flags.source, "-") == 0 || !is_regular(source->flags.source))
    return "only a regular file can be rewritten";
  return NULL;
}

const char *source_prepare(const struct source *source, const struct words *options) {
  const char *path = path_of(source->flags.source), *obstacle = obstacle_in(source);
  if (strcmp(path, "/dev/null") == 0 || access(path, R_OK) != 0) return "";
  if (!is_regular(path)) return source_warning(source, obstacle);

  /* Even then it is read, since only a file with marks deserves the warning. */
  const char *folder = obstacle ? text_of("%s/unused", temporary_folder()) : temporary_folder();
  mkdir(folder, S_IRWXU);
  struct outcome outcome = source_rewrite(source, options, folder);
  if (outcome.status == REWRITE_MISTAKE) {
    fputs(outcome.errors, stderr);
    exit(1);
  }
  if (outcome.status != REWRITE_DONE) {
    const char *reason = outcome.status == REWRITE_NOT_READ
                             ? "Clang, which finds the ranges, cannot read it"
                             : "Clang, which finds the ranges, crashed";
    return text_of("%s%s", source_warning(source, reason), outcome.errors);
  }
  if (!obstacle) return outcome.errors;
  /* gcc's preprocessor leaves nothing of PROF_FUNCTION, but the rest of its header shows. */
  bool is_asked =
      note_in(folder, source, OVERLAY_ASKED) || rewrite_holds_text(path, "prof_marker_label");
  return is_asked ? source_warning(source, obstacle) : "";
}

const char *source_warnings_of_use(const struct source *source) {
  if (source_note(source, OVERLAY_ASKED) && !source_note(source, OVERLAY_USED))
    return source_warning(source, "the compiler did not read the rewritten text; it must be a "
                                  "dynamically linked gcc that runs on this machine");
  const char *warnings = "";
  for (unsigned i = 0;; i++) {
    char *name = text_of(OVERLAY_UNSEEN "%u", i), *text = source_note(source, name);
    if (!text) return warnings;
    if (source_note(source, text_of("%s" OVERLAY_COMPILED, name)))
      warnings = text_of("%s%s", warnings, text);
  }
}

bool sources_can_repeat(const struct plan *plan) {
  for (size_t i = 0; i < plan->inputs.count; i++) {
    struct stat status;
    if (stat(path_of(plan->inputs.items[i]), &status) == 0 && S_ISFIFO(status.st_mode))
      return false;
  }
  return true;
}
