/* Takes the place of base/clock.c. A tick is a nanosecond, and passes only when a test says so.
 */
#ifndef FAKE_CLOCK_H
#define FAKE_CLOCK_H

#include <stdint.h>

extern uint64_t fake_now;

#endif
