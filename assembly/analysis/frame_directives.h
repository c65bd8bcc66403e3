#pragma once

#include "assembly/analysis/routines.h"

namespace usm::assembly {

// A `.cfi_` directive, taken apart.
class FrameDirective {
 public:
  FrameDirective(Listing& listing, StatementId id);

  // `what` is without the prefix: "offset".
  bool is(std::string_view what) const { return std::string_view(name_).substr(5) == what; }
  RegisterMask registers() const;
  // Whether it only says that its registers are in the frame, or are back.
  bool isAboutSaving() const { return is("offset") || is("rel_offset") || is("restore"); }

  // These change the statement.
  void rename(MachineRegister from, MachineRegister to);
  void dropSaving(RegisterMask dropped);
  // For a frame that now lies `bytes` further below its canonical address.
  void lower(int64_t bytes);

 private:
  size_t registerCount() const;
  MachineRegister registerAt(size_t operand) const;
  void rewrite();

  Listing& listing_;
  StatementId id_;
  std::string name_;
  std::vector<std::string> operands_;
};

// The stretches from a `.cfi_startproc` to its `.cfi_endproc`, and whose code they describe.
class FrameRegions {
 public:
  struct OfRoutine {
    std::vector<StatementId> directives;
    size_t regionCount = 0;
    bool isExclusive = true;  // no other routine has code in them
    bool isComplete = true;   // all of its code is in one of them
  };

  FrameRegions(const Listing& listing, const Routines& routines);

  OfRoutine of(const Routine& routine) const;

 private:
  using RegionId = Id<struct RegionTag>;
  struct Region {
    std::vector<StatementId> directives;
    const Routine* owner = nullptr;
    bool isShared = false;
  };

  IdVector<RegionId, Region> regions_;
  IdVector<StatementId, RegionId> regionOf_;
};

}  // namespace usm::assembly
