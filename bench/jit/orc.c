/* LLJIT with no optimisation, on one thread, with one context for all modules. */
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>

#include "driver.h"

static LLVMOrcLLJITRef jit;
static LLVMOrcThreadSafeContextRef shared;
static LLVMOrcResourceTrackerRef tracker;

static void require(LLVMErrorRef error) {
  if (error == NULL) return;
  fprintf(stderr, "%s\n", LLVMGetErrorMessage(error));
  exit(1);
}

static void start(void) {
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  const char* triple = LLVMGetDefaultTargetTriple();
  LLVMTargetRef target = NULL;
  if (LLVMGetTargetFromTriple(triple, &target, NULL)) exit(1);
  LLVMTargetMachineRef machine =
      LLVMCreateTargetMachine(target, triple, "", "", LLVMCodeGenLevelNone, LLVMRelocPIC, LLVMCodeModelSmall);
  LLVMOrcLLJITBuilderRef builder = LLVMOrcCreateLLJITBuilder();
  LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(
      builder, LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(machine));
  require(LLVMOrcCreateLLJIT(&jit, builder));
  shared = LLVMOrcCreateNewThreadSafeContext();
  LLVMContextSetDiscardValueNames(LLVMOrcThreadSafeContextGetContext(shared), 1);
}

static Function compile(int64_t seed) {
  static const LLVMOpcode opcodes[] = {LLVMAdd, LLVMMul, LLVMXor, LLVMSub, LLVMAnd, LLVMOr};
  LLVMContextRef context = LLVMOrcThreadSafeContextGetContext(shared);
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("module", context);
  LLVMTypeRef word = LLVMInt64TypeInContext(context);
  LLVMValueRef f = LLVMAddFunction(module, "f", LLVMFunctionType(word, (LLVMTypeRef[]){word, word}, 2, 0));
  LLVMBasicBlockRef blocks[3];
  for (int i = 0; i < 3; i++) blocks[i] = LLVMAppendBasicBlockInContext(context, f, "");
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderAtEnd(builder, blocks[0]);
  LLVMBuildBr(builder, blocks[1]);
  LLVMPositionBuilderAtEnd(builder, blocks[1]);
  LLVMValueRef x = LLVMBuildPhi(builder, word, "");
  LLVMValueRef n = LLVMBuildPhi(builder, word, "");
  LLVMValueRef values[STEP_COUNT + 3] = {LLVMConstInt(word, (uint64_t)seed, 0), n, x};
  for (int i = 0; i < STEP_COUNT; i++)
    values[i + 3] =
        LLVMBuildBinOp(builder, opcodes[operation_of(i)], values[i + 2], values[second_operand(i)], "");
  LLVMValueRef fewer = LLVMBuildSub(builder, n, LLVMConstInt(word, 1, 0), "");
  LLVMAddIncoming(x, (LLVMValueRef[]){LLVMGetParam(f, 0), values[STEP_COUNT + 2]}, blocks, 2);
  LLVMAddIncoming(n, (LLVMValueRef[]){LLVMGetParam(f, 1), fewer}, blocks, 2);
  LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntNE, fewer, LLVMConstInt(word, 0, 0), ""), blocks[1],
                  blocks[2]);
  LLVMPositionBuilderAtEnd(builder, blocks[2]);
  LLVMBuildRet(builder, values[STEP_COUNT + 2]);
  LLVMDisposeBuilder(builder);

  tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(jit));
  require(LLVMOrcLLJITAddLLVMIRModuleWithRT(jit, tracker, LLVMOrcCreateNewThreadSafeModule(module, shared)));
  LLVMOrcExecutorAddress address = 0;
  require(LLVMOrcLLJITLookup(jit, &address, "f"));
  return (Function)address;
}

static void discard(void) {
  require(LLVMOrcResourceTrackerRemove(tracker));
  LLVMOrcReleaseResourceTracker(tracker);
}
