/* A program with no C++ library of its own, which loads one privately, as Python does. */
#include <dlfcn.h>

int main(void) {
  ((void (*)(void))dlsym(dlopen("./liballocates.so", RTLD_NOW | RTLD_LOCAL), "allocate_all"))();
}
