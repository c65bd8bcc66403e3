#pragma once

#include <usm/usm.h>
#include "engine/debug/debug_nodes.h"

namespace usm::library {

// What calls have said of the source program so far.
class DebugDraft : public DebugUnit {
 public:
  explicit DebugDraft(uint32_t serial) : serial_(serial) {}

  usm_debug_type addType(DebugNode node);
  DebugNodeId typeOf(usm_debug_type handle) const;
  DebugNodeId typeOrVoid(usm_debug_type handle) const {
    return handle == USM_DEBUG_VOID ? DebugNodeId() : typeOf(handle);
  }
  // As typeOf, for a member or an element. A struct is complete from then on, so that none can hold itself.
  DebugNodeId embed(usm_debug_type handle);
  bool isEmbedded(DebugNodeId record) const { return facts_[record].isEmbedded; }
  // The subroutine type, which is made when it is first asked for.
  DebugNodeId signatureOf(DebugNodeId subprogram);

 private:
  struct TypeFacts {
    DebugNodeId underlying;  // past any typedefs. None for a node that is no type
    bool isEmbedded = false;
  };

  const uint32_t serial_;
  IdVector<DebugNodeId, TypeFacts> facts_;
};

}  // namespace usm::library
