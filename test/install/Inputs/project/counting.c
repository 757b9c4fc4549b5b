static int left_out(void) { return 0; }

int count_in_c(void) { return left_out(); }
