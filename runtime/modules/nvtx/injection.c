/* libprofnvtx.so, the tool that prof run --nvtx names in NVTX_INJECTION64_PATH. Each executable and
 * library that uses NVTX loads it at its first call, and lets it fill in its functions.
 *
 * The handle of a domain, and that of a registered string, is its text. */
#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "modules/nvtx/interface.h"
#include "modules/preload/marks.h"

enum { LONGEST_LABEL = 1024 };

static locale_t utf8;

/* Returns `narrow`, or NULL if there is no text. A long one is cut. */
static const char *narrowed(const wchar_t *text, char narrow[LONGEST_LABEL]) {
  int saved_errno = errno;
  locale_t own = uselocale(utf8);
  int size = text ? snprintf(narrow, LONGEST_LABEL, "%.*ls", LONGEST_LABEL - 1, text) : -1;
  uselocale(own);
  errno = saved_errno;
  return size < 0 ? NULL : narrow;
}
#define NARROWED(text) narrowed(text, (char[LONGEST_LABEL]){0})

static struct label *label_in(const char *domain, const char *text) {
  marks_found("nvtx");
  if (!text || !*text) {
    WARN_ONCE("an NVTX range has no name that can be read, and is filed under " UNNAMED_LABEL);
    text = UNNAMED_LABEL;
  }
  if (!domain) return MARKS->label(text);
  char joined[2 * LONGEST_LABEL + 2];
  char *end = mempcpy(joined, domain, strnlen(domain, LONGEST_LABEL));
  *end++ = ':';
  *(char *)mempcpy(end, text, strnlen(text, LONGEST_LABEL)) = '\0';
  return MARKS->label(joined);
}

static struct label *label_of(const char *domain, const struct nvtx_attributes *attributes) {
  int kind = attributes ? attributes->text_kind : 0;
  if (kind == NVTX_WIDE) return label_in(domain, NARROWED(attributes->text));
  return label_in(domain, kind == NVTX_NARROW || kind == NVTX_REGISTERED ? attributes->text : NULL);
}

static int push_in(const char *domain, const struct nvtx_attributes *attributes) {
  return MARKS->push(domain, label_of(domain, attributes), false);
}
static int push_ex(const struct nvtx_attributes *attributes) { return push_in(NULL, attributes); }
static int push_a(const char *text) { return MARKS->push(NULL, label_in(NULL, text), false); }
static int push_w(const wchar_t *text) { return push_a(NARROWED(text)); }

static int pop_in(const char *domain) {
  int depth = MARKS->pop(domain);
  if (depth < 0)
    WARN_ONCE("an NVTX pop has no push on its thread and in its domain, and is ignored");
  return depth;
}
static int pop(void) { return pop_in(NULL); }

static uint64_t start_in(const char *domain, const struct nvtx_attributes *attributes) {
  return MARKS->start(label_of(domain, attributes));
}
static uint64_t start_ex(const struct nvtx_attributes *attributes) {
  return start_in(NULL, attributes);
}
static uint64_t start_a(const char *text) { return MARKS->start(label_in(NULL, text)); }
static uint64_t start_w(const wchar_t *text) { return start_a(NARROWED(text)); }

static void end(uint64_t id) { MARKS->end(id); }
static void end_in(const char *domain, uint64_t id) {
  (void)domain;
  end(id);
}

static const char *create_domain_a(const char *name) { return name ? MARKS->keep(name) : NULL; }
static const char *create_domain_w(const wchar_t *name) { return create_domain_a(NARROWED(name)); }

static const char *register_a(const char *domain, const char *text) {
  (void)domain;
  return text ? MARKS->keep(text) : NULL;
}
static const char *register_w(const char *domain, const wchar_t *text) {
  return register_a(domain, NARROWED(text));
}

/* It should be the kernel's id, but older manuals said to pass pthread_self(). */
static void name_thread_a(uint32_t id, const char *name) {
  if (id == (uint32_t)pthread_self()) id = (uint32_t)syscall(SYS_gettid);
  if (name) MARKS->name_thread(id, name);
}
static void name_thread_w(uint32_t id, const wchar_t *name) { name_thread_a(id, NARROWED(name)); }

static void fill_in(const struct nvtx_callbacks *callbacks, enum nvtx_group group,
                    const nvtx_function *functions, size_t count) {
  nvtx_function **table;
  unsigned last;
  if (!callbacks->find_table(group, &table, &last)) return;
  for (size_t i = 0; i < count && i <= last; i++)
    if (functions[i] && table[i]) *table[i] = functions[i];
}

/* With no such locale, only ASCII can be read. The first conversion loads its tables, which would
 * otherwise be counted as a range's allocations. */
__attribute__((constructor)) static void prepare_for_wide_text(void) {
  utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
  NARROWED(L"\u00e9");
}

#define ENTRY(index, function) [index] = (nvtx_function)(function)

EXPORTED int InitializeInjectionNvtx2(const void *(*find_exports)(uint32_t id)) {
  static const nvtx_function core[] = {ENTRY(NVTX_START_EX, start_ex),
                                       ENTRY(NVTX_START_A, start_a),
                                       ENTRY(NVTX_START_W, start_w),
                                       ENTRY(NVTX_END, end),
                                       ENTRY(NVTX_PUSH_EX, push_ex),
                                       ENTRY(NVTX_PUSH_A, push_a),
                                       ENTRY(NVTX_PUSH_W, push_w),
                                       ENTRY(NVTX_POP, pop),
                                       ENTRY(NVTX_NAME_THREAD_A, name_thread_a),
                                       ENTRY(NVTX_NAME_THREAD_W, name_thread_w)};
  static const nvtx_function domains[] = {ENTRY(NVTX_DOMAIN_START, start_in),
                                          ENTRY(NVTX_DOMAIN_END, end_in),
                                          ENTRY(NVTX_DOMAIN_PUSH, push_in),
                                          ENTRY(NVTX_DOMAIN_POP, pop_in),
                                          ENTRY(NVTX_REGISTER_A, register_a),
                                          ENTRY(NVTX_REGISTER_W, register_w),
                                          ENTRY(NVTX_CREATE_DOMAIN_A, create_domain_a),
                                          ENTRY(NVTX_CREATE_DOMAIN_W, create_domain_w)};
  const struct nvtx_callbacks *callbacks = find_exports(NVTX_CALLBACKS_ID);
  if (!callbacks || !marks_can_be_recorded("NVTX")) return 0;
  fill_in(callbacks, NVTX_CORE, core, LENGTH_OF(core));
  fill_in(callbacks, NVTX_DOMAINS, domains, LENGTH_OF(domains));
  return 1;
}
