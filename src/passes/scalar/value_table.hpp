// Value numbering for one walk of a function in dominator order.
#pragma once

#include "analysis/cfg.hpp"
#include "ir/side_table.hpp"
#include "support/hash_index.hpp"

namespace spur::passes {

class ValueTable {
 public:
  ValueTable(const ir::Cfg& cfg, bool spans_blocks)
      : cfg_(cfg), spans_blocks_(spans_blocks), latest_entry_(cfg.function().module()) {}

  // An earlier instruction that gives the same value and is available at `inst`; otherwise null,
  // and `inst` is remembered. A load also passes the version of the memory that it reads.
  ir::Inst find_or_add(ir::Inst inst, uint32_t memory_version = 0);
  // The first equal instruction, whether or not it can serve.
  ir::Inst find_anywhere_or_add(ir::Inst inst);

 private:
  struct Entry {
    ir::Handle inst;
    uint32_t memory_version;
    uint32_t sum;       // Tells most instructions apart.
    uint32_t previous;  // One more than the index of the next older in its list, or 0.

    bool is_like(const Entry& other) const {
      return sum == other.sum && memory_version == other.memory_version;
    }
  };

  static bool serves(Entry& entry, ir::Inst inst);
  // These give null if `inst` is new.
  Entry* find_or_enter(ir::Inst inst, uint32_t memory_version);
  Entry* find_or_index(ir::Inst inst, Entry wanted);

  const ir::Cfg& cfg_;
  bool spans_blocks_;
  // Equal instructions have the same newest operand, and most values have few users. So each value
  // heads a short list of entries, and only what does not fit there is in the index.
  ir::SideTable<uint32_t> latest_entry_;
  HashIndex index_;
  Vec<Entry, 256> entries_;
};

}  // namespace spur::passes
