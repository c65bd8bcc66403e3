#include "formats/llvm/translate/function_attributes.h"

#include <charconv>

#include "formats/llvm/text/module_index.h"
#include "formats/llvm/translate/module_flags.h"

namespace usm::llvm {
namespace {

std::optional<uint32_t> numberIn(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

Attribute readSpelledAttribute(Scanner& scanner) {
  Attribute attribute{.name = scanner.peek() == '"' ? scanner.readString() : scanner.readWord()};
  if (attribute.name.empty()) scanner.failExpecting("an attribute");
  if (scanner.accept('=')) {
    attribute.value = scanner.peek() == '"' ? scanner.readString() : scanner.readWord();
  } else if (const char* const start = scanner.position(); *start == '(') {
    scanner.skipParentheses();
    const std::string_view text(start + 1, scanner.position());
    attribute.value = text.substr(0, text.rfind(')'));
  }
  const Property* property = findProperty(Place::Attribute, attribute.name);
  const bool isOff = attribute.value == "false" || attribute.value == "skip" ||
                     (attribute.value == "0" && attribute.name.starts_with("patchable-"));
  attribute.verdict = property == nullptr                              ? Verdict::Refused
                      : isOff && property->verdict >= Verdict::Refused ? Verdict::Harmless
                                                                       : property->verdict;
  if (attribute.name.starts_with("no-builtin-")) {
    // Passes know only memcpy and its kin by name.
    if (attribute.name.find("mem") == std::string_view::npos) attribute.verdict = Verdict::Harmless;
    attribute.name = "no-builtins";
  }
  return attribute;
}

// LLVM numbers riscv64's registers, and the target has the psABI's names.
std::string_view registerName(const ModuleIndex& index, std::string_view name) {
  static constexpr std::string_view names[] = {
      "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0",  "a1",  "a2", "a3", "a4", "a5",
      "a6",   "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"};
  const auto number = name.starts_with('x') ? numberIn(name.substr(1)) : std::nullopt;
  return index.architecture == Architecture::RiscV64 && number && *number < std::size(names) ? names[*number]
                                                                                             : name;
}

// Leaves the registers to reserve as the value, or else becomes the first feature that is refused.
void digestFeatures(const ModuleIndex& index, Attribute& attribute) {
  constexpr std::string_view reserves = "+reserve-";
  std::string reserved;
  for (std::string_view rest = attribute.value; !rest.empty();) {
    const std::string_view feature = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(feature.size() + 1, rest.size()));
    const Verdict verdict = verdictOn(Place::Feature, feature);
    const std::string_view name =
        verdict == Verdict::Honoured ? registerName(index, feature.substr(reserves.size())) : "";
    if (verdict == Verdict::Harmless) continue;
    if (name.empty() || !std::ranges::all_of(name, isNameCharacter)) {
      attribute = {Place::Feature, Verdict::RefusedInBody, feature};
      return;
    }
    reserved.append(name).push_back(' ');
  }
  attribute.value = reserved.empty() ? "" : index.module.keep(std::move(reserved));
}

// Does once what takes as long as the value is. It adds text to the module, so it is not for threads.
void digest(const ModuleIndex& index, Attribute& attribute) {
  if (attribute.verdict != Verdict::Honoured) return;
  if (attribute.name == "target-features") digestFeatures(index, attribute);
  if (attribute.name.find("section") != std::string_view::npos)
    attribute.value = index.module.keep(unescape(attribute.value));
}

class AttributeUse {
 public:
  AttributeUse(const ModuleIndex& index, bool hasBody, Location location, Attributes& sum)
      : index_(index), hasBody_(hasBody), location_(location), sum_(sum), options_(sum.options) {}

  void add(const Attribute& attribute) {
    name_ = attribute.name;
    value_ = attribute.value;
    if (attribute.verdict == Verdict::Refused || (attribute.verdict == Verdict::RefusedInBody && hasBody_))
      refuse(attribute.place, name_, location_);
    if (attribute.verdict != Verdict::Honoured || addAboutCalls() || addSection()) return;
    if (hasBody_ && !addAboutFrame()) addAboutCode();
  }

 private:
  void require(bool holds) const {
    if (!holds) refuseValue(Place::Attribute, name_, value_, location_);
  }
  uint32_t number(std::string_view text) const {
    const std::optional<uint32_t> found = numberIn(text);
    require(found.has_value());
    return found.value_or(0);
  }
  When when() const {
    require(value_ == "none" || value_ == "non-leaf" || value_ == "reserved" || value_ == "all");
    return value_ == "none" ? When::Never : value_ == "all" ? When::Always : When::IfCalling;
  }
  bool note(std::string_view name, bool& flag) const {
    flag |= name_ == name;
    return name_ == name;
  }

