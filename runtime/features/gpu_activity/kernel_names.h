/* Short names for kernels, whose demangled ones can run to thousands of characters. Thread-safe. */
#ifndef PROF_GPU_ACTIVITY_KERNEL_NAMES_H
#define PROF_GPU_ACTIVITY_KERNEL_NAMES_H

/* Leaves out the return type and the parameters and then, while the name is too long, the
 * namespaces and the innermost template arguments. The result lasts for good, or is `name`. */
const char *kernel_short_name(const char *name);

#endif
