// usage: waits LABEL. Records one range and one record of metrics, and ends when its input does.
#include <prof/metrics.h>
#include <prof/prof.h>

#include "testing.h"

int main(int argc, char **argv) {
  REQUIRE(argc == 2);
  prof_begin(argv[1]);
  prof_end(argv[1]);
  for (int i = 0; i < 2; i++) {
    const char *path = i ? "/dev/stderr" : "metrics/all.jsonl";
    prof_metrics *metrics =
        prof_metrics_new(prof_metrics_to_json_lines, prof_json_lines_path(path));
    prof_metrics_enter(metrics);
    prof_metrics_set(metrics, "label", prof_string(argv[1]), 0);
    REQUIRE(prof_metrics_exit(metrics, 0) == 0);
  }
  REQUIRE(prof_save("saved/now.json") == 0);
  puts("started");
  fflush(stdout);
  while (getchar() != EOF) {}
  return prof_save("saved/now.json");
}
