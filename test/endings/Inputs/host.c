/* Loads each library that its arguments name, and calls the function `work` of those that have one.
 */
#include <dlfcn.h>
#include <stddef.h>

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    void *library = dlopen(argv[i], RTLD_NOW);
    void (*work)(void) = NULL;
    if (library) *(void **)&work = dlsym(library, "work");
    if (work) work();
  }
}
