// C has no cleanups, so an exception passes through this function without ending its range.
__attribute__((annotate("prof"))) int call_from_c(void (*function)(void)) {
  function();
  return 1;
}
