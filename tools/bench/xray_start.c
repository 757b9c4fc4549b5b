/* Starts XRay's flight recorder, whose own header is for C++ alone. */
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): XRay's names */
int __xray_log_select_mode(const char *mode);
int __xray_log_init_mode(const char *mode, const char *settings);
int __xray_patch(void);
/* NOLINTEND(bugprone-reserved-identifier) */

__attribute__((constructor)) static void start_xray(void) {
  enum { SELECTED = 0, INITIALISED = 2, PATCHED = 1 };
  if (__xray_log_select_mode("xray-fdr") != SELECTED ||
      __xray_log_init_mode("xray-fdr",
                           "buffer_size=1048576:buffer_max=16:func_duration_threshold_us=0") !=
          INITIALISED ||
      __xray_patch() != PATCHED)
    abort();
}
