#include "features/trace/json_list.h"

#include <errno.h>
#include <string.h>

#include "base/name_clash.h"
#include "base/whole_file.h"
#include "features/trace/held_file.h"

#define OPENING "["
#define CLOSING "\n]\n"

/* A fatal signal can cut a write short at a page boundary. So items are padded with spaces, to keep
 * any that fits in a page from crossing one. */
enum { PAGE = 4096, PENDING_SIZE = 16 * PAGE };

static struct whole_file empty LARGE_DATA; /* the list as it began, which has its path */
static struct held_file file;
static int error;
static uint64_t written, whole_until; /* neither counts the closing bracket */
static size_t pending_size;
static char pending[PENDING_SIZE + sizeof CLOSING] LARGE_DATA;
static struct text item LARGE_DATA;
static bool has_items, is_inside_item;

static void write_pending(void) {
  if (error || !pending_size) return;
  memcpy(pending + pending_size, CLOSING, sizeof CLOSING);
  error = held_file_write(&file, pending, pending_size + strlen(CLOSING), written);
  written += pending_size;
  pending_size = 0;
  if (!error && !is_inside_item) whole_until = written;
  if (error && held_file_cut(&file, whole_until + strlen(CLOSING)) == 0)
    held_file_write(&file, CLOSING, strlen(CLOSING), whole_until);
}

static void append(void *unused, const char *bytes, size_t size) {
  (void)unused;
  if (pending_size + PAGE + size > PENDING_SIZE) write_pending();
  if (error) return;
  size_t room = PAGE - json_list_size() % PAGE;
  if (!is_inside_item && size > room) {
    memset(pending + pending_size, ' ', room);
    pending_size += room;
  }
  memcpy(pending + pending_size, bytes, size);
  pending_size += size;
  is_inside_item = true;
}

/* The lock tells a process that starts later that this is no earlier run's trace. If one takes the
 * name before it is locked, the next try gets another. */
static int open_empty_list(const char *path) {
  enum { MOST_TRIES = 16 };
  int result = EEXIST;
  for (int tries = 0; result == EEXIST && tries < MOST_TRIES; tries++) {
    whole_file_open(&empty, path);
    text_string(&empty.text, OPENING CLOSING);
    result = whole_file_close(&empty, 0);
    if (!result) result = held_file_take(&file, name_clash_lock(empty.path));
  }
  return result;
}

int json_list_open(const char *path) {
  file = (struct held_file){0};
  error = whole_file_is_stream(path) ? ESPIPE : open_empty_list(path);
  written = whole_until = strlen(OPENING);
  pending_size = item.used = 0;
  item.deliver = append;
  has_items = is_inside_item = false;
  return error;
}

struct text *json_list_begin_item(void) {
  text_string(&item, has_items ? ",\n" : "\n");
  has_items = true;
  return &item;
}

void json_list_end_item(void) {
  text_flush(&item);
  is_inside_item = false;
}

uint64_t json_list_size(void) { return written + pending_size; }

int json_list_commit(void) {
  write_pending();
  return error;
}

int json_list_close(void) {
  write_pending();
  if (file.is_open) name_clash_mark_own(empty.path);
  int closing_error = held_file_close(&file);
  return error ? error : closing_error;
}
