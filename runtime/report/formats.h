/* The files that a name in PROF_OUTPUT stands for, and what each holds. Pure functions. */
#ifndef PROF_REPORT_FORMATS_H
#define PROF_REPORT_FORMATS_H

#include "base/words.h"
#include "report/files.h"
#include "report/report.h"

/* A name that ends in a slash is a folder, which gets a file of each format before FORMAT_CSV. */
enum file_format {
  FORMAT_TEXT,
  FORMAT_JSON,
  FORMAT_HTML,
  FORMAT_CSV,
  FORMAT_FOLDER,
  FORMAT_UNKNOWN
};
enum { FORMATS_IN_FOLDER = FORMAT_CSV };
extern const char *const file_extensions[FORMAT_FOLDER];
enum file_format file_format_of(struct word name);

#define OUTPUT_ENDINGS ".txt, .json, .csv or .html, or in / for a folder"

#define NAME_IN_FOLDER "profile"

bool file_is_folder(struct word name);

/* With its dot. If there is none, it is the empty word at the name's end. */
struct word file_extension(struct word name);

/* One of the files that a name stands for. */
struct output_file {
  enum file_format format;
  enum csv_table table;
  const char *tag; /* goes before the name's extension; in a folder, it is the extension */
};

/* Gives the name's files, by their number from 0. False after the last. */
bool file_of(struct word name, int number, struct output_file *file);

bool file_has_contents(struct output_file file, const struct profile *profile);

/* The style is for text, which gets the table if it names no part. False if memory ran out. */
bool file_write(struct text *out, struct output_file file, const struct profile *profile,
                struct report_style style, struct scratch *scratch);

#endif
