#include "base/callback.h"

#include "base/system.h"

struct callback callback_read(struct shared_callback *shared) {
  for (unsigned attempt = 0;; attempt++) {
    uint64_t version = atomic_load(&shared->version);
    struct callback callback = {atomic_load(&shared->function), atomic_load(&shared->context)};
    if (version % 2 == 0 && version == atomic_load(&shared->version)) return callback;
    system_nap(attempt);
  }
}

void callback_write(struct shared_callback *shared, struct callback callback,
                    void (*on_change)(struct callback callback)) {
  sigset_t signals;
  system_block_signals(&signals);
  for (unsigned attempt = 0; atomic_fetch_or(&shared->version, 1) % 2; attempt++)
    system_nap(attempt);
  atomic_store(&shared->function, callback.function);
  atomic_store(&shared->context, callback.context);
  if (on_change) on_change(callback);
  atomic_fetch_add(&shared->version, 1);
  system_restore_signals(&signals);
}
