static inline void in_header(void) {}
