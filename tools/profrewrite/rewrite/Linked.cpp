// Reads what the linker has made.
#include "rewrite/rewrite.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/MemoryBuffer.h"

namespace profrewrite {

// A program that calls the API only if it is there wants it when profiled. Inserted code finds the
// runtime by itself.
static bool isOptional(llvm::StringRef Name) {
  return !Name.consume_front("prof_") || Name.consume_front("abi_");
}

static llvm::StringSet<> dynamicSymbols(const char *Path, bool Undefined) {
  using llvm::object::SymbolRef;
  llvm::StringSet<> Names;
  auto Opened = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(Path));
  auto *File =
      Opened ? llvm::dyn_cast<llvm::object::ELFObjectFileBase>(Opened->getBinary()) : nullptr;
  if (!File) return Names;
  for (const SymbolRef &Symbol : File->getDynamicSymbolIterators()) {
    auto Flags = llvm::expectedToOptional(Symbol.getFlags());
    auto Name = llvm::expectedToOptional(Symbol.getName());
    if (Flags && Name && !Name->empty() && ((*Flags & SymbolRef::SF_Undefined) != 0) == Undefined &&
        !(*Flags & SymbolRef::SF_Weak && isOptional(*Name)))
      Names.insert(*Name);
  }
  return Names;
}

} // namespace profrewrite

bool rewrite_needs_library(const char *Linked, const char *Library) {
  llvm::StringSet<> Offered = profrewrite::dynamicSymbols(Library, /*Undefined=*/false);
  return llvm::any_of(profrewrite::dynamicSymbols(Linked, /*Undefined=*/true),
                      [&](const auto &Needed) { return Offered.contains(Needed.getKey()); });
}

bool rewrite_holds_text(const char *Path, const char *Text) {
  auto File = llvm::MemoryBuffer::getFile(Path);
  return File && (*File)->getBuffer().contains(Text);
}
