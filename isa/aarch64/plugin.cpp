#include "engine/plugin/plugin.h"

#include "engine/plugin/registry.h"
#include "isa/aarch64/instructions.h"
#include "isa/aarch64/target.h"

namespace usm::aarch64 {
namespace {

class ArmTarget final : public Target {
 public:
  const RegisterFile& registerFile() const override { return aarch64::registerFile(); }
  const ObjectFormat& objectFormat() const override { return aarch64::objectFormat(); }
  std::span<const std::string_view> symbolModifiers() const override { return modifier::names; }
  bool canEncode(const Function& function, InstructionId id, const OpcodeRow& row) const override {
    return aarch64::canEncode(function, id, row);
  }
  void select(Function& function, PassContext& context) const override {
    selectInstructions(function, context);
  }
  void allocate(Function& function, PassContext& context) const override {
    allocateRegisters(function, context);
  }
  void buildFrame(Function& function, PassContext& context) const override {
    aarch64::buildFrame(function, context);
  }
  void encode(const Function& function, CodeBuffer& code) const override { aarch64::encode(function, code); }
  void printAssembly(const Function& function, AssemblyText& text, Workspace& workspace) const override {
    aarch64::printAssembly(function, text, workspace);
  }
};

void install(Registry& registry) {
  registry.addIsa({.name = "aarch64",
                   .rows = rows(),
                   .jumpRow = static_cast<Opcode>(rowFor(Op::B)),
                   .newScheme = newScheme},
                  std::make_unique<ArmTarget>());
}

constexpr Plugin plugin{.name = "aarch64", .install = install};

}  // namespace
}  // namespace usm::aarch64

const usm::Plugin* usmPlugin() { return &usm::aarch64::plugin; }
