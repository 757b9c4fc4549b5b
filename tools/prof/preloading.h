/* Makes the programs that prof run starts load the runtime and sample themselves. */
#ifndef PROF_TOOL_PRELOADING_H
#define PROF_TOOL_PRELOADING_H

/* Sets the environment, or fails. `rate` may be NULL. */
void preloading_start(const char *rate);

/* Why the loader will not preload into that command, as "it is ..."; or NULL. */
const char *preloading_obstacle(const char *command);

#endif
