// Threads that hold the locks of the loader, the unwinder and the allocator as much as they can.
#include <dlfcn.h>
#include <sys/wait.h>

#include <stdexcept>
#include <thread>
#include <vector>

#include "burn.h"

static void load() {
  void *library = dlopen("./libplugin.so", RTLD_NOW);
  REQUIRE(library && dlclose(library) == 0);
}

static void throwAndCatch() {
  try {
    throw std::runtime_error("thrown");
  } catch (const std::exception &) {
    return;
  }
}

static void allocate() { std::vector<std::vector<char>> rows(200, std::vector<char>(3000)); }

static void forkAndWait() {
  int status = 0;
  pid_t child = fork();
  if (child == 0) _exit(7);
  REQUIRE(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 7);
}

static void sleepBriefly() { REQUIRE(usleep(100) == 0); }

int main() {
  std::vector<std::thread> threads;
  for (auto *task : {load, throwAndCatch, allocate, forkAndWait, sleepBriefly})
    threads.emplace_back([task] {
      double until = thread_ms() + 60;
      for (int round = 0;
           thread_ms() < until && (round < 50 || (task != forkAndWait && task != sleepBriefly));
           round++)
        task();
    });
  for (auto &thread : threads) thread.join();
  puts("ended");
}
