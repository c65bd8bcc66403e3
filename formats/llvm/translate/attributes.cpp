#include "formats/llvm/translate/attributes.h"

#include <algorithm>
#include <charconv>

#include "engine/support/characters.h"
#include "formats/llvm/translate/module_flags.h"

namespace usm::llvm {
namespace {

std::optional<uint32_t> numberIn(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::string_view registerName(const ModuleContext& context, std::string_view name) {
  return context.facts.registerName != nullptr ? context.facts.registerName(name) : name;
}

// Leaves the registers to reserve as the value, or else becomes the first feature that is refused.
void digestFeatures(const ModuleContext& context, Attribute& attribute) {
  constexpr std::string_view reserves = "+reserve-";
  std::string reserved;
  for (std::string_view rest = attribute.value; !rest.empty();) {
    const std::string_view feature = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(feature.size() + 1, rest.size()));
    const Verdict verdict = verdictOn(Place::Feature, feature);
    const bool isHonoured = verdict == Verdict::Honoured;
    if (isHonoured && !feature.starts_with(reserves)) {
      attribute.features.add(context.machine.cpus(), feature);
      attribute.hasLongerRegisters |=
          context.facts.vectors && feature == context.facts.vectors->featureOfLongerRegisters;
      continue;
    }
    const std::string_view name = isHonoured ? registerName(context, feature.substr(reserves.size())) : "";
    if (name.empty() || !std::ranges::all_of(name, isNameCharacter)) {
      attribute = {Place::Feature, Verdict::RefusedInBody, feature, {}, attribute.location};
      return;
    }
    reserved.append(name).push_back(' ');
  }
  attribute.value = reserved.empty() ? "" : context.module.keep(std::move(reserved));
}

class AttributeUse {
 public:
  AttributeUse(const ModuleContext& context, bool hasBody, Location location, Attributes& sum)
      : context_(context), hasBody_(hasBody), location_(location), sum_(sum), options_(sum.options) {}

  void add(const Attribute& attribute) {
    name_ = attribute.name;
    value_ = attribute.value;
    if (attribute.verdict == Verdict::Refused || (attribute.verdict == Verdict::RefusedInBody && hasBody_))
      refuse(attribute.place, name_, location_);
    if (attribute.verdict != Verdict::Honoured || addAboutCpu(attribute) || addAboutCalls() || addSection())
      return;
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
    require(value_ == "none" || value_ == "non-leaf" || value_ == "non-leaf-no-reserve" ||
            value_ == "reserved" || value_ == "all");
    return value_ == "none" ? When::Never : value_ == "all" ? When::Always : When::IfCalling;
  }
  bool note(std::string_view name, bool& flag) const {
    flag |= name_ == name;
    return name_ == name;
  }

  bool addAboutCpu(const Attribute& attribute) {
    if (name_ == "target-cpu") {
      sum_.cpuFeatures = attribute.features.added;
    } else if (name_ == "target-features") {
      sum_.featureChange = attribute.features;
      sum_.hasLongerRegisters = attribute.hasLongerRegisters;
      if (hasBody_) options_.reservedRegisters = value_;
    } else {
      return false;
    }
    sum_.namesCpu = true;
    return true;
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
             note("returns_twice", sum_.returnsTwice) || note("nounwind", sum_.neverUnwinds) ||
             note("builtin", sum_.isBuiltin) || note("dontcall-error", sum_.mustNotBeCalled) ||
             note("dontcall-warn", sum_.warnsIfCalled) || note("nocf_check", sum_.skipsBranchCheck);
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
    } else if (name_ == "naked") {
      options_.isNaked = true;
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
    if (name_ == "branch-target-enforcement") {
      options_.marksBranchTargets |= value_ != "false";
    } else if (name_ == "disable-tail-calls") {
      options_.avoidsTailCalls = value_ != "false";
    } else if (name_ == "no-jump-tables") {
      options_.avoidsJumpTables = value_ != "false";
    } else if (name_ == "strictfp" || name_.starts_with("denormal-fp-math")) {
      options_.hasDynamicRounding |= value_ != "ieee" && value_ != "ieee,ieee";
    } else if (name_.starts_with("sanitize_")) {
      // The pass that adds the checks also declares __asan_init, __msan_init or __tsan_init.
      const std::string starter = fmt::format("__{}san_init", name_[name_.find('_') + 1]);
      if (!context_.module.find(starter))
        fail(location_, "the attribute '{}' is not supported until LLVM's passes have added the checks",
             name_);
    }
  }

  const ModuleContext& context_;
  const bool hasBody_;
  const Location location_;
  Attributes& sum_;
  FunctionOptions& options_;
  std::string_view name_;
  std::string_view value_;
};

}  // namespace

Attribute Attribute::of(std::string_view name, std::string_view value) {
  Attribute attribute{.name = name, .value = value};
  const Property* property = findProperty(Place::Attribute, name);
  const bool isOff = value == "false" || value == "skip" || (value == "0" && name.starts_with("patchable-"));
  attribute.verdict = property == nullptr                              ? Verdict::Refused
                      : isOff && property->verdict >= Verdict::Refused ? Verdict::Harmless
                                                                       : property->verdict;
  if (name.starts_with("no-builtin-")) {
    // Passes know only memcpy and its kin by name.
    if (name.find("mem") == std::string_view::npos) attribute.verdict = Verdict::Harmless;
    attribute.name = "no-builtins";
  }
  return attribute;
}

void digest(ModuleContext& context, Attribute& attribute) {
  if (attribute.verdict != Verdict::Honoured) return;
  if (attribute.name == "target-features") digestFeatures(context, attribute);
  if (attribute.name == "target-cpu")
    attribute.features.added = featuresOfCpu(context.machine.cpus(), attribute.value).value_or(0);
}

void addToGroup(ModuleContext& context, Attribute attribute, AttributeGroup& group) {
  if (attribute.verdict == Verdict::Harmless) return;
  digest(context, attribute);
  context.hasSigningAttribute |= attribute.name == "sign-return-address";
  const auto same = std::ranges::find_if(group, [&](const Attribute& it) {
    return it.verdict == attribute.verdict && (it.name == attribute.name || it.verdict != Verdict::Honoured);
  });
  if (same == group.end())
    group.push_back(attribute);
  else if (attribute.verdict == Verdict::Honoured)
    *same = attribute;
}

uint16_t Attributes::internCpu(ModuleContext& context, Location location) const {
  if (!namesCpu) return 0;
  Module& module = context.module;
  const Cpus& cpus = context.machine.cpus();
  const FeatureSet features = withImplied(cpus, featureChange.appliedTo(cpuFeatures));
  const auto known = std::ranges::find(module.cpus, features, &NamedCpu::features);
  if (known != module.cpus.end()) return module.internCpu(known->text, location);
  // To name the baseline only serves to fix the calling convention.
  if (features == withImplied(cpus, 0) && std::ranges::none_of(cpus.features, &CpuFeature::changesConvention))
    return 0;
  const uint16_t cpu = module.internCpu(module.keep(spellCpu(cpus, features)), location);
  module.cpus.back().features = features;
  return cpu;
}

void Attributes::add(const ModuleContext& context, const Attribute& attribute, bool hasBody) {
  AttributeUse(context, hasBody, attribute.location, *this).add(attribute);
}

}  // namespace usm::llvm
