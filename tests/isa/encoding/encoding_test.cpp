// Every row of a target's table encodes to what the GNU assembler makes of its printed text.
//
// Code that names symbols is compared as it stands in the two objects, relocations included. The rest is
// compared after linking, since an assembler may leave even a jump within a function to the linker.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "driver/job.h"
#include "engine/code/code_buffer.h"
#include "engine/code/runtime_symbols.h"
#include "engine/plugin/registry.h"
#include "object/elf/assembly_writer.h"
#include "object/elf/elf_writer.h"
#include "object/file_formats.h"
#include "tests/isa/encoding/elf_functions.h"
#include "tests/isa/encoding/instances.h"
#include "tests/support/files.h"
#include "tests/support/targets.h"

namespace usm::test {
namespace {

// The instructions of one function. Only the last may be a terminator.
struct Group {
  std::vector<Instance> instances;
  size_t fillerCount = 0;  // of instructions that lie between them and the last block

  bool namesASymbol() const { return instances.front().namesASymbol(); }
};

struct Mismatch {
  const Group* group;
  std::string description;
};

std::string describe(const ElfFunction& function) {
  const std::vector<uint8_t> bytes(
      function.bytes.begin(), function.bytes.begin() + std::min<ptrdiff_t>(std::ssize(function.bytes), 40));
  return fmt::format("{} bytes, {:02x}; {}", function.bytes.size(), fmt::join(bytes, " "),
                     fmt::join(function.relocations, "; "));
}

class Encoding : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!isInstalled(toolchain_.compiler)) GTEST_SKIP() << "needs " << toolchain_.compiler;
  }

  // An assembler refuses to use one symbol as both thread-local and not, so each modifier has its own.
  std::vector<Operand> declareSymbols(Module& module) const {
    const SymbolId local = module.intern("local", {});
    module.symbols[local] = {
        .name = "local", .kind = Symbol::Kind::Data, .linkage = Linkage::Local, .isDefined = true};
    module.data.push_back({.symbol = local, .alignment = 16});
    module.data.back().appendZeros(16);
    std::vector<Operand> symbols{Operand::of(module.intern("external", {})), Operand::of(local)};
    for (size_t i = 0; i < isa_.target->symbolModifiers.size(); i++) {
      const SymbolId id = module.intern(module.keep(fmt::format("external{}", i)), {});
      symbols.push_back(Operand::of(id).withDetail(static_cast<uint8_t>(i)));
    }
    // For the rows that take no other.
    module.symbols[module.intern("perThread", {})].isThreadLocal = true;
    runtime::declare(module, *isa_.target);
    for (size_t i = 0, count = symbols.size(); i < count; i++) {
      for (const int64_t offset : {16, -4096, 0xFFFF0}) symbols.push_back(symbols[i].withValue(offset));
    }
    return symbols;
  }

  // A target may refuse a function as a whole, such as one that itself uses the scratch register that one of
  // its instructions needs. Those instructions are then taken one by one.
  size_t addUnlessRefused(const Group& group) {
    Function function;
    function.reset(module_, SymbolId(0));
    build(group, function);
    try {
      CodeBuffer buffer;
      buffer.reset(function.blockCount());
      isa_.target->encode(function, buffer);
      return groups_.emplace_back(group).instances.size();
    } catch (const CompileError&) {
      if (group.instances.size() == 1) return 0;
      size_t count = 0;
      for (const Instance& instance : group.instances) count += addUnlessRefused({{instance}});
      return count;
    }
  }

  // Returns the number of instances that will be compared.
  size_t addGroups(const OpcodeRow& row, const std::vector<Instance>& instances) {
    const size_t groupSize = row.has(trait::Terminator) ? 1 : 64;
    size_t count = 0;
    std::array<Group, 2> open;  // by whether they name symbols
    for (const Instance& instance : instances) {
      Group& group = open[instance.namesASymbol() ? 1 : 0];
      group.instances.push_back(instance);
      if (group.instances.size() == groupSize) count += addUnlessRefused(std::exchange(group, {}));
    }
    for (const Group& group : open) count += group.instances.empty() ? 0 : addUnlessRefused(group);

    const auto jumpsOverFiller = [](const Instance& instance) {
      return std::ranges::count(instance.operands, Operand::of(BlockId(instanceBlockCount - 1))) != 0;
    };
    if (const auto jump = std::ranges::find_if(instances, jumpsOverFiller); jump != instances.end()) {
      for (const size_t filler : {40, 150, 1100, 2100, 17000}) groups_.push_back({{*jump}, filler});
    }
    return count;
  }

  // An instance of the first row that has all of the traits and no others but those in `ignored`.
  Instance firstInstanceWith(uint32_t traits, uint32_t ignored) const {
    const auto row = std::ranges::find_if(
        isa_.rows, [&](const OpcodeRow& it) { return (it.traits & ~ignored) == traits; });
    if (row == isa_.rows.end()) throw std::runtime_error("the target has no plain row, or no return");
    return instancesOf(module_, row - isa_.rows.begin(), symbols_).at(0);
  }

  void build(const Group& group, Function& function) const {
    for (size_t i = 0; i < instanceBlockCount; i++) function.editLayout().push_back(function.addBlock());
    for (const Instance& instance : group.instances) instance.appendTo(function, BlockId(0));
    for (size_t i = 0; i < group.fillerCount; i++) filler_.appendTo(function, BlockId(1));
    for (size_t i = 0; i < instanceBlockCount; i++) {
      const InstructionId last = function[BlockId(i)].last;
      if (last && function.rowOf(last).has(trait::Terminator)) continue;
      if (i + 1 < instanceBlockCount) {
        function.appendJump(BlockId(i), BlockId(i + 1), {});
      } else {
        ending_.appendTo(function, BlockId(i));
      }
    }
  }

  // Writes ours.o and theirs.s, and returns the text of each function.
  std::vector<std::string> writeBothWays(const std::vector<Group>& groups) const {
    Module module("", isa_, registry_->rows());
    declareSymbols(module);
    for (size_t i = 0; i < groups.size(); i++) {
      const SymbolId id = module.intern(module.keep(fmt::format("group{}", i)), {});
      module.symbols[id].kind = Symbol::Kind::Function;
      module.symbols[id].isDefined = true;
      module.symbols[id].section = groups[i].namesASymbol() ? ".text.unlinked" : "";
      module.functions.push_back({id});
    }

    ObjectFile object = newObjectFile(module, TargetMachine(isa_));
    const AssemblyWriter writer(module, *isa_.target);
    std::vector<std::string> texts(groups.size());
    Workspace workspace;
    Function function;
    CodeBuffer buffer;
    for (size_t i = 0; i < groups.size(); i++) {
      function.reset(module, module.functions[i].symbol);
      build(groups[i], function);
      MachineCode code;
      buffer.reset(function.blockCount());
      isa_.target->encode(function, buffer);
      buffer.finish(code, {});
      object.addFunction(function.symbolId(), code);
      writer.writeFunction(function, workspace, texts[i]);
    }
    object.addData();
    folder_.write("ours.o", writeElf(std::move(object)).str());

    std::string assembly;
    writer.writeHead(assembly);
    for (const std::string& text : texts) assembly += text;
    writer.writeTail({}, assembly);
    folder_.write("theirs.s", assembly);
    return texts;
  }

  void runCompiler(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), toolchain_.compiler);
    const ProcessResult result = runProcess(arguments, {.directory = folder_.path()});
    if (result.status != 0) throw std::runtime_error(testing::PrintToString(result));
  }

  std::map<std::string, ElfFunction> functionsOf(const std::string& object) const {
    runCompiler({"-static", "-nostdlib", "-T",
                 folder_.write("script",
                               "SECTIONS { .text : { *(.text) } .rodata 0x8000000 : { *(.rodata.*) } "
                               "/DISCARD/ : { *(.text.unlinked) } }"),
                 "-Wl,--no-relax,--build-id=none", object, "-o", object + ".linked"});
    std::map<std::string, ElfFunction> functions = readElfFunctions(folder_.pathOf(object + ".linked"));
    functions.merge(readElfFunctions(folder_.pathOf(object)));
    return functions;
  }

  std::vector<Mismatch> compare(const std::vector<Group>& groups) const {
    const std::vector<std::string> texts = writeBothWays(groups);
    runCompiler({"-c", "-Wa,--fatal-warnings", "theirs.s", "-o", "theirs.o"});
    const auto ours = functionsOf("ours.o");
    const auto theirs = functionsOf("theirs.o");
    EXPECT_TRUE(readElfConstants(folder_.pathOf("ours.o.linked")) ==
                readElfConstants(folder_.pathOf("theirs.o.linked")))
        << "the constants or jump tables differ";
    std::vector<Mismatch> mismatches;
    for (size_t i = 0; i < groups.size(); i++) {
      const std::string name = fmt::format("group{}", i);
      if (ours.at(name) == theirs.at(name) && !ours.at(name).bytes.empty()) continue;
      mismatches.push_back({&groups[i], fmt::format("{}\nours:   {}\ntheirs: {}",
                                                    texts[i].substr(texts[i].find(name + ":"), 400),
                                                    describe(ours.at(name)), describe(theirs.at(name)))});
    }
    return mismatches;
  }

  const Toolchain toolchain_ = Toolchain::of(GetParam());
  const std::unique_ptr<Registry> registry_ = newRegistry({});
  const Isa& isa_ = registry_->requireIsa(GetParam());
  const TemporaryFolder folder_;
  std::vector<Group> groups_;
  Module module_{"", isa_, registry_->rows()};
  const std::vector<Operand> symbols_ = declareSymbols(module_);
  const Instance filler_ = firstInstanceWith(0, trait::Commutative);
  const Instance ending_ = firstInstanceWith(trait::Return, ~(trait::Return | trait::Call));
};

