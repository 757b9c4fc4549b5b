#include "sources.h"

#include "installation.h"
#include "prof/abi.h"
#include "rewrite/rewrite.h"

static int rewrite_in_child(const void *request) { return (int)rewrite_source(request); }

static struct outcome attempt(struct rewrite_request request, const struct words *flags,
                              const struct words *more_flags) {
  struct words all = {0};
  words_add_all(&all, words_array(flags));
  words_add_all(&all, words_array(more_flags));
  WORDS_ADD(&all, "-idirafter", installed("include"));
  request.flags = all.items;
  return run_function(rewrite_in_child, &request);
}

struct outcome source_rewrite(const struct source *source, const struct words *options,
                              const char *overlay_folder) {
  const struct sorted_flags *flags = &source->flags;
  struct rewrite_request request = {.options = words_array(options),
                                    .source = flags->source,
                                    .gcc_headers = source->gcc_headers,
                                    .runtime = installed("lib/" PROF_ABI_SONAME),
                                    .overlay_folder = overlay_folder};
  struct outcome outcome = attempt(request, &flags->for_clang, &flags->for_processor);
  if (outcome.status == REWRITE_NOT_READ && flags->for_processor.count)
    outcome = attempt(request, &flags->for_clang, &(struct words){0});
  return outcome;
}
