#include "engine/plugin/plugin.h"

#include "engine/plugin/registry.h"
#include "isa/riscv64/instructions.h"
#include "isa/riscv64/target.h"

namespace usm::riscv64 {
namespace {

constexpr std::array<std::string_view, 2> modifierNames{"got", "gottprel"};

class RiscvTarget final : public Target {
 public:
  const RegisterFile& registerFile() const override { return riscv64::registerFile(); }
  const ObjectFormat& objectFormat() const override { return riscv64::objectFormat(); }
  std::span<const std::string_view> symbolModifiers() const override { return modifierNames; }
  bool canEncode(const Function& function, InstructionId id, const OpcodeRow& row) const override {
    return riscv64::canEncode(function, id, row);
  }
  void select(Function& function, PassContext& context) const override {
    selectInstructions(function, context);
  }
  void allocate(Function& function, PassContext& context) const override {
    allocateRegisters(function, context);
  }
  void buildFrame(Function& function, PassContext& context) const override {
    riscv64::buildFrame(function, context);
  }
  void encode(const Function& function, CodeBuffer& code) const override { riscv64::encode(function, code); }
  void printAssembly(const Function& function, AssemblyText& text, Workspace& workspace) const override {
    riscv64::printAssembly(function, text, workspace);
  }
};

void install(Registry& registry) {
  registry.addIsa({.name = "riscv64",
                   .rows = rows(),
                   .jumpRow = static_cast<Opcode>(rowFor(Op::J)),
                   .newScheme = newScheme},
                  std::make_unique<RiscvTarget>());
}

constexpr Plugin plugin{.name = "riscv64", .install = install};

}  // namespace
}  // namespace usm::riscv64

const usm::Plugin* usmPlugin() { return &usm::riscv64::plugin; }
