#include "edit/blocks.hpp"
#include "edit/cfg_editor.hpp"
#include "ir/builder.hpp"

namespace spur::ir {
namespace {

class Sweeper {
 public:
  explicit Sweeper(Function function) : function_(function), cfg_(Cfg::of(function)) {}

  bool run() {
    if (!cfg_.has_unreachable_blocks()) return false;
    if (!function_.module().features.is_structured()) drop_dangling_hints();
    find_stranded_continue_constructs();
    for (const Block block : function_.blocks()) {
      if (!cfg_.is_reachable(block)) sweep(block);
    }
    if (doomed_.empty()) return changed_;
    erase_all(doomed_);
    for (const Block block : dead_blocks_) block.erase();
    sort_blocks(function_);
    return true;
  }

 private:
  // In a kernel a merge declaration is only a hint.
  void drop_dangling_hints() {
    for (const Block block : cfg_.order()) {
      if (!block.merge()) continue;
      const bool loops = !block.is_loop_header() || cfg_.is_reachable(block.continue_target());
      if (!loops || !cfg_.is_reachable(block.merge_block())) block.merge().erase();
    }
  }

  // An endless loop inside a continue construct cuts off the back edge, which must stay all the
  // same. The blocks that lead to it keep their branches.
  void find_stranded_continue_constructs() {
    for (const Block header : cfg_.dominator_order()) {
      if (!header.is_loop_header() || cfg_.has_back_edge(header) ||
          !cfg_.is_reachable(header.continue_target()))
        continue;
      if (is_stranded_.empty()) is_stranded_.resize(cfg_.size());
      for (const Block block : cfg_.construct_blocks(header)) {
        is_stranded_[Cfg::index(block)] |=
            Cfg::index(block) >= Cfg::index(header.continue_target());
      }
    }
  }

  void sweep(Block block) {
    const Block continued = cfg_.header_continuing_at(block);
    const Block merged = cfg_.header_merging_at(block);
    if (Cfg::index(block) < is_stranded_.size() && is_stranded_[Cfg::index(block)]) {
      doom_contents(block);
    } else if (continued && cfg_.is_reachable(continued)) {
      reduce_to_stub(block, continued);
    } else if (merged && cfg_.is_reachable(merged)) {
      reduce_to_stub(block, way_to_back_edge(block, cfg_));
    } else {
      remove_phi_inputs_from(block);
      doom_contents(block);
      doomed_.push_back(block.terminator());
      if (block.merge()) doomed_.push_back(block.merge());
      dead_blocks_.push_back(block);
    }
  }

  void doom_contents(Block block) {
    for (const Inst inst : block.insts()) {
      if (inst != block.last()) doomed_.push_back(inst);
    }
  }

  // The stub jumps to `target`, or ends in OpUnreachable if that is null.
  void reduce_to_stub(Block block, Block target) {
    doom_contents(block);
    const Terminator end = block.terminator();
    if (target ? end.jump_target() == target : end.is(Op::Unreachable)) return;
    changed_ = true;
    remove_phi_inputs_from(block);
    if (block.merge()) block.merge().erase();
    if (!target) {
      end.rewrite(Op::Unreachable, {});
      return;
    }
    end.rewrite(Op::Branch, {target});
    for (const Phi phi : target.phis()) phi.add_input(phi, block);
  }

  Function function_;
  const Cfg& cfg_;
  Vec<bool, 0> is_stranded_;
  Vec<Inst, 64> doomed_;
  Vec<Block> dead_blocks_;
  bool changed_ = false;
};

}  // namespace

bool remove_unreachable_blocks(Function function) { return Sweeper(function).run(); }

}  // namespace spur::ir
