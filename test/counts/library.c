// A library counts when static TLS has run out, and takes no more memory each time it is loaded.
// RUN: %in-folder
// RUN: %clang %s -o app -Wl,--no-as-needed %link -ldl
// RUN: for size in 4096 2048 1024 512 256 128 64 32 16 8 4 2 1; do \
// RUN:   %clang -DFILLER=$size -fPIC -shared %s -o filler-$size.so || exit; done
// RUN: cp filler-1.so one-more.so
// RUN: %clang %plugin %arg-count='*' -DLIBRARY -O2 -fPIC -shared %s -o library.so
// RUN: ./app && %calls run.json | %exactly
// RUN: %gcc --count='*' gcc -DLIBRARY -O2 -fPIC -shared %s -o library.so
// RUN: ./app && %calls run.json | %exactly
// CHECK: inner: 6000
// CHECK: outer: 3000
#if defined(FILLER)
static _Thread_local char filler[FILLER] __attribute__((tls_model("initial-exec"), aligned(1)));
char *use_filler(void) { return filler; }
#elif defined(LIBRARY)
static void inner(void) {}
void outer(void) {
  inner();
  inner();
}
#else
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "testing.h"

static void exhaust_static_tls(void) {
  for (int size = 4096; size; size /= 2) {
    char name[32];
    snprintf(name, sizeof name, "./filler-%d.so", size);
    dlopen(name, RTLD_NOW);
  }
  REQUIRE(!dlopen("./one-more.so", RTLD_NOW) && strstr(dlerror(), "static TLS"));
}

static void load_and_call(int times) {
  while (times--) {
    void *library = dlopen("./library.so", RTLD_NOW);
    REQUIRE(library);
    ((void (*)(void))dlsym(library, "outer"))();
    dlclose(library);
    REQUIRE(!dlopen("./library.so", RTLD_NOW | RTLD_NOLOAD));
  }
}

static long page_count(void) {
  char text[32];
  FILE *file = fopen("/proc/self/statm", "r");
  REQUIRE(file && fgets(text, sizeof text, file));
  fclose(file);
  return strtol(text, NULL, 10);
}

int main(void) {
  exhaust_static_tls();
  load_and_call(10);
  long pages = page_count();
  load_and_call(2990);
  REQUIRE(page_count() - pages < 100);
}
#endif
