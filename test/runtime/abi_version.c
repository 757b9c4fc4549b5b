// Code from a later release gets one message, and runs on unprofiled.
// RUN: %clang %s -o %t %link && %t 2>&1 | FileCheck %s --implicit-check-not=prof:
// CHECK: prof: code built for ABI version 99 runs unprofiled, since this runtime has version 1
#include <prof/abi.h>

int main(void) {
  struct prof_abi_link link = {0};
  prof_abi_attach(&link, 99, 0);
  prof_abi_attach(&link, 99, 0);
  return link.gate != 0;
}
