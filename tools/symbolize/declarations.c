// The text is built in any style that spell_function() reads, and is respelt once at the end.
#include "declarations.h"

#include "entries.h"

#include <dwarf.h>
#include <string.h>

// The limits keep the circular references of a corrupt file from going on for ever.
enum { MAX_NESTING = 100, MAX_STEPS = 10000, MAX_LENGTH = 1 << 16 };
#define UNKNOWN "{unnamed type}"

#define FOR_EACH_CHILD(child, parent)                                                              \
  for (bool more = !dwarf_child(parent, &(child)); more;                                           \
       more = !dwarf_siblingof(&(child), &(child)))

struct list {
  const char *text;
  size_t count;
};

static const char *qualified_name(struct declarations *all, Dwarf_Die die);
static const char *type_of(struct declarations *all, Dwarf_Die *user, const char *declarator);

static void append(struct list *list, const char *item) {
  if (strlen(list->text) < MAX_LENGTH)
    list->text = JOIN(list->text, list->count++ ? ", " : "", item);
}

static bool points_to_const(Dwarf_Die *parameter) {
  Dwarf_Die type;
  return follow(parameter, DW_AT_type, &type) && !dwarf_peel_type(&type, &type) &&
         follow(&type, DW_AT_type, &type) && dwarf_tag(&type) == DW_TAG_const_type;
}

// Returns whether the function is a const method.
static bool add_parameters(struct declarations *all, Dwarf_Die *function, struct list *list) {
  bool is_const = false;
  Dwarf_Die child;
  FOR_EACH_CHILD(child, function) {
    int tag = dwarf_tag(&child);
    if (tag == DW_TAG_unspecified_parameters) append(list, "...");
    if (tag != DW_TAG_formal_parameter) continue;
    if (dwarf_hasattr_integrate(&child, DW_AT_artificial)) {
      is_const |= points_to_const(&child);
      continue;
    }
    // A parameter's own `const` is no part of the function's type.
    Dwarf_Die type;
    bool has_const = follow(&child, DW_AT_type, &type) && dwarf_tag(&type) == DW_TAG_const_type;
    append(list, type_of(all, has_const ? &type : &child, ""));
  }
  return is_const;
}

static const char *parameters_of(struct declarations *all, Dwarf_Die *function) {
  struct list list = {"", 0};
  bool is_const = add_parameters(all, function, &list);
  return JOIN("(", list.text, is_const ? ") const" : ")");
}

static const char *bounds_of(Dwarf_Die *array) {
  const char *text = "";
  Dwarf_Die child;
  FOR_EACH_CHILD(child, array) {
    Dwarf_Attribute value;
    Dwarf_Word count = 0;
    if (!dwarf_formudata(dwarf_attr(&child, DW_AT_upper_bound, &value), &count))
      count++;
    else
      dwarf_formudata(dwarf_attr(&child, DW_AT_count, &value), &count);
    text = JOIN(text, "[", count ? decimal((long long)count) : "", "]");
  }
  return text;
}

static const char *grouped(const char *declarator) {
  return *declarator && *declarator != '[' ? JOIN(" (", declarator, ")") : declarator;
}

// As in C's syntax, `declarator` grows outwards from where a name would stand.
static const char *type_text(struct declarations *all, Dwarf_Die *type, const char *declarator) {
  Dwarf_Die owner;
  switch (dwarf_tag(type)) {
  case DW_TAG_pointer_type:
    return type_of(all, type, JOIN("*", declarator));
  case DW_TAG_reference_type:
    return type_of(all, type, JOIN("&", declarator));
  case DW_TAG_rvalue_reference_type:
    return type_of(all, type, JOIN("&&", declarator));
  case DW_TAG_const_type:
    return type_of(all, type, JOIN("const ", declarator));
  case DW_TAG_volatile_type:
    return type_of(all, type, JOIN("volatile ", declarator));
  case DW_TAG_ptr_to_member_type:
    if (!follow(type, DW_AT_containing_type, &owner)) return UNKNOWN;
    return type_of(all, type, JOIN(qualified_name(all, owner), "::*", declarator));
  case DW_TAG_array_type:
    return type_of(all, type, JOIN(grouped(declarator), bounds_of(type)));
  case DW_TAG_subroutine_type:
    return type_of(all, type, JOIN(grouped(declarator), parameters_of(all, type)));
  case DW_TAG_typedef:
  case DW_TAG_restrict_type:
    return type_of(all, type, declarator);
  default:
    return JOIN(qualified_name(all, *type), " ", declarator);
  }
}

