#include "assembly/analysis/code_map.h"

#include <algorithm>
#include <unordered_map>

#include "engine/support/list_pool.h"

namespace usm::assembly {
namespace {

// By C, POSIX, the Linux Standard Base and the Itanium C++ ABI.
bool isFinalByStandard(std::string_view name) {
  // clang-format off
  static constexpr std::string_view names[] = {
      "abort", "exit", "_exit", "_Exit", "quick_exit", "thrd_exit", "pthread_exit", "longjmp", "_longjmp",
      "siglongjmp", "__longjmp_chk", "__assert_fail", "__stack_chk_fail", "__chk_fail", "__libc_start_main",
      "_Unwind_Resume", "__cxa_throw", "__cxa_rethrow", "_ZSt9terminatev"};
  // clang-format on
  return std::ranges::count(names, name) != 0;
}

// The `f` of gcc's `f.cold` and `f.cold.1`, or nothing.
std::string_view hotNameOf(std::string_view name) {
  const size_t at = name.rfind(".cold");
  if (at == std::string_view::npos || name.find_first_not_of(".0123456789", at + 5) != std::string_view::npos)
    return {};
  return name.substr(0, at);
}

}  // namespace

CodeMap::CodeMap(const Listing& listing) : listing_(listing) {
  items_.assign(listing.statements.size());
  landings_.assign(listing.labels.size());
  uses_.assign(listing.labels.size());
  noteUses();
  linkItems();
  findOwners();
  findLandingPads();
  weighCalls();
  findExits();
}

bool CodeMap::isAssemblerLocal(LabelId label) const {
  const std::string_view name = listing_.labels[label].name;
  return name.empty() || name == "." || name.starts_with(".L") || (name[0] >= '0' && name[0] <= '9');
}

void CodeMap::noteUses() {
  for (const Statement& statement : listing_.statements) {
    if (!listing_.sections[statement.section].isLoaded) continue;
    if (statement.kind == Statement::Kind::Instruction && statement.label) {
      LabelUses& uses = uses_[statement.label];
      (statement.control.flow == Flow::Call ? uses.isCalled : uses.isJumpedTo) = true;
    }
    for (const Reference reference : listing_.referencesOf(statement)) {
      LabelUses& uses = uses_[reference.label];
      (reference.kind == Reference::Kind::Address ? uses.isAddressTaken : uses.isInDifference) = true;
    }
  }
}

bool CodeMap::startsFunction(LabelId id) const {
  const Label& label = listing_.labels[id];
  if (uses_[id].isCalled) return true;
  if (label.isFunction) return hotNameOf(label.name).empty();
  return (label.isGlobal || label.isWeak) && !label.isObject && isInstruction(landings_[id]);
}

void CodeMap::linkItems() {
  struct Following {
    StatementId item;
    bool hasFrameDirective = false;
  };
  std::vector<Following> bySection(listing_.sections.size());
  for (size_t i = listing_.statements.size(); i-- > 0;) {
    const StatementId id(i);
    const Statement& statement = listing_.statements[id];
    Following& following = bySection[statement.section];
    if (statement.kind == Statement::Kind::Frame) {
      following.hasFrameDirective = true;
    } else if (statement.kind == Statement::Kind::Label) {
      if (!following.item) continue;
      landings_[statement.label] = following.item;
      Item& item = items_[following.item];
      const LabelUses& uses = uses_[statement.label];
      if (uses.isJumpedTo || uses.isAddressTaken || uses.isInDifference) {
        item.isTarget = true;
        item.hasNewFrame |= following.hasFrameDirective;
        item.firstLabel = id;
      }
      if (!listing_.sections[statement.section].isCode || !startsFunction(statement.label)) continue;
      if (!item.entry || !listing_.labels[item.entry].isGlobal) item.entry = statement.label;
      item.firstLabel = id;
    } else if (statement.kind != Statement::Kind::Other) {
      items_[id].next = following.item;
      following = {id};
    }
  }
}

void CodeMap::findOwners() {
  std::unordered_map<std::string_view, LabelId> functions;
  std::vector<LabelId> bySection(listing_.sections.size());
  for (size_t i = 0; i < listing_.statements.size(); i++) {
    const Statement& statement = listing_.statements[StatementId(i)];
    Item& item = items_[StatementId(i)];
    LabelId& owner = bySection[statement.section];
    if (statement.kind == Statement::Kind::Label && listing_.labels[statement.label].isFunction) {
      const std::string_view name = listing_.labels[statement.label].name;
      functions.emplace(name, statement.label);
      if (const auto hot = functions.find(hotNameOf(name)); hot != functions.end()) owner = hot->second;
    }
    if (item.entry) owner = item.entry;
    item.owner = owner;
  }
}

// A row of the call-site table is `start - base`, `end - start` and, if there is one, `pad - base`.
void CodeMap::findLandingPads() {
  struct Difference {
    LabelId minuend;
    LabelId subtrahend;
  };
  Difference start;
  Difference length;
  for (const Statement& statement : listing_.statements) {
    if (statement.kind != Statement::Kind::Data ||
        !listing_.sections[statement.section].name.starts_with(".gcc_except_table"))
      continue;
    Difference pad;
    for (const Reference reference : listing_.referencesOf(statement)) {
      (reference.kind == Reference::Kind::Subtrahend ? pad.subtrahend : pad.minuend) = reference.label;
    }
    if (start.minuend && length.minuend && length.subtrahend == start.minuend && pad.subtrahend &&
        isInstruction(itemAt(pad.minuend))) {
      for (StatementId at = itemAt(start.minuend);
           at && at < itemAt(length.minuend) && !items_[at].landingPad; at = items_[at].next) {
        items_[at].landingPad = itemAt(pad.minuend);
      }
      pad = length = {};
    }
    start = std::exchange(length, pad);
  }
}

void CodeMap::weighCalls() {
  for (size_t i = 0; i < listing_.statements.size(); i++) {
    const Statement& call = listing_.statements[StatementId(i)];
    if (call.kind != Statement::Kind::Instruction || call.control.flow != Flow::Call || !call.label) continue;
    const StatementId next = items_[StatementId(i)].next;
    if (!isInstruction(next) || items_[next].hasNewFrame) {
      uses_[call.label].hasFinalCall = true;
    } else if (!items_[next].isTarget) {
      uses_[call.label].hasReturningCall = true;
    }
  }
}

// Backwards from the exits. A call needs both its callee and its next instruction to reach one.
void CodeMap::findExits() {
  ListPool<StatementId, StatementId> waiters;
  waiters.reset(items_.size());
  IdVector<StatementId, uint8_t> missing;
  missing.assign(items_.size());
  std::vector<StatementId> work;
  for (size_t i = 0; i < items_.size(); i++) {
    const StatementId id(i);
    const Statement& statement = listing_.statements[id];
    const Flow flow = statement.control.flow;
    if (statement.kind == Statement::Kind::Data ||
        (statement.kind == Statement::Kind::End && !listing_.isFromCompiler)) {
      work.push_back(id);
    }
    if (statement.kind != Statement::Kind::Instruction || flow == Flow::Stop) continue;
    const bool isDirect = flow == Flow::Jump || flow == Flow::Branch || flow == Flow::Call;
    const StatementId target = isDirect ? targetOf(statement) : StatementId();
    const bool isFinal = isDirect && !target && neverReturns(statement);
    const StatementId next = items_[id].next;
    if (isCall(flow) && items_[id].landingPad) {
      work.push_back(id);
      continue;
    }
    if (isCall(flow) && (isFinal || !isInstruction(next))) continue;
    missing[id] = isCall(flow) && target ? 2 : 1;
    if (target) waiters.add(target, id);
    const bool goesOn = flow == Flow::Next || flow == Flow::Branch || isCall(flow);
    if (goesOn && next) waiters.add(next, id);
    if (flow == Flow::Return || flow == Flow::IndirectJump || (goesOn && !next) ||
        (isDirect && !isCall(flow) && !target && !isFinal)) {
      work.push_back(id);
    }
  }
  while (!work.empty()) {
    const StatementId id = work.back();
    work.pop_back();
    if (std::exchange(items_[id].reachesExit, true)) continue;
    for (const StatementId waiter : waiters[id]) {
      if (missing[waiter] != 0 && --missing[waiter] == 0) work.push_back(waiter);
    }
  }
}

StatementId CodeMap::targetOf(const Statement& transfer) const {
  if (!transfer.label) return {};
  const Label& label = listing_.labels[transfer.label];
  if (label.isWeak || (label.isGlobal && transfer.control.isThroughLinker)) return {};
  return landings_[transfer.label];
}

bool CodeMap::neverReturns(const Statement& transfer) const {
  if (!transfer.label) return false;
  if (const StatementId target = targetOf(transfer)) return !items_[target].reachesExit;
  const Label& label = listing_.labels[transfer.label];
  return !label.definition && isFinalByStandard(label.name);
}

// Nothing says that a function was declared not to return, but a compiler puts no dead code after a call to
// it.
bool CodeMap::seemsFinal(StatementId call) const {
  const Item& next = items_[items_[call].next];
  if (!next.isTarget) return false;
  if (next.hasNewFrame) return true;
  const Statement& statement = listing_.statements[call];
  if (!statement.label) return listing_.isFromCompiler;
  const LabelUses& uses = uses_[statement.label];
  if (listing_.isFromCompiler) return uses.hasFinalCall || !uses.hasReturningCall;
  return uses.hasFinalCall && !uses.hasReturningCall;
}

}  // namespace usm::assembly
