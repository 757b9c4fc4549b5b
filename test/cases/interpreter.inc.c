// Like an interpreter built without the plugin: it sets jumps and takes them, unseen.
#include <setjmp.h>

static jmp_buf *handler;

void raise_error(void) { longjmp(*handler, 1); }
jmp_buf *current_handler(void) { return handler; }

int protected_call(void (*function)(void)) {
  jmp_buf here, *outer = handler;
  handler = &here;
  int failed = setjmp(here);
  if (!failed) function();
  handler = outer;
  return failed;
}

int plain_call(void (*function)(void)) {
  function();
  return 1;
}
