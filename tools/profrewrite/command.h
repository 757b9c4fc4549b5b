/* The command that the user gave: where it names the compiler, and how flags are added to it. */
#ifndef PROFREWRITE_COMMAND_H
#define PROFREWRITE_COMMAND_H

#include "words.h"

const char *last_part(const char *path);

/* A program that runs the rest of its words, such as ccache or env, may come first. */
size_t compiler_index(const struct words *command);

/* The driver's own words: in "-Xlinker -E", the second is not one. Response files are read. */
struct words driver_flags(const struct words *command);

/* The words that run the compiler for a question, which is kept from any cache. */
struct words compiler_alone(const struct words *command);

/* With the flags just after the compiler's name, so that the user's take precedence. */
struct words with_first(const struct words *command, const struct words *flags);

/* Adds a flag that nvcc is to hand on to one of its tools, which `prefix` names. */
void add_through_nvcc(struct words *flags, const char *prefix, const char *flag);

#endif
