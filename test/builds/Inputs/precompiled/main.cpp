#include "common.h"

int main() {
  with_marker();
  twice(1);
  return other();
}
