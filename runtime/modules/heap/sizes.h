/* The size that was asked for, of each block that is in use. Only a block's owner touches its
 * entry, so this needs no lock, and is safe across fork. It keeps errno. */
#ifndef PROF_MODULES_HEAP_SIZES_H
#define PROF_MODULES_HEAP_SIZES_H

#include "base/compiler.h"

/* False if memory ran out. */
bool sizes_add(const void *block, size_t size);

bool sizes_hold(const void *block);

/* False if the block is not known. */
bool sizes_remove(const void *block, size_t *size);

#endif
