// The text of a statement stands between two pieces of our own. The first puts inputs into the places that
// the allocator does not manage, and the second takes outputs from such places. Each label of an `asm goto`
// leads to a copy of the second piece, which also gives the label's number. So control leaves the statement
// only at its end, and the rest of the compiler sees an ordinary instruction.
#include "engine/code/assembly_template.h"

#include <algorithm>
#include <charconv>

#include "engine/plugin/assembly_rules.h"
#include "engine/plugin/target.h"

namespace usm {
namespace {

class TemplatePrinter {
 public:
  TemplatePrinter(const Function& function, InstructionId id, uint64_t uid, AssemblyText& text)
      : function_(function),
        id_(id),
        uid_(uid),
        text_(text),
        location_(function[id].location),
        rules_(function.isa->target->assemblyRules()),
        assembly_(function.assemblyOf(id)),
        constraints_(assembly_.constraints, location_) {
    for (const Constraint& each : constraints_) {
      const bool isLabel = each.kind == Constraint::Kind::Label;
      const Operand held = isLabel ? Operand() : heldBy(each);
      const MachineRegister named = namedRegisterOf(each);
      operands_.push_back({&each, named != noMachineRegister ? Operand::machine(named) : held});
    }
  }

  void run() {
    if (assembly_.isIntel && rules_.intelOpening.empty())
      fail(location_, "{} has no Intel dialect", function_.isa->name);
    for (const Constraint& each : constraints_) {
      const MachineRegister named = namedRegisterOf(each);
      if (each.isUse() && named != noMachineRegister &&
          named != function_.isa->target->registerFile().stackPointer)
        rules_.printMove(text_, named, heldBy(each).machineRegister());
    }
    rules_.printStackInputs(text_, operands_);
    if (assembly_.isIntel) text_ << rules_.intelOpening;
    text_ << '\t';
    expand(rules_.forGnuAssembler(assembly_.text));
    text_ << '\n';
    if (assembly_.isIntel) text_ << rules_.intelClosing;
    printExit(0);
    for (size_t label = 1; label <= constraints_.labelCount; label++) {
      text_.format("\t{} {}\n{}:\n", rules_.jumpMnemonic, labelFor(0), labelFor(label));
      printExit(label);
    }
    if (constraints_.labelCount != 0) text_.format("{}:\n", labelFor(0));
  }

 private:
  Operand heldBy(const Constraint& constraint) const {
    return (constraint.isDef() ? function_.defs(id_) : function_.uses(id_))[constraint.position];
  }

  // The register for which the operand's own only stands in, if there is one.
  MachineRegister namedRegisterOf(const Constraint& constraint) const {
    const Constraint& own = constraint.isTied() ? constraints_[constraint.tie] : constraint;
    return own.isIndirect || own.kind == Constraint::Kind::Label ? noMachineRegister
                                                                 : rules_.registerNamed(own.name());
  }

  // 0 is the end of the statement.
  std::string labelFor(size_t number) const {
    return fmt::format("{}g{}_{}", text_.labelPrefix(), uid_, number);
  }

  void printExit(size_t label) {
    rules_.printStackOutputs(text_, operands_);
    for (const Constraint& each : constraints_) {
      if (!each.isDef()) continue;
      const MachineRegister reg = heldBy(each).machineRegister();
      if (rules_.isCondition(each.name())) rules_.printCondition(text_, reg, each.name());
      if (const MachineRegister named = namedRegisterOf(each); named != noMachineRegister)
        rules_.printMove(text_, reg, named);
    }
    if (constraints_.labelCount != 0)
      rules_.printNumber(text_, function_.defs(id_)[constraints_.defCount - 1].machineRegister(), label);
  }

  void expand(std::string_view rest) {
    constexpr int outsideVariants = -1;
    int variant = outsideVariants;
    const auto isShown = [&] { return variant == outsideVariants || variant == (assembly_.isIntel ? 1 : 0); };
    for (;;) {
      const size_t dollar = rest.find('$');
      if (isShown()) text_ << rest.substr(0, dollar);
      if (dollar == rest.npos) break;
      rest.remove_prefix(dollar + 1);
      const std::string_view escape = takeEscape(rest);
      if (escape == "(") {
        if (std::exchange(variant, 0) != outsideVariants) fail(location_, "variants of assembly cannot nest");
      } else if (escape == "|" && variant != outsideVariants) {
        variant++;
      } else if (escape == ")" && variant != outsideVariants) {
        variant = outsideVariants;
      } else if (isShown()) {
        printEscape(escape);
      }
    }
    if (variant != outsideVariants) fail(location_, "the assembly has a '$(' without a '$)'");
  }

  // What follows a dollar sign, without any braces.
  std::string_view takeEscape(std::string_view& rest) const {
    const bool hasBraces = rest.starts_with('{');
    const size_t length =
        hasBraces ? rest.find('}') : std::max<size_t>(rest.find_first_not_of("0123456789"), 1);
    if (rest.empty() || (hasBraces && length == rest.npos))
      fail(location_, "the assembly ends within the name of an operand");
    const std::string_view escape = hasBraces ? rest.substr(1, length - 1) : rest.substr(0, length);
    rest.remove_prefix(escape.size() + (hasBraces ? 2 : 0));
    return escape;
  }

