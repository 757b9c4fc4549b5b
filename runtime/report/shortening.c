/* A label is cut into words. It keeps the word where it first differs from the most similar label,
 * then its own unqualified name, then the words where it differs from the others, then whatever
 * else fits. Those places, its "partings", are found by sorting the labels: each is the end of a
 * prefix that the label shares with another. */
#include "report/shortening.h"

#include <string.h>

#include "base/sort.h"
#include "base/text.h"

#define GAP "\xe2\x80\xa6" /* an ellipsis, one column wide */
enum { LONGEST_WHOLE_WORD = 22, LONGEST_PIECE = 12 };

/* One of the different labels, in sorted order. */
struct entry {
  const char *whole, *shown;
  size_t room;
  size_t shared; /* the bytes that it has in common with the start of the one before */
  /* The nearest entries, before and after, with less in common. One with 0 ends each chain. */
  uint32_t less_before, less_after;
};

/* A word, a part of a long one, or the end of the outermost brackets; with the punctuation that
 * follows it. */
struct piece {
  size_t start, width;
  bool is_outside_brackets, is_kept;
};

struct cutting {
  char *text;           /* a copy of the label */
  struct piece *pieces; /* one more than `count`, to give the last one's end */
  size_t count;
  size_t name, name_end; /* the pieces of the last word that is in no brackets */
  size_t width, room;
};

