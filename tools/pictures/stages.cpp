#include "tools/pictures/stages.h"

#include "engine/plugin/target.h"
#include "formats/usm/lexer.h"
#include "formats/usm/local_names.h"
#include "formats/usm/printer.h"
#include "tools/pictures/graph.h"

namespace usm {

std::string valueElement(size_t value, bool isDefinition, std::string_view html) {
  return fmt::format(R"(<{0} data-value="{1}">{2}</{0}>)", isDefinition ? "dfn" : "var", value, html);
}

size_t StageRecorder::find(std::string_view name) const {
  const auto found = byName_.find(name);
  return found != byName_.end() ? found->second : none;
}

void StageRecorder::nameValues(Function& function) {
  const text::LocalNames printed(function);
  for (RegisterId id(0); id.index < function.registers.size(); id.index++) {
    std::string name = printed.registers[id];
    Register& reg = function.registers[id];
    const std::string_view old = function.nameOf(reg.name);
    size_t origin = find(old);
    if (origin != none && values[origin].name.data() != old.data()) origin = none;
    if (name.empty() || (origin != none && name == old)) continue;
    const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    const bool isMachine = reg.home != noMachineRegister &&
                           name == function.isa->target->registerFile().registers[reg.home].name;
    if (isMachine) continue;
    while (byName_.contains(name))
      name = fmt::format("{}{}{}", stem, stem.empty() || stem.ends_with('_') ? "" : "_", counters_[stem]++);
    const std::string_view kept = values.emplace_back(Value{name, origin}).name;
    byName_[kept] = values.size() - 1;
    reg.name = function.addName(kept);
    reg.isVersion = false;
  }
}

std::vector<size_t> StageRecorder::valuesOf(const Function& function, InstructionId id) {
  const auto operands = function.operands(id);
  std::vector<size_t> found(operands.size(), none);
  if (!function.isAllocated) {
    for (size_t i = 0; i < operands.size(); i++) {
      if (operands[i].isRegister())
        found[i] = find(function.nameOf(function.registers[operands[i].reg()].name));
    }
    return beforeAllocation_[id] = found;
  }
  if (id.index >= beforeAllocation_.size() || beforeAllocation_[id].size() != operands.size()) return found;
  found = beforeAllocation_[id];
  const Instruction& instruction = function[id];
  if ((instruction.flags & Instruction::Swapped) != 0 && function.rowOf(id).has(trait::Commutative))
    std::swap(found[instruction.defCount], found[instruction.defCount + 1]);
  for (size_t i = 0; i < operands.size(); i++) {
    if (found[i] == none || !operands[i].isMachine()) continue;
    values[found[i]].machineRegisters.emplace(
        function.isa->target->registerFile().registers[operands[i].id].name);
  }
  return found;
}

// The printer writes one token for each register that is a parameter or an operand, and in their order.
std::string StageRecorder::markUp(const Function& function, std::string text) {
  std::deque<std::pair<size_t, bool>> mentions;
  for (const Operand& parameter : function.parameters)
    mentions.emplace_back(
        parameter.isRegister() ? find(function.nameOf(function.registers[parameter.reg()].name)) : none,
        true);
  if (!function.isAllocated) beforeAllocation_.assign(function.instructionCount());
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      const std::vector<size_t> found = valuesOf(function, id);
      for (size_t i = 0; i < found.size(); i++) {
        const Operand& operand = function.operands(id)[i];
        if (operand.isRegister() || operand.isMachine())
          mentions.emplace_back(found[i], i < function[id].defCount);
      }
    }
  }

  const size_t size = text.size();
  const std::string_view source(text.append(Module::sourcePadding, '\0').data(), size);
  std::string html;
  size_t done = source.find_first_not_of('\n');
  for (text::Lexer lexer(source, done); !lexer.at(text::Token::End); lexer.advance()) {
    if (!lexer.at(text::Token::Newline) && (!lexer.at(text::Token::Register) || mentions.empty())) continue;
    const size_t start = lexer.location().offset;
    html += escapeMarkup(source.substr(done, start - done));
    if (lexer.at(text::Token::Newline)) {
      html += '\n';
      done = start + 1;
      continue;
    }
    done = start + 1 + lexer.peek().text.size();
    const std::string token = escapeMarkup(source.substr(start, done - start));
    const auto [value, isDefinition] = mentions.front();
    mentions.pop_front();
    html += value != none ? valueElement(value, isDefinition, token) : token;
  }
  return html;
}

void StageRecorder::record(Function& function, std::string_view pass) {
  nameValues(function);
  std::string text;
  text::printFunction(function, text);
  std::string html = markUp(function, text);
  // The first pass that needs SSA builds it.
  const bool hasBuiltSsa = !std::exchange(wasSsa_, function.isSsa) && function.isSsa && pass != "ssa";
  if (std::exchange(lastText_, text) != text)
    stages.push_back(
        {pass.empty() ? "as read" : fmt::format("after {}{}", hasBuiltSsa ? "ssa and " : "", pass),
         std::move(html)});
}

}  // namespace usm
