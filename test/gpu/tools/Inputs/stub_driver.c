/* Just enough of libcuda.so.1 for the real CUPTI to subscribe and start its thread. It has no
 * device. CUPTI reaches the driver through private tables of functions, each of which begins with
 * its size; here nearly all succeed and do nothing. */
#include <stdint.h>
#include <stdlib.h>

enum { TABLE_LENGTH = 600, NOT_INITIALISED = 3 };

static long succeed(void) { return 0; }

static void **new_table(size_t length) {
  void **table = calloc(TABLE_LENGTH, sizeof *table);
  table[0] = (void *)(length * sizeof *table);
  for (size_t i = 1; i < length; i++) table[i] = succeed;
  return table;
}

static void **inner_table(void) { return new_table(TABLE_LENGTH); }

/* CUPTI reads these results, and allows every domain of callbacks if there is no list. */
static long list_domains(size_t *count, const int **domains) {
  *count = 0;
  *domains = NULL;
  return 0;
}

int cuGetExportTable(const void **result, const uint8_t *id) {
  /* CUPTI 13.2 needs real answers from this table's later entries, unless it ends before them. */
  void **table = new_table(id[0] == 0x7c && id[1] == 0xb6 ? 67 : TABLE_LENGTH);
  if (id[0] == 0x41 && id[1] == 0xae) table[1] = inner_table;
  if (id[0] == 0x2c && id[1] == 0x8e) table[1] = list_domains;
  *result = table;
  return 0;
}

int cuDriverGetVersion(int *version) {
  *version = 13990;
  return 0;
}

/* Neither the profiler nor CUPTI may do this. */
int cuInit(void) { abort(); }

int cuCtxGetCurrent(void) { return NOT_INITIALISED; }
int cuCtxSynchronize(void) { return NOT_INITIALISED; }
int cuDeviceGet(void) { return NOT_INITIALISED; }
int cuDeviceGetAttribute(void) { return NOT_INITIALISED; }
int cuDeviceGetCount(void) { return NOT_INITIALISED; }
int cuDeviceGetPCIBusId(void) { return NOT_INITIALISED; }
