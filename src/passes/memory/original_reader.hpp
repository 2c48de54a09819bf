// Decides whether an original can be read in place of its copy, and reads it.
#pragma once

#include "analysis/uniformity.hpp"
#include "passes/memory/constant_tables.hpp"
#include "passes/memory/originals.hpp"
#include "passes/memory/versions.hpp"

namespace spur::passes {

// The loads that copied an original.
struct CopyingLoads {
  Vec<ir::Load, 4> one_per_block;
  ir::Inst begin;  // Nothing of the copy runs before it.
  bool may_change = false;
  bool has_scalar = false;  // Then not every lane of a vector may have been read.
};

// What a load of the copy needs of one original.
struct OriginalRead {
  const VersionRead* of_copy;
  Vec<ir::Inst, 4> indexes;  // The original's levels, and any that go on from its place.
  ir::Type type;
};

class OriginalReader {
 public:
  OriginalReader(ir::InstOrder& order, const ConstantTables& tables, uint32_t& budget)
      : order_(order),
        tables_(tables),
        budget_(budget),
        filled_at_(order.cfg().function().module()) {}

  // Nothing is stored to the variable after `end`.
  void note_filled(ir::Variable variable, ir::Inst end) { filled_at_.set(variable, end); }

  // For OriginRules.
  bool accept(ir::Load load, CopyingLoads& loads) const;
  bool can_serve(std::span<const OriginalRead> reads, const Original& original,
                 const CopyingLoads& loads, const Version& version);

  // The value of one such read, ahead of the load of the copy. Its type must be the original's.
  ir::Inst fetch(const OriginalRead& read, const Original& original);
  // For a read that is all that the load of the copy gives.
  void redirect(const OriginalRead& read, const Original& original);

 private:
  bool is_uniform(ir::Inst value);
  bool can_index(ir::Type type, ir::Inst index, StorageClass storage);
  bool steps_in_later_loop(ir::Inst index, const Version& version) const;
  bool can_choose_place(const OriginalRead& read, const Original& original, const Version& version);
  bool can_load(const OriginalRead& read, const Original& original, const CopyingLoads& loads);

  ir::InstOrder& order_;
  const ConstantTables& tables_;
  uint32_t& budget_;
  ir::SideTable<ir::Inst> filled_at_;
  std::optional<ir::Uniformity> uniformity_;
};

}  // namespace spur::passes
