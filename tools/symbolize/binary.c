#include "binary.h"

#include "arena.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEBUG_FOLDER "/usr/lib/debug"

static void close_elf(struct elf_file *file) {
  elf_end(file->elf);
  if (file->descriptor >= 0) close(file->descriptor);
  *file = (struct elf_file){-1, NULL};
}

static bool open_elf(struct elf_file *file, const char *path) {
  // The path may name a pipe by now, and opening that must not wait.
  *file = (struct elf_file){open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY), NULL};
  struct stat status;
  if (file->descriptor >= 0 && !fstat(file->descriptor, &status) && S_ISREG(status.st_mode))
    file->elf = elf_begin(file->descriptor, ELF_C_READ_MMAP_PRIVATE, NULL);
  if (elf_kind(file->elf) != ELF_K_ELF) close_elf(file);
  return file->elf;
}

static const char *build_id_of(Elf *elf) {
  const void *bytes;
  ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);
  if (size <= 0) return "";
  char *hex = allocate(2 * size + 1);
  for (ssize_t i = 0; i < size; i++) snprintf(hex + 2 * i, 3, "%02x", ((const uint8_t *)bytes)[i]);
  return hex;
}

static uint32_t checksum_of(Elf *elf) {
  uint32_t table[256], sum = UINT32_MAX;
  for (uint32_t i = 0; i < 256; i++) {
    table[i] = i;
    for (int bit = 0; bit < 8; bit++) table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320 : 0);
  }
  size_t size = 0;
  const char *bytes = elf_rawfile(elf, &size);
  for (size_t i = 0; i < size; i++) sum = table[(sum ^ (uint8_t)bytes[i]) & 0xff] ^ sum >> 8;
  return ~sum;
}

// libdw inflates every compressed section that it knows, so those of no use here are hidden.
static void hide_unused_sections(Elf *elf) {
  size_t names;
  if (elf_getshdrstrndx(elf, &names)) return;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    GElf_Shdr header;
    const char *name =
        gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
    if (name && (starts_with(name, ".debug_loc") || starts_with(name, ".debug_mac"))) {
      header.sh_type = SHT_NOBITS;
      gelf_update_shdr(section, &header);
    }
  }
}

static Dwarf *dwarf_of(Elf *elf) {
  hide_unused_sections(elf);
  Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
  Dwarf_CU *first;
  if (dwarf && !dwarf_get_units(dwarf, NULL, &first, NULL, NULL, NULL, NULL)) return dwarf;
  dwarf_end(dwarf);
  return NULL;
}

static bool try_debug_file(struct binary *binary, const char *path, uint32_t checksum) {
  if (!open_elf(&binary->debug, path)) return false;
  const char *id = build_id_of(binary->own.elf);
  Elf *elf = binary->debug.elf;
  if (*id ? !strcmp(id, build_id_of(elf)) : checksum == checksum_of(elf))
    binary->dwarf = dwarf_of(elf);
  if (!binary->dwarf) close_elf(&binary->debug);
  return binary->dwarf;
}

// These are the places where gdb looks.
static void find_debug_file(struct binary *binary, const char *path) {
  const char *id = build_id_of(binary->own.elf);
  if (*id &&
      try_debug_file(binary,
                     JOIN(DEBUG_FOLDER, "/.build-id/", copy_of(id, 2), "/", id + 2, ".debug"), 0))
    return;
  GElf_Word checksum;
  const char *link = dwelf_elf_gnu_debuglink(binary->own.elf, &checksum);
  char *folder = link ? realpath(path, NULL) : NULL;
  if (!folder) return;
  *strrchr(folder, '/') = '\0';
  const char *candidates[] = {JOIN(folder, "/", link), JOIN(folder, "/.debug/", link),
                              JOIN(DEBUG_FOLDER, folder, "/", link)};
  free(folder);
  for (size_t i = 0; i < sizeof candidates / sizeof *candidates; i++)
    if (try_debug_file(binary, candidates[i], checksum)) return;
}

bool open_binary(struct binary *binary, const char *path, const char *build_id) {
  elf_version(EV_CURRENT);
  *binary = (struct binary){.debug = {-1, NULL}};
  if (!open_elf(&binary->own, path)) return false;
  if (*build_id && strcasecmp(build_id, build_id_of(binary->own.elf)) != 0) return false;
  binary->dwarf = dwarf_of(binary->own.elf);
  if (!binary->dwarf) find_debug_file(binary, path);
  return true;
}

void close_binary(struct binary *binary) {
  dwarf_end(binary->dwarf);
  close_elf(&binary->debug);
  close_elf(&binary->own);
}
