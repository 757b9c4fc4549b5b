/* A kind of device that ranges wait for. To add one, define this and list it in devices.c. */
#ifndef PROF_FEATURES_DEVICES_BACKEND_H
#define PROF_FEATURES_DEVICES_BACKEND_H

#include "record/recorder.h"

/* Where several devices give different results, the one that is later in this list wins. */
enum wait_result {
  NOTHING_TO_WAIT_FOR,
  HAS_WAITED,
  MAY_BE_CAPTURING, /* a framework is loaded whose captures the back end cannot see */
  IS_CAPTURING,
  IS_IN_HOST_FUNCTION,
  WAIT_RESULT_COUNT
};

struct device_backend {
  /* When this turns true, the back end must call recorders_interrupt. */
  bool (*is_in_use)(void);
  /* Waits for the work queued so far, or says why it may not. The test for a capture is part of
   * this, since one could begin between a separate test and the wait. */
  enum wait_result (*wait)(struct recorder *thread);
};

#endif
