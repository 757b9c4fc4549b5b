#include "select/Headers.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace profrewrite {

static std::vector<std::string> SystemFolders;
static llvm::DenseMap<FileID, bool> IsPrecompiledOwnHeader;

static std::string realPathOf(StringRef Path) {
  SmallString<256> Real;
  return llvm::sys::fs::real_path(Path, Real) ? Path.str() : Real.str().str();
}

void noteSystemFolders(const HeaderSearchOptions &Options) {
  IsPrecompiledOwnHeader.clear();
  SystemFolders = {Options.ResourceDir};
  for (const HeaderSearchOptions::Entry &Folder : Options.UserEntries)
    if (Folder.Group >= frontend::System) SystemFolders.push_back(Folder.Path);
}

static bool isInSystemFolder(StringRef File) {
  std::string Real = realPathOf(File);
  return llvm::any_of(SystemFolders, [&](StringRef Folder) {
    return StringRef(Real).consume_front(realPathOf(Folder) + "/");
  });
}

// CMake's file says that it is a system header, and Clang passes that on to all that it includes.
static bool isIncludedByCMake(const SourceManager &Sources, SourceLocation Where) {
  for (; Where.isValid(); Where = Sources.getIncludeLoc(Sources.getFileID(Where)))
    if (llvm::sys::path::stem(Sources.getFilename(Where)) == "cmake_pch") return true;
  return false;
}

bool isInSystemHeader(const SourceManager &Sources, SourceLocation Where) {
  if (!Sources.isInSystemHeader(Where)) return false;
  Where = Sources.getExpansionLoc(Where);
  auto [Answer, IsNew] = IsPrecompiledOwnHeader.try_emplace(Sources.getFileID(Where), false);
  if (IsNew)
    Answer->second =
        isIncludedByCMake(Sources, Where) && !isInSystemFolder(Sources.getFilename(Where));
  return !Answer->second;
}

bool isInCudaToolkit(const SourceManager &Sources, SourceLocation Where) {
  static llvm::StringMap<bool> Answers;
  PresumedLoc Place = Sources.getPresumedLoc(Where);
  if (Place.isInvalid()) return false;
  StringRef Path = Place.getFilename();
  auto [Answer, IsNew] = Answers.try_emplace(Path, false);
  while (IsNew && !Answer->second && !(Path = llvm::sys::path::parent_path(Path)).empty())
    Answer->second = llvm::sys::fs::exists(Path + "/crt/host_runtime.h");
  return Answer->second;
}

} // namespace profrewrite