static const char *type_of(struct declarations *all, Dwarf_Die *user, const char *declarator) {
  Dwarf_Die type;
  if (!follow(user, DW_AT_type, &type)) return JOIN("void ", declarator);
  const char *text = *declarator ? NULL : map_get(&all->types, type.addr);
  if (text) return text;
  if (all->nesting > MAX_NESTING || !all->steps_left) return UNKNOWN;
  all->nesting++, all->steps_left--;
  text = type_text(all, &type, declarator);
  all->nesting--;
  if (!*declarator) map_put(&all->types, type.addr, (void *)text);
  return text;
}

static const char *scope_of(struct declarations *all, Dwarf_Die *die) {
  Dwarf_Die parent;
  if (!parent_of(all->units, die, &parent)) return "";
  return JOIN(qualified_name(all, parent), "::");
}

// Returns null unless the argument is an enumerator, or a number that is not `written`.
static const char *constant_of(struct declarations *all, Dwarf_Die *argument, const char *written) {
  Dwarf_Attribute value;
  Dwarf_Sword wanted, number;
  Dwarf_Die type, child;
  if (dwarf_formsdata(dwarf_attr(argument, DW_AT_const_value, &value), &wanted) ||
      !follow(argument, DW_AT_type, &type) || dwarf_peel_type(&type, &type))
    return NULL;
  if (dwarf_tag(&type) != DW_TAG_enumeration_type) {
    if (*written) return NULL;
    const char *name = dwarf_diename(&type);
    if (name && !strcmp(name, "bool")) return wanted ? "true" : "false";
  }
  FOR_EACH_CHILD(child, &type) {
    if (dwarf_formsdata(dwarf_attr(&child, DW_AT_const_value, &value), &number) ||
        number != wanted || !dwarf_diename(&child))
      continue;
    bool is_scoped = dwarf_hasattr(&type, DW_AT_enum_class);
    return JOIN(is_scoped ? JOIN(qualified_name(all, type), "::") : scope_of(all, &type),
                dwarf_diename(&child));
  }
  return decimal(wanted);
}

// gcc writes the address of a function as its bare name.
static bool lacks_ampersand(Dwarf_Die *argument, const char *text) {
  Dwarf_Die type;
  text += strspn(text, " ");
  return *text && !strchr("&0", *text) && strcmp(text, "nullptr") != 0 &&
         follow(argument, DW_AT_type, &type) && dwarf_tag(&type) == DW_TAG_pointer_type;
}

// Steps over one template argument, and the comma after it.
static const char *next_argument(const char **text) {
  const char *start = *text, *end = start;
  for (int depth = 0; *end && (depth || (*end != ',' && *end != '>')); end++)
    depth += !!strchr("<({", *end) - !!strchr(">)}", *end);
  *text = *end == ',' ? end + 1 : end;
  return copy_of(start, end - start);
}

