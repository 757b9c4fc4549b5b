// Reads what the linker has made.
#include "rewrite/rewrite.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/MemoryBuffer.h"

namespace profrewrite {

// A weak reference needs nothing.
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
    if (Flags && Name && !Name->empty() &&
        (*Flags & (SymbolRef::SF_Undefined | SymbolRef::SF_Weak)) ==
            (Undefined ? SymbolRef::SF_Undefined : SymbolRef::SF_None))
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
