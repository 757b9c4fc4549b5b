// Stands for cudart: loading it loads the driver.
#include "device.h"

void launch_first_kernel(void) { launch(use_device(0).spin, 20, NULL); }