// The compiler's own text, in `written`, serves for the arguments that DWARF describes no better.
static void add_arguments(struct declarations *all, Dwarf_Die *die, const char **written,
                          struct list *list, bool is_pack) {
  Dwarf_Die child;
  FOR_EACH_CHILD(child, die) {
    int tag = dwarf_tag(&child);
    if (tag == DW_TAG_GNU_template_parameter_pack && !is_pack)
      add_arguments(all, &child, written, list, true);
    if (tag != DW_TAG_template_type_parameter && tag != DW_TAG_template_value_parameter &&
        tag != DW_TAG_GNU_template_template_param)
      continue;
    const char *text = next_argument(written), *better = NULL;
    if (tag == DW_TAG_template_value_parameter)
      better = lacks_ampersand(&child, text) ? JOIN("&", text) : constant_of(all, &child, text);
    else if (tag == DW_TAG_template_type_parameter && (!*text || strchr(text, '(')))
      better = type_of(all, &child, "");
    append(list, better ? better : text);
  }
}

// Lambdas and the values of enumerations are written with parentheses.
static const char *with_better_arguments(struct declarations *all, Dwarf_Die *die,
                                         const char *name) {
  const char *open = strchr(name, '<');
  if (starts_with(name, "operator<")) open = strchr(name + strspn(name, "operator<="), '<');
  if (!open || open == name) return name;
  // gcc does not write the default arguments of a function.
  if (!strchr(open, '(') && dwarf_tag(die) != DW_TAG_subprogram) return name;
  const char *written = open + 1;
  struct list list = {"", 0};
  add_arguments(all, die, &written, &list, false);
  // gcc leaves out the entries of some arguments.
  return *written == '>' ? JOIN(copy_of(name, open - name), "<", list.text, ">") : name;
}

static bool is_call_operator(Dwarf_Die *die) {
  const char *name = dwarf_diename(die);
  return name && starts_with(name, "operator()");
}

static const char *unnamed_class(Dwarf_Die *class) {
  // Clang describes a lambda as a class, and may leave out its members.
  bool is_lambda = dwarf_tag(class) == DW_TAG_class_type;
  int line = 0;
  dwarf_decl_line(class, &line);
  Dwarf_Die child;
  FOR_EACH_CHILD(child, class) {
    const char *name = dwarf_diename(&child);
    if (!is_call_operator(&child) && !(name && strstr(name, "<lambda>"))) continue;
    is_lambda = true;
    if (!line) dwarf_decl_line(&child, &line);
  }
  return !is_lambda ? UNKNOWN : line ? JOIN("lambda@", decimal(line)) : "<lambda>";
}

static const char *build_name(struct declarations *all, Dwarf_Die *die) {
  int tag = dwarf_tag(die);
  if (tag == DW_TAG_subprogram && all->nesting > 1 && linkage_name_of(die)) {
    struct spelling demangled = spell_symbol(linkage_name_of(die));
    if (demangled.name && !demangled.is_inexact) return demangled.name;
  }
  const char *name = dwarf_diename(die), *scope = scope_of(all, die);
  if (name) return JOIN(scope, with_better_arguments(all, die, name));
  if (tag == DW_TAG_namespace) return JOIN(scope, "(anonymous namespace)");
  return JOIN(scope, is_class_tag(tag) ? unnamed_class(die) : UNKNOWN);
}

static const char *qualified_name(struct declarations *all, Dwarf_Die die) {
  die = declaration_of(die);
  const char *name = map_get(&all->names, die.addr);
  if (name) return name;
  if (all->nesting > MAX_NESTING) return UNKNOWN;
  map_put(&all->names, die.addr, UNKNOWN);
  all->nesting++;
  name = build_name(all, &die);
  all->nesting--;
  if (strlen(name) > MAX_LENGTH) name = UNKNOWN;
  map_put(&all->names, die.addr, (void *)name);
  return name;
}

struct spelling spell_declaration(struct declarations *all, Dwarf_Die *function,
                                  bool with_parameters) {
  all->steps_left = MAX_STEPS;
  Dwarf_Die declaration = declaration_of(*function);
  return spell_function(JOIN(qualified_name(all, declaration),
                             with_parameters ? parameters_of(all, &declaration) : "(?)"));
}

bool has_full_declaration(struct declarations *all, Dwarf_Die *function) {
  const struct unit *unit = unit_of(all->units, (Dwarf_Die[]){declaration_of(*function)});
  return unit->has_types;
}
