// Value numbering for one walk of a function in dominator order.
#pragma once

#include "analysis/cfg.hpp"
#include "support/hash_index.hpp"

namespace spur::passes {

class ValueTable {
 public:
  ValueTable(const ir::Cfg& cfg, bool spans_blocks) : cfg_(cfg), spans_blocks_(spans_blocks) {}

  // An earlier instruction that gives the same value and is available at `inst`; otherwise null,
  // and `inst` is remembered. A load also passes the version of the memory that it reads.
  ir::Inst find_or_add(ir::Inst inst, uint32_t memory_version = 0);
  // The first equal instruction, whether or not it can serve.
  ir::Inst find_anywhere_or_add(ir::Inst inst);

 private:
  struct Entry {
    ir::Handle inst;
    uint32_t memory_version;
  };

  Entry& entry_for(ir::Inst inst, uint32_t memory_version);

  const ir::Cfg& cfg_;
  bool spans_blocks_;
  HashIndex index_;
  Vec<Entry, 128> entries_;
};

}  // namespace spur::passes
