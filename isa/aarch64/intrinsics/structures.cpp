// The registers of a list must be consecutive. The allocators know no such rule, so each list has fixed ones.
#include "isa/aarch64/intrinsics/structures.h"

#include <boost/container/static_vector.hpp>

#include "isa/aarch64/intrinsics/plan.h"

namespace usm::aarch64 {
namespace {

// No argument travels in these and no callee saves them. They differ, so that a loop can load while the
// values that it will store are in place.
constexpr MachineRegister firstLoaded = V0 + 16;
constexpr MachineRegister firstStored = V0 + 20;
// For every other load, so that two in a row need no moves.
constexpr MachineRegister otherLoaded = V0 + 24;

struct StructureAccess {
  ArmSelector& selector;
  std::span<const Operand> results;
  std::span<const Operand> members;  // what is stored, or what a load of one lane goes into
  Operand address;
  std::optional<int64_t> lane;
  Size size;

  // With one lane in each register, every kind of access has the members side by side.
  void emitScalars() const {
    for (size_t i = 0; i < std::max(results.size(), members.size()); i++) {
      const Operand place = address.withValue(static_cast<int64_t>(i) << static_cast<unsigned>(size));
      if (!results.empty()) {
        selector.emit(rowFor(isFloat(results[i].type) ? Op::LoadFloat : Op::Load, size), {results[i]},
                      {place, noIndex});
      } else {
        selector.emit(rowFor(isFloat(members[i].type) ? Op::StoreFloat : Op::Store, size), {},
                      {selector.useOrZero(members[i]), place, noIndex});
      }
    }
  }

  void emitLoadsOfOneLane() const {
    for (size_t i = 0; i < results.size(); i++) {
      const int64_t offset = static_cast<int64_t>(i) << static_cast<unsigned>(size);
      const Operand place = i == 0 ? address
                                   : selector.compute(rowFor(Op::Add, Size::X, Form::Immediate), Type::I64,
                                                      {address, number(offset)});
      selector.emit(rowFor(Simd::Ld1, scalarArrangement(size), SimdForm::Element), {results[i]},
                    {number(*lane), place, selector.use(members[i])});
    }
  }

  void emitList(size_t row) const {
    using Operands = boost::container::static_vector<Operand, OpcodeRow::roleLimit>;
    Operands defs;
    Operands uses;
    const MachineRegister preferred = results.empty()                                    ? firstStored
                                      : !lane && results[0].id / results.size() % 2 != 0 ? otherLoaded
                                                                                         : firstLoaded;
    const MachineRegister first =
        unreservedRun(selector.function(), preferred, std::max(results.size(), members.size()));
    const auto placed = [&](const Operand& value, size_t i) {
      return value.withDetail(static_cast<MachineRegister>(first + i));
    };
    for (size_t i = 0; i < results.size(); i++) defs.push_back(placed(results[i], i));
    for (size_t i = 0; i < members.size(); i++) uses.push_back(placed(selector.use(members[i]), i));
    // A load has the old values last.
    const auto at = uses.insert(results.empty() ? uses.end() : uses.begin(), address);
    if (lane) uses.insert(at, number(*lane));
    selector.emit(row, std::span<const Operand>(defs.data(), defs.size()),
                  std::span<const Operand>(uses.data(), uses.size()));
  }
};

}  // namespace

void selectStructures(ArmSelector& selector, const portable::IntrinsicUse& use, Type member) {
  const IntrinsicEntry& entry = entryOf(use);
  const bool hasLane = entry.kind == IntrinsicKind::OneStructure;
  const size_t memberCount = use.operands().size() - (hasLane ? 2 : 1);
  const StructureAccess access{
      .selector = selector,
      .results = use.results(),
      .members = use.operands().first(memberCount),
      .address = selector.use(use.operands().back()),
      .lane = hasLane ? std::optional(use.immediate(memberCount, 0, laneCountOf(member) - 1)) : std::nullopt,
      .size = laneSizeOf(member)};
  if (!isVector(member)) return access.emitScalars();
  const Arrangement arrangement = hasLane ? scalarArrangement(access.size) : arrangementOf(member);
  hasRow(entry.mnemonic, arrangement, entry.form)
      ? access.emitList(rowFor(entry.mnemonic, arrangement, entry.form))
      : access.emitLoadsOfOneLane();
}

}  // namespace usm::aarch64
