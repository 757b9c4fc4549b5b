// A request loop that leaves a line of facts for each request in requests.jsonl.
//
//   c++ requests.cpp -lprofrt && ./a.out && cat requests.jsonl
#include <prof/metrics.h>

#include <cstdio>
#include <sstream>
#include <stdexcept>
#include <string>

static void lookUp(prof_metrics *metrics, const std::string &word) {
  prof::MetricsScope scope(metrics); // nested, so it shares the request's record
  prof_metrics_increment(metrics, "lookups", prof_integer(1));
  prof_metrics_add_to_set(metrics, "shards", prof_integer(word[0] % 4));
  prof_metrics_add_top_n(metrics, "longest", word.c_str(), prof_integer((int64_t)word.size()), 2);
}

static void serve(prof_metrics *metrics, const char *query) {
  prof::MetricsScope scope(metrics);
  prof_metrics_set(metrics, "query", prof_string(query), 0);
  if (!*query) throw std::invalid_argument("empty query");
  std::istringstream words(query);
  for (std::string word; words >> word;) lookUp(metrics, word);
}

int main() {
  prof_metrics *metrics =
      prof_metrics_new(prof_metrics_to_json_lines, prof_json_lines_path("requests.jsonl"));
  for (const char *query : {"where does the time go", "", "hello"}) {
    try {
      serve(metrics, query);
    } catch (const std::exception &error) {
      std::printf("refused: %s\n", error.what());
    }
  }
  prof_metrics_free(metrics);
}
