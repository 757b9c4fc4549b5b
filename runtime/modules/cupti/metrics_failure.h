/* Turns what goes wrong with hardware metrics into a cause and a remedy. It keeps no state. */
#ifndef PROF_CUPTI_METRICS_FAILURE_H
#define PROF_CUPTI_METRICS_FAILURE_H

#include <cupti_result.h>

#include "features/hardware_metrics/module.h"
#include "library.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Both fill `failure`, and return false. */
__attribute__((format(printf, 3, 4))) bool metrics_fail(struct hw_failure *failure, int error,
                                                        const char *format, ...);
bool metrics_fail_for_memory(struct hw_failure *failure);

/* True for CUPTI_SUCCESS. Otherwise it fills `failure`. */
bool metrics_check(const char *function, CUptiResult result, struct hw_failure *failure);

/* An older CUPTI of the same major version may lack the function. */
#define METRICS_TRY(function, parameters)                                                          \
  (CUPTI_FUNCTION(function) ? CUPTI_FUNCTION(function)(parameters)                                 \
                            : CUPTI_ERROR_API_NOT_IMPLEMENTED)
#define METRICS_CALL(function, parameters, failure)                                                \
  metrics_check(#function, METRICS_TRY(function, parameters), failure)

#ifdef __cplusplus
}
#endif

#endif
