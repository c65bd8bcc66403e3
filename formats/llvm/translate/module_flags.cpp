#include "formats/llvm/translate/module_flags.h"

#include <elf.h>

#include <algorithm>

namespace usm::llvm {
namespace {

// GNU_PROPERTY_AARCH64_FEATURE_1_GCS, which is newer than Debian's elf.h.
constexpr uint32_t guardedControlStack = 1U << 2;

class FlagReader {
 public:
  FlagReader(ModuleIndex& index, const Outline& outline)
      : index_(index), outline_(outline), options_(index.usualOptions), scanner_(index.module.source, 0) {}

  void run() {
    for (const Outline::Item& item : outline_.namedMetadata) readNamedMetadata(item);
    // Where functions say how they sign, one that says nothing has been exempted.
    const auto saysHowItSigns = [](const auto& group) {
      return std::ranges::count(group.second, "sign-return-address", &Attribute::name) != 0;
    };
    if (options_.signsReturnAddress == When::Never ||
        std::ranges::any_of(index_.attributeGroups, saysHowItSigns)) {
      options_.signsReturnAddress = When::Never;
      options_.signsWithKeyB = false;
    } else if (signsAll_) {
      options_.signsReturnAddress = When::Always;
    }
    if (features_ != 0) addPropertyNote();
  }

 private:
  void moveTo(uint32_t offset) { scanner_.moveTo(index_.module.source.data() + offset); }

  void readNamedMetadata(const Outline::Item& item) {
    if (verdictOn(Place::Metadata, item.name) == Verdict::Harmless) return;
    moveTo(item.start);
    scanner_.expect('!');
    scanner_.expect('{');
    if (scanner_.accept('}')) return;
    admit(Place::Metadata, item.name, item.location);
    if (item.name == "llvm.gcov" && !index_.globals.contains("llvm_gcov_init"))
      fail(item.location,
           "the metadata 'llvm.gcov' is not supported until LLVM's passes have added the counters");
    if (item.name != "llvm.module.flags") return;
    do {
      const Location location = scanner_.location();
      const Name name = scanner_.readName('!');
      const auto node = outline_.flagNodes.find(name.number);
      if (node == outline_.flagNodes.end()) fail(location, "!{} is not a module flag", name.text);
      const char* const next = scanner_.position();
      moveTo(node->second);
      readFlag();
      scanner_.moveTo(next);
    } while (scanner_.accept(','));
    scanner_.expect('}');
  }

  // From after the "i32" of !{i32 BEHAVIOUR, !"NAME", VALUE}.
  void readFlag() {
    scanner_.readCount("a number", UINT32_MAX);
    scanner_.expect(',');
    location_ = scanner_.location();
    scanner_.expect('!');
    name_ = scanner_.readString();
    scanner_.expect(',');
    const Property* property = findProperty(Place::ModuleFlag, name_);
    if (property == nullptr) refuse(Place::ModuleFlag, name_, location_);
    if (property->verdict == Verdict::Harmless) return;
    if (scanner_.accept('!')) {
      const std::string_view text = scanner_.peek() == '"' ? scanner_.readString() : "";
      admit(Place::ModuleFlag, name_, location_);
      const bool isUsual = name_ == "target-abi"
                               ? text == "lp64d" || text == "aapcs"
                               : name_ == "stack-protector-guard" &&
                                     text == (index_.architecture == Architecture::X86_64 ? "tls" : "global");
      if (!isUsual) refuseValue(Place::ModuleFlag, name_, text, location_);
      return;
    }
    index_.types.read(scanner_);
    value_ = static_cast<int64_t>(scanner_.readInteger());
    // The tiny code model has the number 0. Any other flag is then off.
    if (value_ == 0 && name_ != "Code Model") return;
    admit(Place::ModuleFlag, name_, location_);
    honour();
  }

  void require(bool holds) const {
    if (!holds) refuseValue(Place::ModuleFlag, name_, std::to_string(value_), location_);
  }

  void addFeature(Architecture architecture, uint32_t bit) {
    require(index_.architecture == architecture);
    features_ |= bit;
  }

  void honour() {
    constexpr int64_t smallModel = 1;
    constexpr int64_t mediumModel = 3;
    constexpr int64_t usualAlignment = 16;
    if (name_ == "PIC Level") index_.isPositionIndependent = true;
    if (name_ == "PIE Level") index_.isForExecutable = true;
    if (name_ == "Code Model")
      require(value_ == smallModel ||
              (value_ == mediumModel && index_.architecture == Architecture::RiscV64));
    if (name_ == "stack-probe-size") require(value_ >= leastProbeSize);
    if (name_ == "override-stack-alignment" && value_ != usualAlignment)
      require(value_ >= 8 && alignStack(options_, static_cast<uint64_t>(value_)));
    require(name_ != "target-abi" && name_ != "stack-protector-guard");

    if (name_ == "cf-protection-branch") addFeature(Architecture::X86_64, GNU_PROPERTY_X86_FEATURE_1_IBT);
    if (name_ == "cf-protection-return") addFeature(Architecture::X86_64, GNU_PROPERTY_X86_FEATURE_1_SHSTK);
    if (name_ == "branch-target-enforcement")
      addFeature(Architecture::AArch64, GNU_PROPERTY_AARCH64_FEATURE_1_BTI);
    if (name_ == "sign-return-address") addFeature(Architecture::AArch64, GNU_PROPERTY_AARCH64_FEATURE_1_PAC);
    if (name_ == "guarded-control-stack") addFeature(Architecture::AArch64, guardedControlStack);
    options_.marksBranchTargets |= name_ == "cf-protection-branch" || name_ == "branch-target-enforcement";
    if (name_ == "sign-return-address") options_.signsReturnAddress = When::IfCalling;
    signsAll_ |= name_ == "sign-return-address-all";
    options_.signsWithKeyB |= name_ == "sign-return-address-with-bkey";
  }

  // Linux Extensions to gABI, "Program Property": one note with one property, which is padded to 8 bytes.
  void addPropertyNote() {
    const uint32_t type = index_.architecture == Architecture::X86_64 ? GNU_PROPERTY_X86_FEATURE_1_AND
                                                                      : GNU_PROPERTY_AARCH64_FEATURE_1_AND;
    constexpr uint32_t owner = 'G' | 'N' << 8 | 'U' << 16;
    const std::array<uint32_t, 8> words{
        sizeof owner, 16, NT_GNU_PROPERTY_TYPE_0, owner, type, sizeof features_, features_, 0};
    Data& note = index_.addLocalData("llvm.property_note", ".note.gnu.property", location_);
    index_.module.symbols[note.symbol].isReadOnly = true;
    for (const uint32_t word : words) note.appendInteger(word, sizeof word);
  }

  ModuleIndex& index_;
  const Outline& outline_;
  FunctionOptions& options_;
  Scanner scanner_;
  std::string_view name_;  // of the flag at hand
  int64_t value_ = 0;
  Location location_;
  uint32_t features_ = 0;
  bool signsAll_ = false;
};

}  // namespace

bool alignStack(FunctionOptions& options, uint64_t alignment) {
  constexpr uint64_t usual = 16;
  if (!std::has_single_bit(alignment) || alignment > FunctionOptions::stackAlignmentLimit) return false;
  options.stackAlignment =
      static_cast<uint16_t>(std::max({uint64_t{options.stackAlignment}, alignment, usual}));
  return true;
}

void readModuleFlags(ModuleIndex& index, const Outline& outline) { FlagReader(index, outline).run(); }

}  // namespace usm::llvm
