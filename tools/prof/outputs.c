#include "outputs.h"

#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "report/formats.h"

static struct word names;

static char *text_of(struct word word) {
  return memcpy(allocate(word.size + 1, 1), word.start, word.size);
}

void outputs_take_names(void) {
  const char *value = getenv("PROF_OUTPUT") ? copy_text(getenv("PROF_OUTPUT")) : "";
  for (struct word rest = word_trimmed(value), name; word_next_item(&rest, &name);)
    if (file_format_of(name) == FORMAT_UNKNOWN)
      fail("PROF_OUTPUT takes names that end in " OUTPUT_ENDINGS ", not \"%s\"", text_of(name));
  if (strchr(value, '%'))
    caution("PROF_OUTPUT has no effect, since prof run writes one result for all the processes; "
            "give it names with no %% in them");
  else
    names = word_trimmed(value);
}

static char *path_of(struct word name, const char *suffix, struct output_file file) {
  struct word extension = file_extension(name);
  char *stem = text_of((struct word){name.start, name.size - extension.size});
  return joined(joined(stem, file_is_folder(name) ? NAME_IN_FOLDER : "", suffix), file.tag,
                text_of(extension));
}

void outputs_write(const char *saved, const char *suffix, struct report_style style) {
  if (!names.size) return;
  struct scratch scratch = {0};
  struct profile profile;
  load(saved, &profile, &scratch);
  struct output_file file;
  for (struct word rest = names, name; word_next_item(&rest, &name);) {
    for (int number = 0; file_of(name, number, &file); number++) {
      if (!file_has_contents(file, &profile)) continue;
      const char *path = path_of(name, suffix, file);
      require_memory(file_write(output_open(path), file, &profile, style, &scratch));
      fprintf(stderr, "Saved %s\n", output_close());
    }
  }
  scratch_free(&scratch);
}