static bool is_in_word(char byte) {
  return (unsigned char)byte >= 0x80 || byte == '_' || (byte >= '0' && byte <= '9') ||
         ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

static size_t word_size(const char *text) {
  size_t size = 0;
  while (is_in_word(text[size])) size++;
  return size;
}

static void cut_into_pieces(struct cutting *cutting) {
  char *text = cutting->text;
  size_t at = 0, depth = 0, word_end = 0;
  bool is_long_word = false, is_name = false;
  for (; text[at]; at++) {
    bool begins_word = at >= word_end && is_in_word(text[at]);
    if (begins_word) {
      word_end = at + word_size(text + at);
      is_long_word = word_end - at > LONGEST_WHOLE_WORD;
      if ((is_name = !depth)) cutting->name = cutting->count;
    }
    size_t size = cutting->count ? at - cutting->pieces[cutting->count - 1].start : 0;
    bool may_break = at < word_end ? is_long_word : size > LONGEST_WHOLE_WORD + LONGEST_PIECE;
    bool ends_brackets = depth == 1 && strchr(">)]}", text[at]);
    if (!at || begins_word || ends_brackets ||
        (may_break && (text[at] & 0xc0) != 0x80 &&
         (size >= LONGEST_PIECE || (text[at - 1] == '_' && text[at] != '_'))))
      cutting->pieces[cutting->count++] =
          (struct piece){.start = at, .is_outside_brackets = !depth || ends_brackets};
    is_name &= !ends_brackets;
    if (is_name) cutting->name_end = cutting->count;
    depth += strchr("<([{", text[at]) != NULL;
    depth -= depth && strchr(">)]}", text[at]);
  }
  cutting->pieces[cutting->count].start = at;
  for (struct piece *piece = cutting->pieces; piece < cutting->pieces + cutting->count; piece++) {
    char next = text[piece[1].start];
    text[piece[1].start] = '\0';
    piece->width = text_escaped_width(text + piece->start);
    text[piece[1].start] = next;
  }
}

static size_t piece_at(const struct cutting *cutting, size_t offset) {
  size_t index = 0;
  while (index + 1 < cutting->count && cutting->pieces[index + 1].start <= offset) index++;
  return index;
}

/* False if it does not fit. */
static bool keep(struct cutting *cutting, size_t index) {
  struct piece *piece = &cutting->pieces[index];
  if (piece->is_kept) return true;
  size_t gaps = (index && !piece[-1].is_kept) + (index + 1 < cutting->count && !piece[1].is_kept);
  size_t width = cutting->width - 1 + piece->width + gaps;
  if (width > cutting->room) return false;
  cutting->width = width;
  return piece->is_kept = true;
}

static void keep_run(struct cutting *cutting, size_t first, size_t end) {
  while (first < end && keep(cutting, first)) first++;
}

static size_t shared_ending(const char *a, const char *b) {
  size_t a_size = strlen(a), b_size = strlen(b), size = 0;
  while (size < a_size && size < b_size && a[a_size - 1 - size] == b[b_size - 1 - size]) size++;
  return size;
}

/* Such as a namespace, which says less than the word that it qualifies. */
static bool is_qualifier(const struct cutting *cutting, size_t index) {
  return index + 1 < cutting->count && cutting->text[cutting->pieces[index + 1].start - 1] == ':';
}

/* Goes left from the name, as in `vector<…>::push_back`, until something does not fit. */
static void keep_owners(struct cutting *cutting, bool wants_namespaces) {
  for (size_t i = cutting->name; i-- > 0;) {
    const struct piece *piece = &cutting->pieces[i];
    if (!piece->is_outside_brackets) continue;
    bool is_namespace = is_qualifier(cutting, i) && is_in_word(cutting->text[piece->start]);
    if ((is_namespace && !wants_namespaces) || !keep(cutting, i)) return;
  }
}

/* Where it parts from each of the other labels, beginning with the most similar. */
static void keep_partings(struct cutting *cutting, const struct entry *entries, uint32_t index) {
  const struct entry *before = &entries[index], *after = before + 1;
  while (before->shared || after->shared) {
    size_t piece = piece_at(cutting, max_u64(before->shared, after->shared));
    while (is_qualifier(cutting, piece)) piece++;
    keep(cutting, piece);
    if (before->shared > after->shared)
      before = &entries[before->less_before];
    else
      after = &entries[after->less_after];
  }
}

/* From the most telling to the least. One more entry, with nothing shared, follows the last. */
static void choose_pieces(struct cutting *cutting, const struct entry *entries, uint32_t index) {
  const struct entry *entry = &entries[index];
  size_t shared = max_u64(entry->shared, entry[1].shared), parting = piece_at(cutting, shared);
  keep(cutting, parting);
  keep_run(cutting, cutting->name, cutting->name_end);
  if (cutting->pieces[cutting->count - 1].is_outside_brackets) keep(cutting, cutting->count - 1);
  keep_owners(cutting, false);
  keep_partings(cutting, entries, index);
  if (shared) {
    const struct entry *likest = entry[1].shared == shared ? entry + 1 : entry - 1;
    size_t end = strlen(entry->whole) - shared_ending(entry->whole, likest->whole);
    if (end) keep_run(cutting, parting, piece_at(cutting, end - 1) + 1);
  }
  keep_owners(cutting, true);
  keep_run(cutting, parting, cutting->count);
  keep_run(cutting, cutting->name, cutting->count);
  keep_run(cutting, 0, cutting->name);
}

static const char *join_pieces(const struct cutting *cutting, struct scratch *scratch) {
  size_t most = cutting->pieces[cutting->count].start + cutting->count * strlen(GAP);
  char *joined = scratch_allocate(scratch, most + 1, 1), *next = joined;
  for (size_t i = 0; joined && i < cutting->count; i++) {
    const struct piece *piece = &cutting->pieces[i];
    if (piece->is_kept)
      next = mempcpy(next, cutting->text + piece->start, piece[1].start - piece->start);
    else if (!i || piece[-1].is_kept)
      next = mempcpy(next, GAP, strlen(GAP));
  }
  return joined;
}

/* `buffers` has room for the longest label. */
static bool fit(struct entry *entries, uint32_t index, const struct cutting *buffers,
                struct scratch *scratch) {
  struct entry *entry = &entries[index];
  entry->shown = entry->whole;
  if (text_escaped_width(entry->whole) <= entry->room) return true;
  struct cutting cutting = {buffers->text, buffers->pieces, .width = 1, .room = entry->room};
  memcpy(cutting.text, entry->whole, strlen(entry->whole) + 1);
  cut_into_pieces(&cutting);
  choose_pieces(&cutting, entries, index);
  return (entry->shown = join_pieces(&cutting, scratch));
}

static int by_shown(uint32_t a, uint32_t b, const void *context) {
  const struct entry *entries = context;
  return strcmp(entries[a].shown, entries[b].shown);
}

/* Those that come out alike get more room, until they differ, as they do when they are whole. */
static bool fit_all(struct entry *entries, uint32_t count, const struct cutting *buffers,
                    struct scratch *scratch) {
  uint32_t *order = scratch_allocate(scratch, count, sizeof *order);
  if (!order) return false;
  for (uint32_t i = 0; i < count; i++) order[i] = i;
  for (bool has_twins = true; has_twins;) {
    for (uint32_t i = 0; i < count; i++)
      if (!entries[i].shown && !fit(entries, i, buffers, scratch)) return false;
    sort_indices(order, count, by_shown, entries);
    has_twins = false;
    for (uint32_t first = 0, end; first < count; first = end) {
      for (end = first + 1; end < count && by_shown(order[first], order[end], entries) == 0;) end++;
      for (uint32_t i = first; end - first > 1 && i < end; i++) {
        entries[order[i]].shown = NULL;
        entries[order[i]].room += entries[order[i]].room / 4 + 1;
        has_twins = true;
      }
    }
  }
  return true;
}

static void link_entries(struct entry *entries, uint32_t count) {
  for (uint32_t i = 1; i < count; i++) {
    struct entry *entry = &entries[i];
    while (entry->whole[entry->shared] == entry[-1].whole[entry->shared]) entry->shared++;
    for (entry->less_before = i - 1;
         entry->shared && entries[entry->less_before].shared >= entry->shared;)
      entry->less_before = entries[entry->less_before].less_before;
  }
  for (uint32_t i = count; i-- > 0;) {
    struct entry *entry = &entries[i];
    for (entry->less_after = i + 1;
         entry->shared && entries[entry->less_after].shared >= entry->shared;)
      entry->less_after = entries[entry->less_after].less_after;
  }
}

static int by_text(uint32_t a, uint32_t b, const void *context) {
  const struct fitted_label *labels = context;
  return strcmp(labels[a].text, labels[b].text);
}

bool shorten_labels(struct fitted_label *labels, uint32_t count, struct scratch *scratch) {
  uint32_t *order = scratch_allocate(scratch, count, sizeof *order);
  uint32_t *entry_of = scratch_allocate(scratch, count, sizeof *entry_of), entry_count = 0;
  struct entry *entries = scratch_allocate(scratch, (size_t)count + 1, sizeof *entries);
  if (!order || !entry_of || !entries) return false;
  for (uint32_t i = 0; i < count; i++) order[i] = i;
  sort_indices(order, count, by_text, labels);
  size_t longest = 0;
  for (uint32_t i = 0; i < count; i++) {
    const struct fitted_label *label = &labels[order[i]];
    if (!i || by_text(order[i - 1], order[i], labels) != 0)
      entries[entry_count++] = (struct entry){.whole = label->text, .room = label->room};
    entry_of[order[i]] = entry_count - 1;
    entries[entry_count - 1].room = min_u64(entries[entry_count - 1].room, label->room);
    longest = max_u64(longest, strlen(label->text));
  }
  link_entries(entries, entry_count);
  struct cutting buffers = {.text = scratch_allocate(scratch, longest + 1, 1),
                            .pieces = scratch_allocate(scratch, longest + 1, sizeof(struct piece))};
  if (!buffers.text || !buffers.pieces || !fit_all(entries, entry_count, &buffers, scratch))
    return false;
  for (uint32_t i = 0; i < count; i++) labels[i].text = entries[entry_of[i]].shown;
  return true;
}
