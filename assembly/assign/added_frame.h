#pragma once

#include "assembly/assign/file_analysis.h"
#include "assembly/assign/listing_edits.h"

namespace usm::assembly {

// Room for saved registers and spills, made on entry and so lying between the caller's frame and the
// author's.
class AddedFrame {
 public:
  // Why the routine cannot have one.
  struct Obstacle {
    StatementId at;
    std::string why;
  };

  AddedFrame(Listing& listing, const FileAnalysis& analysis, RoutineId id);

  const std::optional<Obstacle>& obstacle() const { return obstacle_; }

  // Gives the offset from the bottom of the added frame.
  int64_t addSlot(unsigned bytes);
  void addSpill(Insertions& lines, uint32_t position, MachineRegister reg, unsigned bytes, int64_t slot,
                bool isStore) const;
  // Last of all, once the instructions have their registers.
  void build(Insertions& lines, RegisterMask saved);

 private:
  void obstruct(StatementId at, std::string why);
  void findHead();
  void checkControl();
  void checkDirectives();
  void findArgumentAccesses();
  void checkCallees();
  bool canDescribeAlone() const;
  std::string required(std::optional<std::string> instruction, StatementId at) const;

  Listing& listing_;
  const FileAnalysis& analysis_;
  const RoutineId id_;
  const Routine& routine_;
  const RoutineFacts& facts_;
  const Syntax& syntax_;
  const FrameRegions::OfRoutine regions_;
  const int64_t returnAddressBytes_;
  std::optional<Obstacle> obstacle_;
  StatementId head_;  // after which the routine's own work begins
  std::vector<StatementId> displaced_;
  RegisterMask authorsWrites_ = 0;
  int64_t size_ = 0;
};

// The first of the prefixes that stand alone before an instruction, or else the instruction.
StatementId withPrefixes(const Listing& listing, const Routine& routine, uint32_t position);

}  // namespace usm::assembly
