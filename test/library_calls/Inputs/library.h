#ifndef LIBRARY_H
#define LIBRARY_H

#ifdef __cplusplus
extern "C" {
#endif

struct pair {
  int first, second;
};

int lib_add(int a, int b);
int lib_pure(int a) __attribute__((const));
void lib_each(void (*callback)(void));
struct pair lib_pair(const int *unused, int value);
int lib_last(int count, ...);
int lib_marked(int depth);

#define lib_alias lib_add

#ifdef __cplusplus
}
#endif

#endif
