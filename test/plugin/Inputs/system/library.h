static inline void in_system_header(void) {}
__attribute__((annotate("prof"))) static inline void marked_in_system_header(void) {}
