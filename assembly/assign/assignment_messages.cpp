#include "assembly/assign/assignment_messages.h"

#include <map>

namespace usm::assembly {
namespace {

using Point = WebbedRoutine::Point;

constexpr size_t mostNames = 64;  // in a list of live values: twice as many as a bank has registers

std::string nameOf(const Listing& listing, const Variables& variables, Variable variable) {
  return Variables::isVirtual(variable) ? fmt::format("<{}>", variables[variable].name)
                                        : listing.syntax->nameOf(static_cast<MachineRegister>(variable));
}

}  // namespace

std::vector<std::string> describeAssignment(const Listing& listing, const Variables& variables,
                                            const WebbedRoutine& code, const Assignment& assignment) {
  std::vector<bool> isSpilled(code.webs.size());
  for (const Assignment::Spill& spill : assignment.spills) isSpilled[spill.web.index] = true;
  std::map<Variable, std::pair<RegisterMask, bool>> places;
  for (size_t i = 0; i < code.accesses.size(); i++) {
    const WebbedRoutine::Access& access = code.accesses[i];
    if (!Variables::isVirtual(access.variable)) continue;
    auto& [registers, isOnStack] = places[access.variable];
    isOnStack |= isSpilled[access.web.index];
    if (!isSpilled[access.web.index]) registers |= maskOf(assignment.registers[i]);
  }
  std::vector<std::string> lines;
  for (const auto& [variable, place] : places) {
    std::string list = place.second ? "the stack" : "";
    for (const MachineRegister reg : RegistersIn{place.first})
      list += (list.empty() ? "" : ", ") + listing.syntax->nameOf(reg);
    // The first word must not look like a directive of the preprocessor, as a name might.
    lines.push_back(fmt::format("{} virtual register {}: {}", listing.syntax->assembler.lineComment,
                                variables[variable].name, list));
  }
  return lines;
}

void refusePinnedWebs(const Listing& listing, const WebbedRoutine& code, RegisterMask reserved) {
  for (const WebbedRoutine::Web& web : code.webs) {
    if (!web.isPinned() || !web.isMentioned) continue;
    const auto reg = static_cast<MachineRegister>(web.variable);
    if ((maskOf(reg) & reserved) == 0) continue;
    const Point& point = code.points[web.pinnedAt];
    const std::string_view why =
        point.kind == Point::Kind::Entry  ? "this function gets a value in it"
        : point.kind == Point::Kind::Call ? "it may pass a value to or from this callee"
        : point.kind == Point::Kind::Exit ? "a value may leave the function in it here"
                                          : "this instruction can use no other";
    fail(locationOf(point.statement), "{} cannot be reserved: {}", listing.syntax->nameOf(reg), why);
  }
}

void refuseShortage(const Listing& listing, const Variables& variables, const WebbedRoutine& code,
                    const Shortage& shortage, std::string_view remedy) {
  // The callers' values in callee-saved registers are of no interest.
  std::string names;
  size_t count = 0;
  for (const WebId id : shortage.live) {
    const WebbedRoutine::Web& web = code.webs[id];
    const bool isCallers = !web.isMentioned && (maskOf(static_cast<MachineRegister>(web.variable)) &
                                                listing.registers->cConvention().preserved) != 0;
    if (isCallers || ++count > mostNames) continue;
    names += (names.empty() ? "" : ", ") + nameOf(listing, variables, web.variable);
  }
  const std::string stuck =
      shortage.stuck ? fmt::format(" for {}", nameOf(listing, variables, code.webs[shortage.stuck].variable))
                     : "";
  fail(locationOf(code.points[shortage.point].statement), "out of {} registers{}; live here ({}): {}{}{}{}",
       code.bank == Bank::Integer ? "integer" : "float or vector", stuck, count, names,
       count > mostNames ? ", ..." : "", remedy.empty() ? "" : "; ", remedy);
}

}  // namespace usm::assembly
