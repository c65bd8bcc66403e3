#include "tests/assembly/planted_faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <set>

namespace usm::test {
namespace {

// Operands are split at every comma, even inside an address, so joining them again gives the same text.
struct Instruction {
  explicit Instruction(const std::string& line) {
    if (!line.starts_with('\t') || line.size() < 2 || std::isalpha(line[1]) == 0) return;
    std::string text = line.substr(0, std::min(line.find("//"), line.find("# ")));
    const size_t end = std::min(text.find_first_of(" \t", 1), text.size());
    mnemonic = text.substr(1, end - 1);
    for (size_t start = end; start < text.size();) {
      const size_t comma = std::min(text.find(',', start), text.size());
      operands.push_back(boost::trim_copy(text.substr(start, comma - start)));
      start = comma + 1;
    }
  }

  bool startsWithAny(std::initializer_list<std::string_view> prefixes) const {
    return std::ranges::any_of(prefixes,
                               [&](std::string_view prefix) { return mnemonic.starts_with(prefix); });
  }
  bool isReturn() const {
    return mnemonic == "ret" || mnemonic == "retq" || (mnemonic == "jr" && operands[0] == "ra");
  }
  bool isCall() const { return mnemonic == "bl" || mnemonic.starts_with("call"); }
  // Also true of a few that do not, which only leaves fewer places for faults.
  bool mayTransfer() const { return startsWithAny({"j", "b", "cb", "tb", "call", "tail", "ret", "notrack"}); }
  std::string text() const { return fmt::format("\t{} {}", mnemonic, fmt::join(operands, ", ")); }

  std::string mnemonic;  // empty if the line is no instruction
  std::vector<std::string> operands;
};

struct Restore {
  size_t line;
  size_t operand;
  std::string name;
};

class Finder {
 public:
  Finder(const std::vector<std::string>& lines, const std::string& target)
      : lines_(lines),
        code_(lines.begin(), lines.end()),
        isX86_(target == "x86_64"),
        isArm_(target == "aarch64") {}

  std::vector<Fault> find() {
    for (size_t line = 0; line < lines_.size(); line++) {
      if (lines_[line].starts_with("\t.type") && lines_[line].ends_with("function")) readEntry(line);
      if (code_[line].isReturn()) readEpilogue(line);
    }
    return faults_;
  }

 private:
  std::string destinationOf(const Instruction& instruction) const {
    if (instruction.operands.empty()) return "";
    return isX86_ ? instruction.operands.back() : instruction.operands.front();
  }

  bool isCalleeSaved(const std::string& name) const {
    if (isX86_)
      return name == "%rbx" || name == "%rbp" || (name.size() == 4 && name >= "%r12" && name <= "%r15");
    if (!isArm_) return name == "ra" || name.starts_with("fs") || (name.starts_with('s') && name != "sp");
    const int number = std::atoi(name.c_str() + 1);
    return name.starts_with('x') ? number >= 19 : name.starts_with('d') && number >= 8 && number < 16;
  }

  // A compiler may restore a register that this path has not changed. Every path changes these.
  void readEntry(size_t line) {
    changed_.clear();
    for (; line < code_.size() && (code_[line].isCall() || !code_[line].mayTransfer()); line++) {
      if (code_[line].isCall()) changed_.insert(isArm_ ? "x30" : "ra");
      if (code_[line].startsWithAny({"mov", "mv", "fmov", "fmv", "lea", "li", "lla", "add", "adrp"})) {
        changed_.insert(destinationOf(code_[line]));
      }
    }
  }

  // How many of the first operands are registers that come from the stack.
  size_t countLoaded(const Instruction& instruction) const {
    const std::string& mnemonic = instruction.mnemonic;
    if (isX86_) return mnemonic == "popq" ? 1 : 0;
    if (mnemonic == "ld" || mnemonic == "fld") return instruction.operands[1].ends_with("(sp)") ? 1 : 0;
    const size_t count = mnemonic == "ldp" ? 2 : mnemonic == "ldr" ? 1 : 0;
    return count != 0 && instruction.operands[count].starts_with("[sp") ? count : 0;
  }