TEST_P(Encoding, EveryRowGivesTheAssemblersBytesAndRelocations) {
  size_t instanceCount = 0;
  for (size_t row = 0; row < isa_.rows.size(); row++) {
    std::vector<Instance> instances = instancesOf(module_, row, symbols_);
    if (instances.empty()) instances = instancesOf(module_, row, {Operand::of(module_.find("perThread"))});
    const size_t count = addGroups(isa_.rows[row], instances);
    EXPECT_NE(count, 0) << "no operands suit row " << row << ", " << isa_.rows[row].name();
    instanceCount += count;
  }
  fmt::print("{} rows, {} instructions\n", isa_.rows.size(), instanceCount);

  // To say which instructions are at fault, those of a group that differs are tried again one by one.
  const std::vector<Mismatch> mismatches = compare(groups_);
  if (mismatches.empty()) return;
  ADD_FAILURE() << mismatches.size() << " functions differ, such as " << mismatches.front().description;
  std::vector<Group> singles;
  for (const Mismatch& mismatch : mismatches) {
    for (const Instance& instance : mismatch.group->instances)
      singles.push_back({{instance}, mismatch.group->fillerCount});
  }
  std::set<size_t> reportedRows;
  for (const Mismatch& mismatch : compare(singles)) {
    if (reportedRows.insert(mismatch.group->instances.front().row).second && reportedRows.size() <= 20)
      ADD_FAILURE() << mismatch.description;
  }
}

INSTANTIATE_TEST_SUITE_P(, Encoding, testing::ValuesIn(builtTargets()),
                         [](const auto& target) { return target.param; });

}  // namespace
}  // namespace usm::test
