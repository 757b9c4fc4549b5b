/* The least that -finstrument-functions can cost. */

/* NOLINTBEGIN(bugprone-reserved-identifier): the compiler's names */
void __cyg_profile_func_enter(void *function, void *caller) { (void)function, (void)caller; }
void __cyg_profile_func_exit(void *function, void *caller) { (void)function, (void)caller; }
/* NOLINTEND(bugprone-reserved-identifier) */
