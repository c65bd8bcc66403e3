#include "assembly/analysis/frame_directives.h"

#include <algorithm>
#include <charconv>

#include "assembly/syntax/operand_text.h"

namespace usm::assembly {
namespace {

template <class Number>
std::optional<Number> decimalIn(std::string_view text) {
  Number value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool isOctal = text.size() > 1 && (text.starts_with('0') || text.starts_with("-0"));
  return error == std::errc() && end == text.data() + text.size() && !isOctal ? std::optional(value)
                                                                              : std::nullopt;
}

}  // namespace

FrameDirective::FrameDirective(Listing& listing, StatementId id) : listing_(listing), id_(id) {
  auto [name, rest] = splitMnemonic(listing.statements[id].text);
  name_ = lowered(name).view();
  while (!rest.empty()) {
    const size_t comma = std::min(rest.find(','), rest.size());
    operands_.emplace_back(trim(rest.substr(0, comma)));
    rest.remove_prefix(std::min(comma + 1, rest.size()));
  }
}

size_t FrameDirective::registerCount() const {
  if (is("restore") || is("undefined") || is("register")) return operands_.size();
  const bool startsWithOne = is("offset") || is("rel_offset") || is("val_offset") || is("def_cfa") ||
                             is("def_cfa_register") || is("same_value") || is("return_column");
  return startsWithOne && !operands_.empty() ? 1 : 0;
}

MachineRegister FrameDirective::registerAt(size_t operand) const {
  const std::optional<unsigned> number = decimalIn<unsigned>(operands_[operand]);
  if (!number) return listing_.syntax->findRegister(operands_[operand]);
  for (MachineRegister reg = 0; reg < std::min<size_t>(listing_.registers->registers.size(), 64); reg++) {
    if (listing_.syntax->dwarfNumber(reg) == *number) return reg;
  }
  return noMachineRegister;
}

RegisterMask FrameDirective::registers() const {
  RegisterMask mask = 0;
  for (size_t i = 0; i < registerCount(); i++) mask |= maskOf(registerAt(i));
  return mask;
}

void FrameDirective::rewrite() {
  std::string text = operands_.empty() ? "" : name_;
  for (const std::string& operand : operands_) text += (&operand == operands_.data() ? " " : ", ") + operand;
  listing_.statements[id_].text = listing_.keep(std::move(text));
}

void FrameDirective::rename(MachineRegister from, MachineRegister to) {
  if ((registers() & maskOf(from)) == 0) return;
  for (size_t i = 0; i < registerCount(); i++) {
    if (registerAt(i) == from) operands_[i] = std::to_string(listing_.syntax->dwarfNumber(to));
  }
  rewrite();
}

void FrameDirective::dropSaving(RegisterMask dropped) {
  if (!isAboutSaving() || (registers() & dropped) == 0) return;
  for (size_t i = registerCount(); i-- > 0;) {
    if ((maskOf(registerAt(i)) & dropped) != 0)
      operands_.erase(operands_.begin() + static_cast<ptrdiff_t>(i));
  }
  if (!is("restore")) operands_.clear();
  rewrite();
}

void FrameDirective::lower(int64_t bytes) {
  const bool locatesFrame = is("def_cfa") || is("def_cfa_offset");
  if ((!locatesFrame && !is("offset") && !is("val_offset")) || operands_.empty()) return;
  const int64_t amount = locatesFrame ? bytes : -bytes;
  const std::optional<int32_t> old = decimalIn<int32_t>(operands_.back());
  operands_.back() = old ? std::to_string(*old + amount) : fmt::format("{}+({})", amount, operands_.back());
  rewrite();
}

FrameRegions::FrameRegions(const Listing& listing, const Routines& routines) {
  regionOf_.resize(listing.statements.size());
  std::vector<RegionId> open(listing.sections.size());
  for (StatementId id(0); id.index < listing.statements.size(); id.index++) {
    const Statement& statement = listing.statements[id];
    RegionId& region = open[statement.section];
    if (statement.kind == Statement::Kind::End && !statement.label) region = {};
    if (statement.kind == Statement::Kind::Frame) {
      if (lowered(splitMnemonic(statement.text).mnemonic) == ".cfi_startproc") region = regions_.push({});
      if (region) regions_[region].directives.push_back(id);
    }
    regionOf_[id] = region;
  }
  for (const Routine& routine : routines.all) {
    for (const StatementId id : routine.instructions) {
      if (!regionOf_[id]) continue;
      Region& region = regions_[regionOf_[id]];
      region.isShared |= region.owner != nullptr && region.owner != &routine;
      region.owner = &routine;
    }
  }
}

FrameRegions::OfRoutine FrameRegions::of(const Routine& routine) const {
  OfRoutine result;
  std::vector<RegionId> seen;
  for (const StatementId id : routine.instructions) {
    const RegionId region = regionOf_[id];
    result.isComplete &= static_cast<bool>(region);
    if (!region || std::ranges::count(seen, region) != 0) continue;
    seen.push_back(region);
    result.isExclusive &= !regions_[region].isShared;
    std::ranges::copy(regions_[region].directives, std::back_inserter(result.directives));
  }
  result.regionCount = seen.size();
  return result;
}

}  // namespace usm::assembly
