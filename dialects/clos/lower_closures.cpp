#include <algorithm>

#include "dialects/clos/dialect.h"

namespace usm::clos {
namespace {

// More than a jmp_buf of glibc's or musl's on any target.
constexpr int64_t jumpBufferSize = 512;

constexpr std::string_view library = R"(
func $64 @malloc $64

weak func $64 @clos_allocate $64 %size {
    $64 %memory = call @malloc %size
    jz unlikely %memory .exhausted
    ret %memory
.exhausted
    trap
}
)";

class Lowering {
 public:
  explicit Lowering(Editor& editor) : editor_(editor), clos_(editor.clos) {}

  void lower(Function& function) {
    // After longjmp, only memory is sure to hold what was last assigned.
    MemoryAccess saving{.isVolatile = function.mayReturnTwice()};
    forEachInstruction(function, [&](BlockId, InstructionId id) {
      if (clos_.opOf(function, id) == Op::SetJump) saving.isVolatile = true;
    });
    forEachInstruction(function, [&](BlockId block, InstructionId id) {
      const Op op = clos_.opOf(function, id);
      if (op == Op::Save || op == Op::Restore) {
        function[id].opcode = op == Op::Save ? portable::Store : portable::Load;
        function.setRecord(id, saving);
      } else if (op != Op::Foreign && replace(op, Builder::justBefore(function, block, id),
                                              copyOf(function.defs(id)), copyOf(function.uses(id)))) {
        function.remove(block, id);
      }
    });
  }

 private:
  bool replace(Op op, const Builder& builder, const std::vector<Operand>& defs, std::vector<Operand> uses) {
    switch (op) {
      case Op::Stack:
      case Op::Heap: build(builder, defs[0], uses, op == Op::Heap); break;
      case Op::Field:
        builder.add(portable::Load, defs, {builder.offset(uses[0], fieldSize * uses[1].value)});
        break;
      case Op::Call:
        uses.insert(uses.begin(), builder.compute(portable::Load, Type::I64, {uses[0]}));
        builder.add(portable::Call, defs, uses);
        break;
      case Op::Buffer:
        builder.add(portable::StackSlot, defs,
                    {word(fieldSize * uses[0].value + jumpBufferSize), word(fieldSize)});
        break;
      case Op::SetJump:
        builder.add(portable::Call, defs, {editor_.external("_setjmp", builder.location), uses[0]});
        break;
      case Op::LongJump:
        builder.add(
            portable::Call, {},
            {editor_.external("_longjmp", builder.location), uses[0], Operand::immediate(Type::I32, 1)});
        builder.add(portable::Trap, {}, {});
        break;
      default: return false;
    }
    return true;
  }

  Operand constantFor(const Operand& code, Location location) {
    const auto [entry, isNew] = constants_.try_emplace(code.isSymbol() ? code.symbol() : SymbolId());
    if (isNew) {
      Data data{.alignment = fieldSize};
      code.isSymbol() ? data.appendAddress(code.symbol(), 0) : data.appendZeros(fieldSize);
      const std::string_view name = code.isSymbol() ? editor_.module.symbols[code.symbol()].name : "unused";
      entry->second = editor_.addConstant(fmt::format("{}.closure", name), location, std::move(data));
    }
    return Operand::of(entry->second);
  }

  Operand allocator(const Builder& builder) {
    if (builder.function->symbol().neverAllocates)
      fail(builder.location, "this closure needs the heap, but the function is 'noalloc'");
    const SymbolId id = editor_.module.intern(allocatorName, builder.location);
    const Symbol& symbol = editor_.module.symbols[id];
    const std::vector<Parameter> oneWord{{Type::I64}};
    if (symbol.kind != Symbol::Kind::Unknown &&
        (symbol.signature.parameters != oneWord || symbol.signature.results != oneWord))
      fail(symbol.location, "the allocator has to be 'func $64 @{} $64'", allocatorName);
    return Operand::of(id);
  }

  // The reaper leaves `undef` in the fields that nothing reads.
  void build(const Builder& builder, const Operand& closure, std::vector<Operand>& fields, bool isOnHeap) {
    while (fields.size() > 1 && fields.back().isUndefined()) fields.pop_back();
    if (fields.size() == 1 && (fields[0].isUndefined() || (fields[0].isSymbol() && fields[0].value == 0))) {
      builder.add(core::Copy, {closure}, {constantFor(fields[0], builder.location)});
      return;
    }
    const Operand size = word(fieldSize * (std::ssize(fields) - 1 + fieldCountOf(fields.back().type)));
    isOnHeap ? builder.add(portable::Call, {closure}, {allocator(builder), size})
             : builder.add(portable::StackSlot, {closure}, {size, word(fieldSize)});
    for (size_t i = 0; i < fields.size(); i++) {
      if (!fields[i].isUndefined())
        builder.add(portable::Store, {},
                    {builder.offset(closure, fieldSize * static_cast<int64_t>(i)), fields[i]});
    }
  }

  Editor& editor_;
  const Clos& clos_;
  std::map<SymbolId, SymbolId> constants_;
};

}  // namespace

void lowerClosures(Editor& editor) {
  Lowering lowering(editor);
  for (Function& function : editor.bodies) lowering.lower(function);
  editor.retire(editor.clos.dialect());
  editor.linkSupport(library);
}

}  // namespace usm::clos
