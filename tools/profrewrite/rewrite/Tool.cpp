// Runs Clang on one source, through libTooling.
#include "rewrite/rewrite.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/DiagnosticIDs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Sema/Sema.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

#include "rewrite/Bodies.h"
#include "rewrite/Nvcc.h"
#include "rewrite/Output.h"
#include "rewrite/Rewriter.h"
#include "select/Headers.h"

using namespace clang;

namespace profrewrite {
namespace {

std::vector<std::string> listOf(char *const *Words) {
  std::vector<std::string> List;
  while (*Words) List.emplace_back(*Words++);
  return List;
}

/// Under the launcher the compiler is the judge of the code, so Clang's errors stop nothing.
class DiagnosticPrinter : public DiagnosticConsumer {
public:
  DiagnosticPrinter(bool IsLauncher, bool IsQuiet) : IsLauncher(IsLauncher), IsQuiet(IsQuiet) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Info) override {
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    bool HasPlace = Info.getLocation().isValid() && Info.hasSourceManager();
    std::string Place = HasPlace ? placeOf(Info.getSourceManager(), Info.getLocation()) : "";
    bool IsError = Level >= DiagnosticsEngine::Error;
    bool IsOurs = Info.getID() >= diag::DIAG_UPPER_LIMIT;
    if (IsOurs || (IsError && HasPlace && !IsLauncher)) {
      llvm::errs() << Place << nameOf(Level) << ": " << Message << "\n";
      HasMistake |= IsError;
    } else if (IsError && !HasPlace) {
      LastGeneralError = Message.str().str();
    } else if (IsError && !IsQuiet && (Level == DiagnosticsEngine::Fatal || mayHideRanges(Info)) &&
               Misreadings.size() < 5) {
      Misreadings.push_back(Place + "warning: profrewrite: ranges " +
                            (Misreadings.size() < 4 ? "here" : "from here on") +
                            " may be missing, since Clang, which finds them, cannot read this: " +
                            Message.c_str() + "\n");
    }
  }

  bool HasMistake = false;
  std::string LastGeneralError;
  std::vector<std::string> Misreadings;
  const CompilerInstance *Compiler = nullptr;

private:
  bool mayHideRanges(const Diagnostic &Info) const {
    return !isInSystemHeader(Info.getSourceManager(), Info.getLocation()) &&
           !(Compiler && Compiler->hasSema() && runsOnlyOnDevice(Compiler->getSema().CurContext));
  }

  static const char *nameOf(DiagnosticsEngine::Level Level) {
    return Level == DiagnosticsEngine::Note      ? "note"
           : Level == DiagnosticsEngine::Remark  ? "remark"
           : Level == DiagnosticsEngine::Warning ? "warning"
                                                 : "error";
  }

  const bool IsLauncher, IsQuiet;
};

class RewriteAction : public ASTFrontendAction {
public:
  RewriteAction(const rewrite_request &Request, DiagnosticPrinter &Printer, Reading &Result)
      : Request(Request), Printer(Printer), Result(Result) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    Arguments Args;
    Args.parse(listOf(Request.options));
    // After a fatal error, such as a missing header, Clang would instantiate no template.
    Compiler.getDiagnostics().setFatalsAsError(true);
    noteSystemFolders(Compiler.getHeaderSearchOpts());
    Printer.Compiler = &Compiler;
    if (Compiler.getLangOpts().CUDA) readAsNvccDoes(Compiler.getPreprocessor());
    return createRewriter(Request, Args, Compiler, Result);
  }

private:
  const rewrite_request &Request;
  DiagnosticPrinter &Printer;
  Reading &Result;
};

constexpr llvm::StringLiteral ExtraHeaders = "/profrewrite-extra-headers";

