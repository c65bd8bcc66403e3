// The in-memory loader links an interpreted program as it does a compiled one. The only difference is
// that each function's code is a jump to a libffi closure, so its address serves C and the interpreter alike.
#include "tools/interpreter/interpreter.h"

#include <algorithm>

#include "driver/compilation.h"
#include "driver/errors.h"
#include "driver/program_parts.h"
#include "engine/ir/reachability.h"
#include "engine/plugin/target.h"
#include "isa/portable/opcodes.h"
#include "object/file_formats.h"
#include "tools/interpreter/activation.h"
#include "tools/interpreter/call_shape.h"

namespace usm {
namespace interpreter {
namespace {

using Kind = Callee::Kind;

// These save or switch the host's stack and registers, which are not those of the interpreted program.
constexpr std::pair<std::string_view, Kind> intercepted[] = {
    {"setjmp", Kind::SetJumpWithMask},     {"_setjmp", Kind::SetJump},
    {"__sigsetjmp", Kind::SetJumpAsAsked}, {"longjmp", Kind::LongJump},
    {"_longjmp", Kind::LongJump},          {"siglongjmp", Kind::LongJump},
    {"__longjmp_chk", Kind::LongJump},     {"vfork", Kind::Fork},
    {"getcontext", Kind::Refused},         {"setcontext", Kind::Refused},
    {"swapcontext", Kind::Refused},        {"__pthread_register_cancel", Kind::Refused}};

class Linker {
 public:
  Linker(Machine& machine, const Module& module, const TargetMachine& host)
      : object(newObjectFile(module, host)), machine_(machine), module_(module) {
    isNamed_.assign(module.symbols.size());
  }

  void add(const Function& function) {
    Machine::Entrance& entrance = machine_.entrances.emplace_back(
        Machine::Entrance{&machine_, function.symbolId(), translate(function, machine_.shapes)});
    void* entry = nullptr;
    entrance.closure.reset(static_cast<ffi_closure*>(ffi_closure_alloc(sizeof(ffi_closure), &entry)));
    if (!entrance.closure || ffi_prep_closure_loc(entrance.closure.get(), &entrance.routine.shape->interface,
                                                  Activation::enter, &entrance, entry) != FFI_OK) {
      fail(function.symbol().location, "libffi cannot make a closure for '{}'", function.symbol().name);
    }
    MachineCode code;
    code.bytes.resize(object.format.stubSize);
    object.format.writeStub(code.bytes.data(), reinterpret_cast<uintptr_t>(entry));
    askForAddresses(entrance.routine, code);
    object.addFunction(function.symbolId(), code);
  }

  void bind(const Image& image) {
    machine_.image = &image;
    for (const Machine::Entrance& entrance : machine_.entrances)
      machine_.callees.push_back(
          {numberOf(image.addressOf(entrance.symbol)), Kind::Routine, &entrance.routine});
    for (const auto& [name, kind] : intercepted) {
      const SymbolId id = module_.find(name);
      if (id && !module_.symbols[id].isDefined && image.addressOf(id) != nullptr)
        machine_.callees.push_back({numberOf(image.addressOf(id)), kind, nullptr, name});
    }
    std::ranges::sort(machine_.callees, {}, &Callee::address);
    for (Machine::Entrance& entrance : machine_.entrances) bind(entrance.routine, image);
  }

  ObjectFile object;

 private:
  // The loader looks only for the names that something refers to.
  void askForAddresses(const Routine& routine, MachineCode& code) {
    for (const Operand& operand : routine.operands) {
      if (!operand.isSymbol() || module_.symbols[operand.symbol()].isDefined) continue;
      if (std::exchange(isNamed_[operand.symbol()], 1) != 0) continue;
      code.fixups.push_back({code.bytes.size(), fixup::Address64, Fixup::To::Symbol, operand.id});
      code.bytes.resize(code.bytes.size() + sizeof(void*));
    }
  }

  void bind(Routine& routine, const Image& image) const {
    for (Operand& operand : routine.operands) {
      if (!operand.isSymbol() || module_.symbols[operand.symbol()].isThreadLocal) continue;
      const uint64_t address = reinterpret_cast<uintptr_t>(image.addressOf(operand.symbol())) +
                               static_cast<uint64_t>(operand.value);
      operand.replaceValue(Operand::immediate(Type::I64, static_cast<int64_t>(address)));
    }
    for (Step& step : routine.steps) {
      if (portable::isCall(step.opcode)) step.callee = machine_.findCallee(step.uses[0].value);
    }
  }

  Machine& machine_;
  const Module& module_;
  IdVector<SymbolId, uint8_t> isNamed_;
};

void checkInterpretable(const Module& module) {
  if (module.isa != module.portableIsa)
    fail({}, "the input is machine code for {}, which cannot be interpreted", module.isa->name);
  if (!module.assembly.empty()) fail(module.assembly.front().location, "assembly cannot be interpreted");
  if (!module.targetName.empty() && module.targetName != hostTarget())
    fail({}, "the input was made for {}, and cannot be interpreted on {}", module.targetName, hostTarget());
  for (const Alias& alias : module.aliases) {
    if (const Symbol& symbol = module.symbols[alias.symbol]; symbol.isIndirect)
      fail(symbol.location, "the ifunc '{}' cannot be interpreted: use --run", symbol.name);
  }
}

Program prepare(const Source& source, Options options, FaultHandler onFault) {
  if (!canInterpretOnHost()) refuseCall("the interpreter does not run on {}", hostTarget());
  if (!options.target.empty() && options.target != hostTarget())
    refuseCall("code for {} cannot be interpreted on {}", options.target, hostTarget());
  options.threads = 1;
  Compilation compilation(source, Product::Portable, options);
  const Job& job = compilation.job;
  checkInterpretable(job.module);
  adaptToMemory(compilation.job.module);
  forgetAvailableDefinitions(compilation.job.module);

  const auto machine = std::make_shared<Machine>();
  machine->stacks.add(sizeof(Stack) + Stack::sizeLimit, alignof(Stack));
  if (onFault) {
    machine->onFault = [source, handler = std::move(onFault)](const CompileError& error) {
      handler(diagnose(error, source));
    };
  }
  Linker linker(*machine, job.module, TargetMachine(job.registry->requireIsa(hostTarget())));
  compilation.stream(
      {[&](size_t, const Function& function, Workspace&, FunctionOutput&) { linker.add(function); },
       [](size_t, const FunctionOutput&) {}});
  linker.object.addData();
  auto parts = std::make_unique<Program::Parts>(
      source, std::make_unique<LoadedCode>(std::move(linker.object), options));
  parts->interpreter = machine;
  linker.bind(parts->code->image);
  machine->loadGuards(options);
  compilation.reportStatistics();
  return Program(std::move(parts));
}

}  // namespace
}  // namespace interpreter

Result<Program> interpret(const Source& source, const Options& options, FaultHandler onFault) {
  return catchErrors(source, [&] { return interpreter::prepare(source, options, std::move(onFault)); });
}

bool canInterpretOnHost() { return interpreter::knowsHostConvention; }

}  // namespace usm