  bool addAboutCalls() {
    if (name_ == "noinline" || name_ == "alwaysinline") {
      sum_.inlining = name_ == "noinline" ? Inlining::Never : Inlining::Always;
    } else if (name_ == "inlinehint") {
      if (sum_.inlining == Inlining::Default) sum_.inlining = Inlining::Hinted;
    } else if (name_ == "allocsize") {
      const size_t comma = value_.find(',');
      sum_.allocation = {number(value_.substr(0, comma))};
      if (comma != std::string_view::npos) sum_.allocation->count = number(value_.substr(comma + 1));
    } else {
      return note("no-builtins", sum_.isNoBuiltin) || note("nobuiltin", sum_.isNoBuiltin) ||
             note("returns_twice", sum_.returnsTwice) || note("builtin", sum_.isBuiltin) ||
             note("dontcall-error", sum_.mustNotBeCalled) || note("nocf_check", sum_.skipsBranchCheck);
    }
    return true;
  }

  bool addSection() {
    std::string_view* section = name_ == "implicit-section-name" ? &sum_.textSection
                                : name_ == "bss-section"         ? &sum_.bssSection
                                : name_ == "data-section"        ? &sum_.dataSection
                                : name_ == "rodata-section"      ? &sum_.readOnlySection
                                : name_ == "relro-section"       ? &sum_.relroSection
                                                                 : nullptr;
    if (section != nullptr) *section = value_;
    return section != nullptr;
  }

  bool addAboutFrame() {
    if (name_ == "frame-pointer") {
      options_.keepsFramePointer = when();
    } else if (name_ == "stack-protector-buffer-size") {
      sum_.leastBufferSize = number(value_);
    } else if (name_.starts_with("ssp")) {
      options_.stackProtection =
          std::max(options_.stackProtection, name_ == "ssp"         ? StackProtection::WithBuffers
                                             : name_ == "sspstrong" ? StackProtection::WithSlots
                                                                    : StackProtection::Always);
    } else if (name_ == "alignstack" || name_ == "stackrealign") {
      const uint32_t alignment = name_ == "alignstack" ? number(value_) : 1;
      require(alignStack(options_, alignment));
    } else if (name_ == "probe-stack") {
      require(value_ == "inline-asm");
    } else if (name_ == "stack-probe-size") {
      require(number(value_) >= leastProbeSize);
    } else if (name_ == "sign-return-address") {
      options_.signsReturnAddress = when();
    } else if (name_ == "sign-return-address-key") {
      require(value_ == "a_key" || value_ == "b_key");
      options_.signsWithKeyB = value_ == "b_key";
    } else {
      return false;
    }
    return true;
  }

  void addAboutCode() {
    if (name_ == "target-features") {
      options_.reservedRegisters = value_;
    } else if (name_ == "branch-target-enforcement") {
      options_.marksBranchTargets |= value_ != "false";
    } else if (name_ == "no-jump-tables") {
      options_.avoidsJumpTables = value_ != "false";
    } else if (name_ == "strictfp" || name_.starts_with("denormal-fp-math")) {
      options_.hasDynamicRounding |= value_ != "ieee" && value_ != "ieee,ieee";
    } else if (name_.starts_with("sanitize_")) {
      // The pass that adds the checks also declares __asan_init, __msan_init or __tsan_init.
      const std::string starter = fmt::format("__{}san_init", name_[name_.find('_') + 1]);
      if (!index_.globals.contains(starter))
        fail(location_, "the attribute '{}' is not supported until LLVM's passes have added the checks",
             name_);
    }
  }

  const ModuleIndex& index_;
  const bool hasBody_;
  const Location location_;
  Attributes& sum_;
  FunctionOptions& options_;
  std::string_view name_;
  std::string_view value_;
};

}  // namespace

AttributeGroup readAttributeGroup(Scanner& scanner, const ModuleIndex& index) {
  AttributeGroup group;
  while (!scanner.accept('}')) {
    Attribute attribute = readSpelledAttribute(scanner);
    if (attribute.verdict == Verdict::Harmless) continue;
    digest(index, attribute);
    const auto same = std::ranges::find_if(group, [&](const Attribute& it) {
      return it.verdict == attribute.verdict &&
             (it.name == attribute.name || it.verdict != Verdict::Honoured);
    });
    if (same == group.end())
      group.push_back(attribute);
    else if (attribute.verdict == Verdict::Honoured)
      *same = attribute;
  }
  return group;
}

void readAttribute(Scanner& scanner, const ModuleIndex& index, bool hasBody, Attributes& attributes) {
  AttributeUse use(index, hasBody, scanner.location(), attributes);
  if (!scanner.accept('#')) {
    Attribute attribute = readSpelledAttribute(scanner);
    if (!index.isComplete) digest(index, attribute);
    return use.add(attribute);
  }
  const auto group =
      index.attributeGroups.find(static_cast<uint32_t>(scanner.readCount("a number", UINT32_MAX)));
  if (group == index.attributeGroups.end()) return;
  for (const Attribute& attribute : group->second) use.add(attribute);
}

}  // namespace usm::llvm
