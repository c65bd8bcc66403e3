#pragma once

#include <functional>

#include "assembly/assign/interprocedural_liveness.h"

namespace usm::assembly {

using WebId = Id<struct WebTag>;

// One bank of a routine, as webs: the definitions and uses that must share a register.
struct WebbedRoutine {
  struct Access {
    Variable variable;
    ByteMask reads = 0;  // without the bytes that nothing has defined
    ByteMask writes = 0;
    ByteMask liveAfter = 0;
    WebId web;  // none for a clearing of upper bytes that nothing reads
    MentionIndex mention = noMention;
  };
  // An instruction, or the boundary that follows it.
  struct Point {
    enum class Kind : uint8_t { Entry, Instruction, Call, Exit };

    Kind kind;
    StatementId statement;
    uint32_t position = 0;  // in Routine::instructions
    Range accesses;
    RegisterMask forgets = 0;
    RegisterMask forbidden = 0;  // for the values that survive a call, or that an exit instruction reads
  };
  struct Block {
    Range points;
    std::vector<uint32_t> successors;
    std::vector<std::pair<WebId, ByteMask>> liveOut;
    unsigned loopDepth = 0;
  };
  struct Web {
    Variable variable;
    uint32_t firstPoint = 0;
    uint32_t pinnedAt = UINT32_MAX;  // a point that needs it in the author's register
    bool isMentioned = false;
    ByteMask bytesRead = 0;

    bool isPinned() const { return pinnedAt != UINT32_MAX; }
  };

  std::span<const Access> accessesOf(const Point& point) const { return point.accesses.of(accesses); }

  Bank bank;
  std::vector<Block> blocks;  // the entry alone, then the routine's
  std::vector<Point> points;
  std::vector<Access> accesses;
  IdVector<WebId, Web> webs;  // in the order of their first points
};

struct WebOptions {
  Bank bank;
  RegisterMask unreturned = 0;  // result registers that are taken to hold no result unless they are written
  RegisterMask saveable = 0;    // callee-saved registers that an added frame would save, if they were taken
  RegisterMask abandoned = 0;   // callee-saved registers that will not be mentioned any more
  std::function<RegisterMask(BlockId)> clobberedBy;  // a block's call, in the code as it will be
};

// Fails if a virtual register is read where no definition reaches, and for a routine that is too large.
WebbedRoutine findWebs(const Listing& listing, const Routine& routine, const Variables& variables,
                       const Boundaries& boundaries, const WebOptions& options);

}  // namespace usm::assembly
