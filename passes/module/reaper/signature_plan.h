#pragma once

#include "engine/support/union_find.h"
#include "passes/module/reaper/program_analysis.h"

namespace usm::passes::reaper {

// Which parameters and results stay. The functions that one call can reach have to agree, so each such group
// keeps what any of them needs; and everything, if a member has escaped or a call may reach others.
class SignaturePlan {
 public:
  SignaturePlan(const Module& module, const ProgramAnalysis& analysis);

  // These take a function that is alive and has been entered.
  bool keepsParameter(SymbolId function, size_t i) const { return parameters_.keeps(function, i); }
  bool keepsResult(SymbolId function, size_t i) const { return results_.keeps(function, i); }

 private:
  class Groups {
   public:
    explicit Groups(size_t symbolCount);
    void join(SymbolId a, SymbolId b) { sets_.unite(b, a); }
    // After the last join.
    void keep(SymbolId function, size_t i);
    bool keeps(SymbolId function, size_t i) const {
      const std::vector<bool>& kept = kept_[sets_.find(function)];
      return i < kept.size() && kept[i];
    }

   private:
    UnionFind<SymbolId> sets_;
    IdVector<SymbolId, std::vector<bool>> kept_;
  };

  void keepAll(SymbolId function, const Signature& signature);

  Groups parameters_;
  Groups results_;
};

}  // namespace usm::passes::reaper
