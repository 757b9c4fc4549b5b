#include "result.h"

#include <string.h>

#include "base/words.h"
#include "report/files.h"
#include "report/report.h"

void result_check_name(const struct command *command, const char *output) {
  static const char *const others[] = {".csv", ".txt", ".html"};
  const char *extension = output ? strrchr(output, '.') : NULL;
  if (extension && word_find(word_trimmed(extension), others, LENGTH_OF(others)) >= 0)
    fail("%s writes JSON, not %s; prof export and prof report make the others from that",
         command->name, extension);
}

void result_write(const struct profile *profile, const char *output) {
  if (profile_is_empty(profile))
    caution("nothing was recorded%s", profile->interval.is_set ? " in the interval" : "");
  if (output) {
    json_write(output_open(output), profile);
    output_close();
    if (strcmp(output, "-") == 0 || whole_file_is_stream(output)) return;
  }
  struct report_style style = {.parts = 1u << REPORT_TABLE,
                               .limit = REPORT_NO_LIMIT_GIVEN,
                               .has_colour = output_has_colour()};
  require_memory(report_write(output_open(NULL), profile, &style, &heap));
  output_close();
}
