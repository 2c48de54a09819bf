// What is known about memory during one walk of a function in dominator order.
//
// Memory is divided into a few classes that cannot overlap. Each write makes a new version of its
// class, which remembers the version before it, so a load can look back past stores that miss it.
#pragma once

#include <array>

#include "analysis/cfg.hpp"
#include "ir/side_table.hpp"

namespace spur::passes {

class MemoryTracker {
 public:
  struct Read {
    bool is_tracked = false;
    ir::Inst stored_value;  // If it is known.
    uint32_t version = 0;   // Loads of one pointer with equal versions give equal values.
  };

  explicit MemoryTracker(const ir::Cfg& cfg);

  void enter(ir::Block block);
  void leave(ir::Block block);

  Read look_up(ir::Load load);
  // For an instruction that stays in the function and really reads memory.
  void note_read(ir::Inst inst);
  // Returns an earlier store of the block that nothing can have read since, or null.
  ir::Store note_store(ir::Store store);
  // For any other write.
  void forget_everything();

 private:
  static constexpr uint32_t kClasses = 8;
  static constexpr uint32_t kReadOnly = kClasses;
  using State = std::array<uint32_t, kClasses>;

  struct Version {
    ir::Handle store;  // 0 if what happened is not known.
    uint32_t previous;
  };

  uint32_t class_of(ir::Inst root);
  uint32_t add_version(ir::Handle store, uint32_t previous);
  bool is_unknown_local(ir::Inst root) const;

  const ir::Cfg& cfg_;
  ir::Module& module_;
  ir::SideTable<uint32_t> class_of_root_;
  uint32_t private_roots_ = 0;
  Vec<Version, 64> versions_;
  State current_ = {};
  State last_read_ = {};  // The newest version of each class that may have been read.
  Vec<State> at_exit_;
  Vec<bool, 32> was_visited_;
};

}  // namespace spur::passes
