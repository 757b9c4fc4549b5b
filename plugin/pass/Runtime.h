// Emits calls on the runtime, as <prof/abi.h> defines them.
#ifndef PROFREWRITE_PASS_RUNTIME_H
#define PROFREWRITE_PASS_RUNTIME_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"

#include "Site.h"
#include "prof/abi.h"

namespace profrewrite {

/// Each call goes before the instruction given, behind an inline test of the gate.
class Runtime {
public:
  Runtime(llvm::Module &M, bool CallsDirectly);

  llvm::Value *begin(llvm::Instruction *Before, const Site &Where);
  void end(llvm::Instruction *Before, llvm::Value *Token);
  void marker(llvm::Instruction *Before, const Site &Where);
  llvm::Value *coroutine(llvm::Instruction *Before, const Site &Where);

  /// `Value` is an integer, a pointer, or null for none.
  llvm::Value *notify(llvm::Instruction *Before, prof_abi_event Event, llvm::Value *Value);

  /// For an event that is needed only if `Condition` is not zero.
  void notifyIf(llvm::Instruction *Before, llvm::Value *Condition, prof_abi_event Event,
                llvm::Value *Value);

  /// The address by which the runtime knows the current stack frame.
  llvm::Value *frame(llvm::Instruction *Before);

  /// The struct prof_abi_link of the executable or library that this module goes into.
  llvm::GlobalVariable *link();

  llvm::Constant *string(llvm::StringRef Text);

  llvm::PointerType *const BytePointer;
  llvm::IntegerType *const Int32, *const Int64;

private:
  /// In the order of struct prof_abi_link.
  enum Field { Gate, Begin, End, Marker, Coroutine, Notify, FieldCount };
  using Emitter = llvm::function_ref<llvm::Value *(llvm::IRBuilder<> &)>;

  llvm::FunctionType *typeOf(Field Entry) const;
  llvm::Value *load(llvm::IRBuilder<> &Builder, Field Entry, llvm::Type *Pointee);
  llvm::Value *call(llvm::IRBuilder<> &Builder, Field Entry, llvm::ArrayRef<llvm::Value *> Args);
  llvm::Value *loadGate(llvm::Instruction *Before);
  llvm::Value *isRecording(llvm::Instruction *Before);
  llvm::Value *emitIf(llvm::Instruction *Before, llvm::Value *NonZero, Emitter Emit);
  llvm::GlobalVariable *siteVariable(const Site &Where, unsigned IdleGate = 0);

  llvm::Module &M;
  const bool CallsDirectly;
  llvm::StringMap<llvm::Constant *> Strings;
};

/// Code that the pass adds belongs to the line that it stands at, or else to the function's.
struct BuilderAt : llvm::IRBuilder<> {
  explicit BuilderAt(llvm::Instruction *Before);
};

/// Moves the static allocas to the top, since splitting the entry block above one would make it
/// dynamic. Returns the instruction after them.
llvm::Instruction *gatherAllocas(llvm::Function &F);

/// A hidden definition of which the linker keeps one copy.
void makeShared(llvm::GlobalObject &Object);

} // namespace profrewrite

#endif
