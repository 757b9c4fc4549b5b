/* The least that the plugin's calls can cost: a runtime that returns at once. */
#include <prof/abi.h>

static uint64_t begin(struct prof_abi_site *site, const void *frame) {
  (void)frame;
  return (uintptr_t)site;
}

static void end(uint64_t token) { (void)token; }
static void marker(struct prof_abi_site *site) { (void)site; }
static uint64_t notify(uint32_t event, uint64_t value) { return event & value; }

void prof_abi_attach(struct prof_abi_link *link, uint32_t version, uint32_t flags) {
  static const uint32_t gate = PROF_ABI_GATE_OPEN;
  (void)version, (void)flags;
  *link = (struct prof_abi_link){
      .gate = &gate, .begin = begin, .end = end, .marker = marker, .notify = notify};
}
