#include "base/memory.h"

#include <sys/auxv.h>

#include "base/system.h"

enum {
  SMALLEST_CHUNK = 256 * 1024,
  CHUNK_GROWTH_DIVISOR = 8,
  RESERVE_FACTOR = 4,
  ARENA_REFILL = 4096,
  SCRATCH_BLOCK_SIZE = 64 * 1024,
  PERMANENT_ALIGNMENT = 16,
};

struct chunk {
  _Alignas(CACHE_LINE) _Atomic size_t used;
  size_t size;
  struct chunk *next_with_reserve;
  atomic_bool is_reserve_taken;
};

/* Chunks grow with the pool, since a process may have only so many mappings. */
struct pool {
  struct chunk *_Atomic current;
  _Atomic size_t size;
};

struct scratch_block {
  _Alignas(CACHE_LINE) struct scratch_block *next;
  size_t size;
  struct chunk *lender; /* if the block is that chunk's reserve */
};

/* Each chunk of the first pool is mapped with a reserve behind it. That is for reports, which must
 * still be made when the program has used up its address space or its mappings. */
static struct pool with_reserve, of_pages;
static struct chunk *_Atomic chunks_with_reserve;

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) & ~(unit - 1); }

static size_t mapped_size(const struct pool *pool, size_t size) {
  return pool == &with_reserve ? (1 + RESERVE_FACTOR) * size : size;
}

static struct chunk *map_chunk(const struct pool *pool, size_t used, size_t size) {
  size = round_up(max_u64(used, size), SMALLEST_CHUNK);
  struct chunk *chunk = system_map(mapped_size(pool, size));
  if (!chunk) return NULL;
  STORE_RELAXED(chunk->used, used);
  chunk->size = size;
  return chunk;
}

static void keep_chunk(struct pool *pool, struct chunk *chunk) {
  pool->size += chunk->size;
  if (pool != &with_reserve) return;
  chunk->next_with_reserve = LOAD_RELAXED(chunks_with_reserve);
  while (!atomic_compare_exchange_weak(&chunks_with_reserve, &chunk->next_with_reserve, chunk)) {}
}

/* Every size is a multiple of `alignment`. */
static void *pool_allocate(struct pool *pool, size_t size, size_t alignment) {
  size_t header = round_up(sizeof(struct chunk), alignment);
  size_t next_size = pool->size / CHUNK_GROWTH_DIVISOR;
  bool shares_a_chunk = size <= max_u64(next_size, SMALLEST_CHUNK) / 4;
  for (struct chunk *chunk = LOAD_ACQUIRE(pool->current);;) {
    if (chunk && shares_a_chunk) {
      size_t offset = atomic_fetch_add_explicit(&chunk->used, size, memory_order_relaxed);
      if (offset + size <= chunk->size) return (char *)chunk + offset;
    }
    struct chunk *fresh = shares_a_chunk ? map_chunk(pool, header + size, next_size) : NULL;
    if (!fresh && !(fresh = map_chunk(pool, header + size, 0))) return NULL;
    if (!shares_a_chunk || atomic_compare_exchange_strong(&pool->current, &chunk, fresh)) {
      keep_chunk(pool, fresh);
      return (char *)fresh + header;
    }
    /* Many threads may find a chunk full at once, and only one new chunk is needed. */
    system_unmap(fresh, mapped_size(pool, fresh->size));
  }
}

void *memory_permanent(size_t size) {
  return pool_allocate(&with_reserve, round_up(size, PERMANENT_ALIGNMENT), PERMANENT_ALIGNMENT);
}

void *memory_pages(size_t size) {
  size_t page = getauxval(AT_PAGESZ);
  return pool_allocate(&of_pages, round_up(size, page), page);
}

static void *take(struct arena *arena, size_t size) {
  char *memory = arena->next;
  /* With the stores in this order, a signal handler that jumps out between them wastes memory, but
   * none is handed out twice. */
  arena->left -= size;
  SIGNAL_FENCE();
  arena->next = memory + size;
  return memory;
}

static void refill(struct arena *arena, char *memory, size_t size) {
  arena->left = 0;
  SIGNAL_FENCE();
  arena->next = memory;
  SIGNAL_FENCE();
  arena->left = size;
}

void *arena_allocate(struct arena *arena, size_t size) {
  if (arena->scratch) return scratch_allocate(arena->scratch, 1, size);
  size = round_up(size, PERMANENT_ALIGNMENT);
  if (size <= arena->left) return take(arena, size);
  char *memory = memory_permanent(max_u64(round_up(size, CACHE_LINE), ARENA_REFILL) + CACHE_LINE);
  if (!memory) return NULL;
  memory += -(uintptr_t)memory & (CACHE_LINE - 1);
  if (size >= ARENA_REFILL) return memory;
  refill(arena, memory, ARENA_REFILL);
  return take(arena, size);
}

static size_t reserve_size(const struct chunk *chunk) { return RESERVE_FACTOR * chunk->size; }
static void *reserve_of(struct chunk *chunk) { return (char *)chunk + chunk->size; }

static struct scratch_block *block_at(void *pages, size_t size, struct chunk *lender) {
  if (pages)
    *(struct scratch_block *)pages = (struct scratch_block){.size = size, .lender = lender};
  return pages;
}

/* A reserve is lent, so that the next report has it too. If none is large enough, they are all
 * given up, since together they may be. */
static struct scratch_block *block_from_reserves(size_t size) {
  for (struct chunk *each = chunks_with_reserve; each; each = each->next_with_reserve)
    if (reserve_size(each) >= size && first_time(&each->is_reserve_taken))
      return block_at(reserve_of(each), reserve_size(each), each);
  for (struct chunk *each = chunks_with_reserve; each; each = each->next_with_reserve)
    if (first_time(&each->is_reserve_taken)) system_unmap(reserve_of(each), reserve_size(each));
  return block_at(system_map(size), size, NULL);
}

static void free_block(struct scratch_block *block) {
  struct chunk *lender = block->lender;
  if (lender) {
    system_zero_pages(block, block->size);
    lender->is_reserve_taken = false;
  } else {
    system_unmap(block, block->size);
  }
}

void *scratch_allocate(struct scratch *scratch, size_t count, size_t size) {
  if (__builtin_mul_overflow(count, size, &size) || size > SIZE_MAX / 2) return NULL;
  size = round_up(size ? size : 1, PERMANENT_ALIGNMENT);
  if (size <= scratch->rest.left) return take(&scratch->rest, size);
  size_t block_size = round_up(sizeof(struct scratch_block) + size, SCRATCH_BLOCK_SIZE);
  struct scratch_block *block = block_at(system_map(block_size), block_size, NULL);
  if (!block) block = block_from_reserves(block_size);
  if (!block) return NULL;
  block->next = scratch->blocks;
  scratch->blocks = block;
  refill(&scratch->rest, (char *)(block + 1), block->size - sizeof *block);
  return take(&scratch->rest, size);
}

void scratch_free(struct scratch *scratch) {
  for (struct scratch_block *block = scratch->blocks, *next; block; block = next) {
    next = block->next;
    free_block(block);
  }
  *scratch = (struct scratch){0};
}
