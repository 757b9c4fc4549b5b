/* A cost model of a transformer. It computes nothing and only counts operations, and gets a flame
 * graph of where they would go. It needs no plugin.
 *
 *   cc cost_model.c -lprofrt && PROF_OUTPUT=model.json ./a.out
 *   prof export --format html --value flops -o model.html model.json */
#include <prof/prof.h>

enum { LAYERS = 12, TOKENS = 1024, WIDTH = 768, VOCABULARY = 50000 };

static void product(const char *name, int64_t rows, int64_t inner, int64_t columns) {
  PROF_SCOPE(name);
  prof_count("flops", 2 * rows * inner * columns);
}

static void attention(void) {
  PROF_SCOPE("attention");
  product("queries, keys and values", TOKENS, WIDTH, 3L * WIDTH);
  product("scores", TOKENS, WIDTH, TOKENS);
  product("weighted sum", TOKENS, TOKENS, WIDTH);
  product("projection", TOKENS, WIDTH, WIDTH);
}

static void feed_forward(void) {
  PROF_SCOPE("feed forward");
  product("widen", TOKENS, WIDTH, 4L * WIDTH);
  product("narrow", TOKENS, 4L * WIDTH, WIDTH);
}

int main(void) {
  PROF_SCOPE("model");
  for (int layer = 0; layer < LAYERS; layer++) {
    attention();
    feed_forward();
  }
  product("logits", TOKENS, WIDTH, VOCABULARY);
}
