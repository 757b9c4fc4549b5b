/* Tells the runtime of the blocks that the program gets and gives back. These keep errno. */
#ifndef PROF_MODULES_HEAP_BLOCKS_H
#define PROF_MODULES_HEAP_BLOCKS_H

#include "base/compiler.h"

/* Returns the block, which may be NULL. */
void *block_allocated(void *block, size_t size);

/* Call this first, since another thread may get the address as soon as it is free. A block that is
 * not known is ignored. */
void block_freeing(void *block);

#endif
