#include "engine/plugin/plugin.h"

#include "engine/plugin/registry.h"
#include "isa/x86_64/instructions.h"
#include "isa/x86_64/target.h"

namespace usm::x86_64 {
namespace {

constexpr std::array<std::string_view, 2> modifierNames{"got", "gottpoff"};

class X86Target final : public Target {
 public:
  const RegisterFile& registerFile() const override { return x86_64::registerFile(); }
  const ObjectFormat& objectFormat() const override { return x86_64::objectFormat(); }
  std::span<const std::string_view> symbolModifiers() const override { return modifierNames; }
  bool canEncode(const Function& function, InstructionId id, const OpcodeRow& row) const override {
    return x86_64::canEncode(function, id, row);
  }
  void select(Function& function, PassContext& context) const override {
    selectInstructions(function, context);
  }
  void allocate(Function& function, PassContext& context) const override {
    allocateRegisters(function, context);
  }
  void buildFrame(Function& function, PassContext& context) const override {
    x86_64::buildFrame(function, context);
  }
  void encode(const Function& function, CodeBuffer& code) const override { x86_64::encode(function, code); }
  void printAssembly(const Function& function, AssemblyText& text, Workspace& /*workspace*/) const override {
    x86_64::printAssembly(function, text);
  }
};

void install(Registry& registry) {
  registry.addIsa({.name = "x86_64",
                   .rows = rows(),
                   .jumpRow = static_cast<Opcode>(rowFor(Op::Jmp)),
                   .newScheme = newScheme},
                  std::make_unique<X86Target>());
}

constexpr Plugin plugin{.name = "x86_64", .install = install};

}  // namespace
}  // namespace usm::x86_64

const usm::Plugin* usmPlugin() { return &usm::x86_64::plugin; }
