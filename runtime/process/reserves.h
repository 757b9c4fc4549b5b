/* The last report must be made even when the program has used up its stack or its descriptors. */
#ifndef PROF_PROCESS_RESERVES_H
#define PROF_PROCESS_RESERVES_H

/* Calls the function on a stack of the runtime's own, with descriptors to spare. There is one such
 * stack, so only the owner of the ending may call this. It may leave signals blocked, so call it in
 * a critical section. Safe in signal handlers. */
void reserves_call(void (*function)(void));

#endif
