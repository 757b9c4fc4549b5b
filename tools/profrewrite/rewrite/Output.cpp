#include "rewrite/Output.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include "overlay/overlay.h"

using namespace clang;

namespace profrewrite {

static constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF",
                                     FirstLine = "#include <prof/detail/rewritten.h>";

bool isRewritten(StringRef Text) {
  Text.consume_front(ByteOrderMark);
  return Text.consume_front(FirstLine);
}

std::string placeOf(const SourceManager &Sources, SourceLocation Where) {
  PresumedLoc Place = Sources.getPresumedLoc(Sources.getFileLoc(Where));
  if (Place.isInvalid()) return "";
  return (Twine(Place.getFilename()) + ":" + Twine(Place.getLine()) + ":" +
          Twine(Place.getColumn()) + ": ")
      .str();
}

static std::string newlineOf(StringRef Text) { return Text.contains("\r\n") ? "\r\n" : "\n"; }

// The last line may lack its newline, or end with a backslash.
static std::string newTextOfSource(const Unit &Source, const std::string &Ending) {
  std::string Text = Source.Text.apply(Source.Sources.getMainFileID()), Newline = newlineOf(Text);
  return Ending.empty() ? Text : Text + Newline + Newline + Ending + Newline;
}

void printSource(const Unit &Source, StringRef Name, const std::string &Ending) {
  std::string Whole = newTextOfSource(Source, Ending), Newline = newlineOf(Whole);
  StringRef Text = Whole;
  if (Text.consume_front(ByteOrderMark)) llvm::outs() << ByteOrderMark;
  llvm::outs() << FirstLine << Newline << "#line 1 " << asStringLiteral(Name) << Newline << Text;
}

static std::string identityOf(const SourceManager &Sources, FileID File) {
  const llvm::sys::fs::UniqueID &Identity = Sources.getFileEntryForID(File)->getUniqueID();
  std::string Name;
  llvm::raw_string_ostream(Name) << llvm::format(OVERLAY_IDENTITY, uintmax_t{Identity.getDevice()},
                                                 uintmax_t{Identity.getFile()});
  return Name;
}

static llvm::Error writeFile(const std::string &Path, StringRef Text) {
  std::error_code Failure;
  llvm::raw_fd_ostream Out(Path, Failure);
  if (!Failure) {
    Out << Text;
    Out.close();
    Failure = Out.error();
    Out.clear_error();
  }
  return Failure ? llvm::createFileError(Path, Failure) : llvm::Error::success();
}

static std::string movedLines(const Unit &Source) {
  std::string Lines;
  for (SourceLocation Change : Source.Text.movingChanges())
    if (PresumedLoc Place = Source.Sources.getPresumedLoc(Change); Place.isValid())
      Lines +=
          (llvm::sys::path::filename(Place.getFilename()) + ":" + Twine(Place.getLine()) + ":\n")
              .str();
  return Lines;
}

llvm::Error writeOverlay(const Unit &Source, StringRef Folder, const std::string &Ending,
                         bool IsAsked, ArrayRef<SourceLocation> Hidden) {
  const SourceManager &Sources = Source.Sources;
  // The warnings come first, since gcc remarks on a dependency that is newer than its source.
  std::vector<std::pair<std::string, std::string>> Files;
  for (SourceLocation Where : Hidden) {
    std::string Name = OVERLAY_UNSEEN + std::to_string(Files.size());
    Source.Text.insertBefore(Where, " PROF_REWRITTEN_UNSEEN(" +
                                        asStringLiteral("GCC dependency \"" + Name + "\"") + ") ");
    Files.emplace_back(Name, placeOf(Sources, Where) +
                                 "warning: profrewrite: this is not profiled: a conditional "
                                 "hides it from Clang, which finds the ranges\n");
  }
  if (Ending.empty() && Source.Text.files().empty()) return llvm::Error::success();

  Files.emplace_back(OVERLAY_MOVED, movedLines(Source));
  if (IsAsked) Files.emplace_back(OVERLAY_ASKED, "");
  std::string Main = identityOf(Sources, Sources.getMainFileID());
  Files.emplace_back(Main, newTextOfSource(Source, Ending));
  for (FileID File : Source.Text.files())
    if (std::string Identity = identityOf(Sources, File); Identity != Main)
      Files.emplace_back(Identity, Source.Text.apply(File));

  std::string Own = (Folder + "/" + Main + "/").str();
  if (std::error_code Failure = llvm::sys::fs::create_directory(Own))
    return llvm::createFileError(Own, Failure);
  for (const auto &[Name, Text] : Files)
    if (llvm::Error Failure = writeFile(Own + Name, Text)) return Failure;
  return llvm::Error::success();
}

} // namespace profrewrite
