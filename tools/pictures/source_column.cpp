#include "tools/pictures/source_column.h"

#include <algorithm>

#include "formats/llvm/bitcode/reader.h"
#include "tools/pictures/graph.h"

namespace usm {
namespace {

constexpr size_t none = StageRecorder::none;

// A `%name` in the text.
struct Mention {
  std::string_view name;
  size_t start;
  bool isAssigned;
};

// From the line of the function's name to the brace below its last instruction.
std::vector<std::string_view> linesOf(const Function& function) {
  const std::string_view text = function.module().source;
  if (llvm::bitcode::hasMagic(text)) return {};
  const size_t name = std::min<size_t>(function.symbol().location.offset, text.size());
  size_t last = name;
  for (InstructionId id(0); id.index < function.instructionCount(); id.index++) {
    if (function[id].location.offset < text.size())
      last = std::max<size_t>(last, function[id].location.offset);
  }
  std::vector<std::string_view> lines;
  for (size_t start = text.substr(0, name).rfind('\n') + 1; start < text.size();) {
    std::string_view line = text.substr(start, text.find('\n', start) - start);
    start += line.size() + 1;
    line = lines.emplace_back(line.substr(0, line.find_last_not_of(" \t\r") + 1));
    if (start > last && (line.ends_with('}') || line.starts_with('}'))) break;
  }
  return lines;
}

// Only in USM does a name run on to the next blank.
std::vector<Mention> mentionsIn(std::string_view line, bool isUsm) {
  std::vector<Mention> mentions;
  for (size_t start = 0, end = 0; (start = line.find('%', end)) != line.npos;) {
    end = std::min(line.find_first_of(isUsm ? " \t" : " \t,=()[]{}", start), line.size());
    const size_t next = line.find_first_not_of(" \t", end);
    mentions.push_back(
        {line.substr(start + 1, end - start - 1), start, next != line.npos && line[next] == '='});
  }
  return mentions;
}

// LLVM's numbers are not kept as names, so a value is found by its place: it is what its line assigns last.
std::map<std::string_view, size_t> valuesByPlace(const Function& function,
                                                 std::span<const std::string_view> lines,
                                                 const StageRecorder& recorder) {
  const auto valueOf = [&](const Operand& reg) {
    return recorder.find(function.nameOf(function.registers[reg.reg()].name));
  };
  std::map<const char*, size_t> assigned;
  for (const BlockId block : function.layout()) {
    for (const InstructionId id : function.instructionsOf(block)) {
      if (function[id].defCount != 0)
        assigned[function.module().source.data() + function[id].location.offset] =
            valueOf(function.defs(id)[0]);
    }
  }
  std::map<std::string_view, size_t> values;
  for (const std::string_view line : lines) {
    for (const Mention& it : mentionsIn(line, false)) {
      const auto found = assigned.find(&line[it.start]);
      if (it.isAssigned && found != assigned.end()) values[it.name] = found->second;
    }
  }
  const std::string_view head = lines.front();
  std::vector<Mention> parameters = mentionsIn(head, false);
  std::erase_if(parameters,
                [&](const Mention& it) { return head[it.start - 1] == '(' || it.start < head.find('@'); });
  for (size_t i = 0; parameters.size() == function.parameters.size() && i < parameters.size(); i++)
    values[parameters[i].name] = valueOf(function.parameters[i]);
  return values;
}

}  // namespace

std::string markUpSource(const Function& function, std::string_view language, const StageRecorder& recorder) {
  const std::vector<std::string_view> lines = linesOf(function);
  if (lines.empty()) return {};
  const auto placed =
      language == "llvm" ? valuesByPlace(function, lines, recorder) : std::map<std::string_view, size_t>();
  auto number = std::count(function.module().source.data(), lines.front().data(), '\n');
  std::string html;
  for (const std::string_view line : lines) {
    html += fmt::format("{:4}  ", ++number);
    size_t done = 0;
    for (const auto& [name, start, isAssigned] : mentionsIn(line, language == "usm")) {
      const size_t value = language != "llvm"      ? recorder.find(name)
                           : placed.contains(name) ? placed.at(name)
                                                   : none;
      if (value == none) continue;
      html += escapeMarkup(line.substr(done, start - done));
      html += valueElement(value, isAssigned, escapeMarkup(line.substr(start, 1 + name.size())));
      done = start + 1 + name.size();
    }
    html += escapeMarkup(line.substr(done)) + '\n';
  }
  return html;
}

}  // namespace usm
