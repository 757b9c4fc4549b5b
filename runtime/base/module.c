#include "base/module.h"

#include "base/loader.h"
#include "base/standard_error.h"

#define MODULE_NAME "libprofcupti.so"

const void *module_table(const char *table_name, const char *feature) {
  char reason[LOAD_ERROR_SIZE];
  const void *table = libraries_load_own(MODULE_NAME, table_name, reason);
  if (!table)
    warn("%s has no effect, since " MODULE_NAME " did not load (%s); build profrewrite where a "
         "CUDA toolkit is installed",
         feature, reason);
  return table;
}
