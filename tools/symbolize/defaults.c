#include "defaults.h"

#include "arena.h"

#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const char **inline_namespaces;
static size_t inline_namespace_count;

static bool equals(struct span span, const char *text) {
  return !strncmp(text, span.text, span.length) && !text[span.length];
}

static bool has_prefix(struct span span, const char *prefix) {
  size_t length = strlen(prefix);
  return span.length >= length && !memcmp(span.text, prefix, length);
}

void add_inline_namespace(const char *qualified_name) {
  if (is_inline_namespace((struct span){qualified_name, strlen(qualified_name)})) return;
  inline_namespaces = with_room(inline_namespaces, inline_namespace_count, sizeof(const char *));
  inline_namespaces[inline_namespace_count++] = qualified_name;
}

void forget_inline_namespaces(void) { inline_namespace_count = 0; }

static bool is_versioned(struct span name, const char *prefix) {
  size_t end = strlen(prefix);
  if (name.length == end || !has_prefix(name, prefix)) return false;
  while (end < name.length && name.text[end] >= '0' && name.text[end] <= '9') end++;
  return end == name.length;
}

bool is_inline_namespace(struct span name) {
  static const char *const versioned[] = {"std::__cxx",
                                          "std::__",
                                          "std::__n",
                                          "std::__ndk",
                                          "std::_V",
                                          "std::chrono::_V",
                                          "std::filesystem::__cxx",
                                          "__gnu_cxx::__cxx",
                                          "fmt::v",
                                          "absl::lts_"};
  if (!name.length || name.text[name.length - 1] == '>') return false;
  for (size_t i = 0; i < COUNT(versioned); i++)
    if (is_versioned(name, versioned[i])) return true;
  for (size_t i = 0; i < inline_namespace_count; i++)
    if (equals(name, inline_namespaces[i])) return true;
  return false;
}

// In other templates of the standard library, such as allocator_traits, these are not defaults.
static bool has_defaults(const char *name) {
  static const char *const prefixes[] = {"vector<",
                                         "deque<",
                                         "list<",
                                         "forward_list<",
                                         "map<",
                                         "multimap<",
                                         "set<",
                                         "multiset<",
                                         "unordered_",
                                         "basic_",
                                         "unique_ptr<",
                                         "priority_queue<",
                                         "match_results<",
                                         "_Rb_tree<",
                                         "istream_iterator<",
                                         "ostream_iterator<",
                                         "istreambuf_iterator<",
                                         "ostreambuf_iterator<"};
  if (!starts_with(name, "std::")) return false;
  for (size_t i = 0; i < COUNT(prefixes); i++)
    if (starts_with(name + strlen("std::"), prefixes[i])) return true;
  return false;
}

bool is_default_argument(const char *name, struct span argument, struct span first) {
  static const char *const of_first[] = {"std::char_traits<", "std::default_delete<",
                                         "std::equal_to<", "std::hash<", "std::less<"};
  if (!has_defaults(name) || !argument.length || argument.text[argument.length - 1] != '>')
    return false;
  if (has_prefix(argument, "std::allocator<")) return true;
  for (size_t i = 0; i < COUNT(of_first); i++) {
    size_t length = strlen(of_first[i]);
    if (has_prefix(argument, of_first[i]) && argument.length == length + first.length + 1)
      return !memcmp(argument.text + length, first.text, first.length);
  }
  return false;
}

const char *unabbreviated(struct span name) {
  static const char *const names[][2] = {{"std::string", "std::basic_string<char>"},
                                         {"std::istream", "std::basic_istream<char>"},
                                         {"std::ostream", "std::basic_ostream<char>"},
                                         {"std::iostream", "std::basic_iostream<char>"}};
  for (size_t i = 0; i < COUNT(names); i++)
    if (equals(name, names[i][0])) return names[i][1];
  return NULL;
}
