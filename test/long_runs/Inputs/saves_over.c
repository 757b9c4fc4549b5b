// Saves a profile under the name of a file that it has just written.
#include <prof/prof.h>
#include <stdio.h>
#include <unistd.h>

int main(int count, char **words) {
  usleep(20000); // a file's time lags by up to a tick
  FILE *file = fopen(words[count - 1], "w");
  if (!file || fputs("{}", file) < 0 || fclose(file) != 0) return 1;
  prof_save(words[count - 1]);
}
