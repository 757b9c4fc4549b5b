/* The numbers that the plugin's pass and rewritten code must agree on. */
#ifndef PROF_DETAIL_CONSTANTS_H
#define PROF_DETAIL_CONSTANTS_H

/* The stub runs after Clang's sanitizers have started, and before the program's constructors. gcc's
 * sanitizers start before any constructor. */
#define PROF_STUB_PRIORITY 2
#define PROF_PATTERNS_PRIORITY 3 /* see PROF_ABI_PATTERNS */

/* The driver and cudart share these results. After either, the stream is still being captured. */
enum { PROF_CUDA_ALREADY_CAPTURING = 401, PROF_CUDA_WRONG_THREAD = 908 };

/* It follows the name of the runtime, for the build that needs no static thread-local storage. */
#define PROF_DYNAMIC_TLS_SUFFIX ".dynamic-tls"

#endif
