#include "base/callback.h"

#include "base/wait.h"

struct callback callback_read(struct shared_callback *shared) {
  for (struct wait wait = wait_at_most(NO_DEADLINE);; wait_nap(&wait)) {
    uint64_t version = atomic_load(&shared->version);
    struct callback callback = {atomic_load(&shared->function), atomic_load(&shared->context)};
    if (version % 2 == 0 && version == atomic_load(&shared->version)) return callback;
  }
}

void callback_write(struct shared_callback *shared, struct callback callback) {
  sigset_t signals;
  system_block_signals(&signals);
  for (struct wait wait = wait_at_most(NO_DEADLINE); atomic_fetch_or(&shared->version, 1) % 2;)
    wait_nap(&wait);
  atomic_store(&shared->function, callback.function);
  atomic_store(&shared->context, callback.context);
  atomic_fetch_add(&shared->version, 1);
  system_restore_signals(&signals);
}
