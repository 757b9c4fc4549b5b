/* Loads CUPTI when it is first needed, so that the module itself loads without it. Thread-safe. */
#ifndef PROF_CUPTI_LIBRARY_H
#define PROF_CUPTI_LIBRARY_H

#ifdef __cplusplus
extern "C" {
#endif

/* Returns NULL once CUPTI is loaded, or else the cause and the remedy, for a warning. */
const char *cupti_load(void);

/* Returns NULL once the driver is loaded, or else the cause and the remedy. It is not initialised.
 */
const char *cupti_load_driver(void);

/* After the matching load. NULL if the library lacks the function. */
void *cupti_function(const char *name);
void *cupti_driver_function(const char *name);

/* As in CUPTI_FUNCTION(cuptiGetVersion)(&version). */
#define CUPTI_FUNCTION(name) ((__typeof__(name) *)cupti_function(#name))

#ifdef __cplusplus
}
#endif

#endif