// Headers that gcc has and Clang lacks, such as omp.h. Clang cannot read gcc's copies of its own.
IntrusiveRefCntPtr<llvm::vfs::FileSystem> withExtraHeaders(const char *GccHeaders) {
  auto Extra = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  auto Add = [&](const Twine &Name, const std::string &Text) {
    Extra->addFile(ExtraHeaders + "/" + Name, 0, llvm::MemoryBuffer::getMemBufferCopy(Text));
  };
  // Older Clangs include these, which CUDA 13 no longer has.
  Add("texture_fetch_functions.h", "");
  std::error_code Failure;
  if (GccHeaders)
    for (llvm::sys::fs::recursive_directory_iterator Next(GccHeaders, Failure), End;
         !Failure && Next != End; Next.increment(Failure)) {
      StringRef Name = StringRef(Next->path()).drop_front(strlen(GccHeaders) + 1);
      if (llvm::sys::path::extension(Name) == ".h" &&
          !llvm::sys::fs::exists(CLANG_RESOURCE_FOLDER "/include/" + Name))
        Add(Name, "#include \"" + Next->path() + "\"\n");
    }
  auto Both =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  Both->pushOverlay(Extra);
  return Both;
}

rewrite_result runClang(const rewrite_request &Request) {
  std::vector<std::string> Command = {"clang",           "-fsyntax-only",
                                      "-resource-dir",   CLANG_RESOURCE_FOLDER,
                                      "-Wno-everything", "-ferror-limit=0"};
  llvm::append_range(Command, listOf(Request.flags));
  Command.insert(Command.end(), {"-idirafter", ExtraHeaders.str(), Request.source});

  Reading Result;
  DiagnosticPrinter Printer(Request.overlay_folder, llvm::is_contained(Command, "-w"));
  auto Files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(),
                                                      withExtraHeaders(Request.gcc_headers));
  tooling::ToolInvocation Invocation(
      Command, std::make_unique<RewriteAction>(Request, Printer, Result), Files.get());
  Invocation.setDiagnosticConsumer(&Printer);
  Invocation.run();
  if (Printer.HasMistake) return REWRITE_MISTAKE;
  if (Result.HasMissed) llvm::errs() << llvm::join(Printer.Misreadings, "");
  if (Result.IsFinished) return REWRITE_DONE;
  llvm::errs() << Request.source << ": note: Clang says: " << Printer.LastGeneralError << "\n";
  return REWRITE_NOT_READ;
}

bool complain(const Twine &Message) {
  llvm::errs() << "profrewrite: error: " << Message << "\n";
  return false;
}

} // namespace
} // namespace profrewrite

using namespace profrewrite;

rewrite_result rewrite_source(const rewrite_request *Request) {
  auto Original = llvm::MemoryBuffer::getFile(Request->source);
  if (!Original) {
    complain(Twine("cannot read ") + Request->source + ": " + Original.getError().message());
    return REWRITE_MISTAKE;
  }
  rewrite_result Result = REWRITE_DONE;
  if (!isRewritten((*Original)->getBuffer()))
    Result = runClang(*Request);
  else if (!Request->overlay_folder)
    llvm::outs() << (*Original)->getBuffer();
  llvm::outs().flush();
  if (!llvm::outs().has_error()) return Result;
  complain("cannot write to standard output: " + llvm::outs().error().message());
  llvm::outs().clear_error();
  return REWRITE_MISTAKE;
}

bool rewrite_check_options(char *const *Options) {
  std::vector<std::string> Mistakes = Arguments().parse(listOf(Options));
  for (const std::string &Mistake : Mistakes) complain(Mistake);
  return Mistakes.empty();
}

bool rewrite_find_command(const char *BuildFolder, const char *Source,
                          void (*AddWord)(void *List, const char *Word), void *List) {
  std::string Path = std::string(BuildFolder) + "/compile_commands.json", Failure;
  auto Database = tooling::JSONCompilationDatabase::loadFromFile(
      Path, Failure, tooling::JSONCommandLineSyntax::Gnu);
  if (!Database) return complain("cannot use " + Path + ": " + Failure);
  SmallString<256> Absolute;
  if (std::error_code Error = llvm::sys::fs::real_path(Source, Absolute))
    return complain(Twine("cannot read ") + Source + ": " + Error.message());
  std::vector<tooling::CompileCommand> Commands = Database->getCompileCommands(Absolute);
  if (Commands.empty() || Commands[0].CommandLine.empty())
    return complain(Path + " has no command for " + Source);
  if (llvm::sys::fs::set_current_path(Commands[0].Directory))
    return complain("cannot enter " + Commands[0].Directory + ", which " + Path + " names");
  for (const std::string &Word : Commands[0].CommandLine) AddWord(List, Word.c_str());
  return true;
}
