// A block that only its own function jumps to gets ordinary edges. Any other becomes a closure on the stack,
// whose code writes its arguments to a jump buffer and calls longjmp. A jump is then a call that does not
// return.
#include "dialects/clos/dialect.h"
#include "engine/ir/def_use.h"

namespace usm::clos {
namespace {

class JumpLowering {
 public:
  JumpLowering(Editor& editor, Function& function)
      : editor_(editor), clos_(editor.clos), function_(function) {}

  void run() {
    definitions_.compute(function_);
    std::vector<BlockId> sites;
    InstructionId allocation;
    forEachInstruction(function_, [&](BlockId block, InstructionId id) {
      if (clos_.opOf(function_, id) == Op::Jump) lowerJump(block, id);
      if (isLanding(clos_.opOf(function_, id))) sites.push_back(block);
      if (function_[id].opcode == portable::Alloca) allocation = id;
    });
    for (const BlockId site : sites) {
      const InstructionId id = function_[site].last;
      const BlockId pad = function_.uses(id)[0].block();
      const InstructionId arguments = function_[pad].first;
      // longjmp would take back what has been allocated since setjmp.
      if (allocation && clos_.opOf(function_, id) != Op::Plain)
        fail(function_[allocation].location,
             "'alloca' is not supported in a function that another can jump into");
      clos_.opOf(function_, id) == Op::Plain ? connect(site, pad) : addSetJump(site, pad);
      function_.remove(pad, arguments);
      function_.remove(site, id);
    }
    if (!sites.empty()) normalizeControlFlow(function_, editor_.workspace);
  }

 private:
  void lowerJump(BlockId block, InstructionId id) {
    const std::vector<Operand> uses = copyOf(function_.uses(id));
    const InstructionId source = definitions_.of(uses[0]);
    const Op op = clos_.opOf(function_, source);
    const Builder builder = Builder::justBefore(function_, block, id);
    const BlockId pad = isLanding(op) ? function_.uses(source)[0].block() : BlockId();
    if (pad && !std::ranges::equal(std::span(uses).subspan(1), function_.defs(function_[pad].first), {},
                                   Operand::typeOf, Operand::typeOf))
      fail(builder.location, "the arguments differ from those that the block takes");
    if (op == Op::Plain) {
      builder.jump(pad);
      plainJumps_[pad].emplace_back(block, uses);
    } else {
      builder.add(clos_[Op::Call], {}, uses);
      builder.add(portable::Trap, {}, {});
    }
    function_.remove(block, id);
  }

  void connect(BlockId site, BlockId pad) {
    const InstructionId id = function_[site].last;
    const std::vector<Operand> defs = copyOf(function_.defs(function_[pad].first));
    const Builder builder = Builder::justBefore(function_, site, id);
    builder.add(core::Copy, {Operand(function_.defs(id)[0])}, {Operand::undefined(clos_.type())});
    builder.jump(function_.uses(id)[1].block());
    for (size_t i = 0; i < defs.size(); i++) {
      const InstructionId phi = function_.addPhi(pad, defs[i], plainJumps_[pad].size());
      for (const auto& [block, uses] : plainJumps_[pad]) function_.addPhiInput(phi, block, uses[i + 1]);
    }
  }

  // The arguments come first in a buffer.
  SymbolId addThrower(const std::vector<Operand>& arguments, BlockId pad, Location location) {
    Signature signature{.parameters = {{clos_.type()}}};
    for (const Operand& argument : arguments) signature.parameters.push_back({argument.type});
    const std::string name =
        fmt::format("{}.{}", function_.symbol().name, function_.nameOf(function_[pad].name));
    Function& thrower = editor_.addFunction(name, location, signature);
    editor_.module.symbols[thrower.symbolId()].options = function_.symbol().options;
    const Builder builder = Builder::inNewBlock(thrower, location);
    const Operand buffer = builder.compute(clos_[Op::Field], Type::I64, {thrower.parameters[0], word(1)});
    const std::vector<int64_t> fields = fieldsOf(arguments);
    for (size_t i = 0; i < arguments.size(); i++)
      builder.add(portable::Store, {}, {addressOf(builder, buffer, fields[i]), thrower.parameters[i + 1]});
    builder.add(clos_[Op::LongJump], {}, {addressOf(builder, buffer, fields.back())});
    return thrower.symbolId();
  }

  // The first field of each argument, and then the number of fields.
  static std::vector<int64_t> fieldsOf(const std::vector<Operand>& arguments) {
    std::vector<int64_t> fields{0};
    for (const Operand& argument : arguments) fields.push_back(fields.back() + fieldCountOf(argument.type));
    return fields;
  }

  static Operand addressOf(const Builder& builder, const Operand& buffer, int64_t field) {
    return builder.offset(buffer, fieldSize * field);
  }

  void addSetJump(BlockId site, BlockId pad) {
    const InstructionId id = function_[site].last;
    const std::vector<Operand> arguments = copyOf(function_.defs(function_[pad].first));
    const std::vector<Operand> operands = copyOf(function_.operands(id));
    const Builder builder = Builder::justBefore(function_, site, id);
    const std::vector<int64_t> fields = fieldsOf(arguments);
    const Operand buffer = builder.compute(clos_[Op::Buffer], Type::I64, {word(fields.back())});
    builder.add(clos_[Op::Stack], {operands[0]},
                {Operand::of(addThrower(arguments, pad, builder.location)), buffer});
    const Operand again =
        builder.compute(clos_[Op::SetJump], Type::I32, {addressOf(builder, buffer, fields.back())});
    builder.add(portable::JumpNotZero, {}, {again, operands[1], operands[2]});
    const Builder landing = Builder::justBefore(function_, pad, function_[pad].first);
    for (size_t i = 0; i < arguments.size(); i++)
      function_.setRecord(
          landing.add(portable::Load, {arguments[i]}, {addressOf(landing, buffer, fields[i])}),
          volatileAccess);
  }

  Editor& editor_;
  const Clos& clos_;
  Function& function_;
  Definitions definitions_;
  std::map<BlockId, std::vector<std::pair<BlockId, std::vector<Operand>>>> plainJumps_;  // by pad
};

}  // namespace

void lowerJumps(Editor& editor) {
  // What was written as `clos.plain` may not be.
  classifyValues(editor);
  for (Function& function : editor.bodies) JumpLowering(editor, function).run();
}

}  // namespace usm::clos