  bool movesStackPointer(const Instruction& instruction) const {
    const std::vector<std::string>& operands = instruction.operands;
    return destinationOf(instruction) == (isX86_ ? "%rsp" : "sp") || instruction.mnemonic == "leave" ||
           (operands.size() > 2 && operands[operands.size() - 2] == "[sp]");
  }

  // Backwards, so that only the last write to each register counts.
  void readEpilogue(size_t exit) {
    std::vector<Restore> restores;
    std::set<std::string> written;
    bool hasAdjustment = false;
    for (size_t line = exit - 1; line > 0 && !code_[line].mayTransfer(); line--) {
      const Instruction& instruction = code_[line];
      if (lines_[line].starts_with("\t.type")) break;
      for (size_t i = 0; i < countLoaded(instruction); i++) {
        const std::string& name = instruction.operands[i];
        if (isCalleeSaved(name) && written.insert(name).second) restores.push_back({line, i, name});
      }
      written.insert(destinationOf(instruction));
      if (!hasAdjustment && movesStackPointer(instruction)) {
        hasAdjustment = true;
        addWrongAdjustments(line, exit);
      }
    }
    for (size_t i = 0; i < restores.size(); i++) {
      if (changed_.contains(restores[i].name)) addDrop(restores[i], exit);
      for (size_t j = 0; j < i; j++) addSwap(restores[i], restores[j], exit);
    }
  }

  // Messages have their own names for the return address and for parts of vectors.
  static std::string nameInMessages(const std::string& name) {
    if (name == "ra" || name == "x30" || name.starts_with('d')) return "";
    return name.starts_with('%') ? name.substr(1) : name;
  }

  // The stack stays balanced, so that nothing but the register gives the fault away.
  void addDrop(const Restore& restore, size_t exit) {
    const Instruction& load = code_[restore.line];
    const std::string rest = isX86_                    ? "\taddq $8, %rsp"
                             : movesStackPointer(load) ? "\tadd sp, sp, " + load.operands.back()
                                                       : "";
    faults_.push_back(
        {Fault::Kind::DroppedRestore, {{restore.line, rest}}, exit, nameInMessages(restore.name)});
  }

  void addSwap(const Restore& first, const Restore& second, size_t exit) {
    const auto isFloat = [](const Restore& restore) {
      return restore.name[0] == 'f' || restore.name[0] == 'd';
    };
    if (isFloat(first) != isFloat(second)) return;
    Instruction one = code_[first.line];
    one.operands[first.operand] = second.name;
    Instruction other = first.line == second.line ? one : code_[second.line];
    other.operands[second.operand] = first.name;
    faults_.push_back({Fault::Kind::SwappedRestores,
                       {{first.line, one.text()}, {second.line, other.text()}},
                       exit,
                       nameInMessages(first.name)});
  }

  void addWrongAdjustments(size_t line, size_t exit) {
    if (!code_[line].startsWithAny({"add", "ld"})) return;
    for (const int error : {-16, -8, 8, 16}) {
      Instruction changed = code_[line];
      std::string& amount = isX86_ ? changed.operands.front() : changed.operands.back();
      const size_t digits = amount.starts_with('$') || amount.starts_with('#') ? 1 : 0;
      if (std::isdigit(amount[digits]) == 0) return;
      // Beyond that, the immediate of some form runs out.
      const int wrong = std::stoi(amount.substr(digits), nullptr, 0) + error;
      if (wrong < 0 || wrong > 248) continue;
      amount = amount.substr(0, digits) + std::to_string(wrong);
      faults_.push_back({Fault::Kind::WrongAdjustment, {{line, changed.text()}}, exit});
    }
  }

  const std::vector<std::string>& lines_;
  const std::vector<Instruction> code_;
  const bool isX86_;
  const bool isArm_;
  std::set<std::string> changed_;
  std::vector<Fault> faults_;
};

}  // namespace

std::vector<Fault> possibleFaults(const std::vector<std::string>& lines, const std::string& target) {
  return Finder(lines, target).find();
}

}  // namespace usm::test