  void printEscape(std::string_view escape) {
    if (escape == "$") {
      // Intel's dialect marks no immediate.
      if (!assembly_.isIntel) text_ << '$';
    } else if (escape == "|" || escape == ")") {
      text_ << (escape == "|" ? '|' : '}');
    } else if (escape == ":uid") {
      text_.format("{}", uid_);
    } else if (escape == ":comment") {
      text_ << rules_.commentStart;
    } else if (escape == ":private") {
      text_ << ".L";
    } else {
      printOperand(escape);
    }
  }

  void printOperand(std::string_view escape) {
    size_t index = SIZE_MAX;
    const char* const stop = std::from_chars(escape.data(), escape.data() + escape.size(), index).ptr;
    const std::string_view suffix = escape.substr(static_cast<size_t>(stop - escape.data()));
    if (index >= operands_.size() || !(suffix.empty() || (suffix.size() == 2 && suffix[0] == ':')))
      fail(location_, "the assembly has no operand '{}'", escape);
    const char modifier = suffix.empty() ? '\0' : suffix[1];
    const AssemblyOperand& operand = operands_[index];
    const Constraint& constraint = *operand.constraint;
    const Operand& value = operand.value;
    if (rules_.isCondition(constraint.name()))
      fail(location_, "the text cannot name the flag output {}", index);
    if (assembly_.isIntel && value.isSymbol()) {
      const std::string_view name = function_.module().symbols[value.symbol()].name;
      if (rules_.isIntelKeyword(name))
        fail(location_, "the GNU assembler cannot take the name '{}' in Intel's dialect", name);
    }
    if (constraint.kind == Constraint::Kind::Label) {
      text_ << labelFor(constraint.position + 1);
    } else if (value.isImmediate() && (modifier == 'c' || modifier == 'n')) {
      const auto number = static_cast<uint64_t>(value.value);
      text_.format("{}", static_cast<int64_t>(modifier == 'n' ? -number : number));
    } else if (value.isSymbol() && !constraint.isIndirect && modifier == 'c') {
      text_.symbol(value.symbol(), value.value);
    } else if (!rules_.printOperand(text_, operand, modifier, assembly_.isIntel, operands_)) {
      fail(location_, "the modifier '{}' does not suit operand {} of the assembly", modifier, index);
    }
  }

  const Function& function_;
  const InstructionId id_;
  const uint64_t uid_;
  AssemblyText& text_;
  const Location location_;
  const AssemblyRules& rules_;
  const InlineAssembly assembly_;
  const Constraints constraints_;
  std::vector<AssemblyOperand> operands_;
};

// Those whose size has nothing to do with the length of their text. Each stands for all that start with it.
constexpr std::string_view openEndedDirectives[] = {
    ".rep", ".irp", ".fill",  ".space",  ".skip",    ".zero",  ".org",   ".inc", ".nop",
    ".ds",  ".dcb", ".align", ".balign", ".p2align", ".macro", ".ltorg", ".pool"};

}  // namespace

void printInlineAssembly(const Function& function, InstructionId id, uint64_t uid, AssemblyText& text) {
  TemplatePrinter(function, id, uid, text).run();
}

void printModuleAssembly(const Module& module, const TargetMachine& machine, std::string& output) {
  if (module.assembly.empty()) return;
  const AssemblyRules& rules = requireAssemblyRules(machine.isa(), module.assembly.front().location);
  std::string lines;
  AssemblyText text(module, "", lines);
  for (const ModuleAssembly& piece : module.assembly) {
    text << '\n';
    text.markOrigin(piece.location);
    text << piece.text;
  }
  text << '\n';
  text.markOrigin({});
  // What every named CPU has is what the front end was told to compile for.
  FeatureSet common = module.cpus.empty() ? 0 : ~FeatureSet{0};
  for (const NamedCpu& cpu : module.cpus) common &= cpu.features;
  output += rules.withFeatures(rules.forGnuAssembler(lines),
                               TargetMachine(machine.isa(), machine.features() | common));
  output += '\n';
}

std::optional<uint32_t> boundOnSizeOf(const Function& function, InstructionId id) {
  constexpr uint64_t widestDatum = 16;        // of .octa
  constexpr uint64_t largestBound = 1 << 16;  // the encoder has to write as many bytes
  const uint64_t longest = function.isa->target->assemblyRules().longestInstruction;
  if (longest == 0) return 0;
  const InlineAssembly assembly = function.assemblyOf(id);
  const std::string& text = assembly.text;
  if (std::ranges::any_of(openEndedDirectives,
                          [&](std::string_view it) { return text.find(it) != text.npos; }))
    return std::nullopt;
  const Constraints constraints(assembly.constraints, function[id].location);
  uint64_t size = longest * (constraints.size() + 2) * (constraints.labelCount + 1);
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of("\n;", start), text.size());
    const std::string_view statement = std::string_view(text).substr(start, end - start);
    start = end + 1;
    // Only a statement with a dot can be a directive, whose data are a list or a string.
    size += statement.find('.') == statement.npos
                ? longest
                : longest + statement.size() +
                      widestDatum * (1 + static_cast<uint64_t>(std::ranges::count(statement, ',')));
  }
  return size <= largestBound ? std::optional(static_cast<uint32_t>(size)) : std::nullopt;
}

}  // namespace usm
