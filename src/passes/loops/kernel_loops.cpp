#include "passes/loops/kernel_loops.hpp"

#include "analysis/natural_loops.hpp"
#include "edit/blocks.hpp"
#include "edit/cfg_editor.hpp"
#include "ir/builder.hpp"
#include "passes/loops/loop_edits.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// The operand of OpLoopMerge that the hints begin with.
constexpr uint32_t kLoopControl = 2;

// Declares loops, and can take that back.
class Declarations {
 public:
  // The kits would not keep them right, since the Cfg then only knows of loops.
  void remove_selection_hints(Function function) {
    for (const Block block : function.blocks()) {
      if (!block.merge().is(Op::SelectionMerge)) continue;
      selections_.emplace_back(block, block.merge().raw_operands());
      block.merge().erase();
    }
  }

  void declare(const NaturalLoop& loop, const Cfg& cfg) {
    const Block merge = has_own_exit(loop, cfg) ? loop.exit : add_own_exit(loop);
    OperandList operands = {merge, loop.latch};
    if (const Inst hint = loop.header.merge()) {
      operands.append(hint.raw_operands(kLoopControl));
      save(hint);
      hint.set_operands(operands);
    } else {
      operands.push_back(literal(LoopControlMask::None));
      loop.header.set_merge(Op::LoopMerge, operands);
      added_.push_back(loop.header.merge());
    }
  }

  void undo() {
    for (; !saved_.empty(); saved_.pop_back())
      saved_.back().first.set_operands(saved_.back().second);
    while (!added_.empty()) added_.pop().erase();
    for (const auto& [block, operands] : selections_) block.set_merge(Op::SelectionMerge, operands);
  }

 private:
  // A merge block has no other way in, and no role in another loop.
  static bool has_own_exit(const NaturalLoop& loop, const Cfg& cfg) {
    bool is_latch = false;
    loop.exit.terminator().for_each_successor(
        [&](Block target) { is_latch |= Cfg::is_back_edge(loop.exit, target); });
    return !is_latch && cfg.predecessors(loop.exit).size() == loop.exiting.size();
  }

  Block add_own_exit(const NaturalLoop& loop) {
    const Block landing = loop.header.function().add_block_after(Block(loop.exit.previous()));
    added_.push_back(landing);
    Builder::at_end(landing).jump(loop.exit);
    for (const Block source : loop.exiting) {
      save(source.terminator());
      retarget(source, loop.exit, landing);
    }
    for (const Phi phi : loop.exit.phis()) {
      save(phi);
      const Phi inner = add_phi(landing, phi.type());
      for (uint32_t input = phi.input_count(); input-- > 0;) {
        if (!loop.exiting.contains(phi.predecessor(input))) continue;
        inner.add_input(phi.value(input), phi.predecessor(input));
        phi.remove_input(input);
      }
      phi.module().copy_decorations(phi, inner);
      phi.add_input(inner, landing);
    }
    return landing;
  }

  void save(Inst inst) { saved_.emplace_back(inst, inst.raw_operands()); }

  std::vector<std::pair<Inst, OperandList>> saved_;
  std::vector<std::pair<Block, OperandList>> selections_;
  Vec<Inst> added_;
};

// A hint on any other block would be taken for exact too.
bool covers_every_hint(Function function, std::span<const NaturalLoop> loops) {
  size_t hints = 0;
  for (const Block block : function.blocks()) hints += block.is_loop_header() ? 1 : 0;
  for (const NaturalLoop& loop : loops) hints -= loop.header.is_loop_header() ? 1 : 0;
  return hints == 0;
}

void set_exact_loops(Function function, bool are_exact) {
  function.module().features.has_exact_loops = are_exact;
  function.module().note_cfg_change(function.handle());
}

void remove_empty_hints(Function function) {
  for (const Block block : function.blocks()) {
    if (block.merge() && block.control() == 0) block.merge().erase();
  }
}

}  // namespace

bool with_declared_loops(Function function, const std::function<bool(Function)>& pass) {
  Module& module = function.module();
  if (module.features.is_structured()) {
    // Sorting the blocks leaves dead code in no order, so it cannot stay.
    const bool changed = pass(function);
    if (changed) remove_unreachable_blocks(function);
    return changed;
  }
  const Cfg& cfg = Cfg::of(function);
  const std::vector<NaturalLoop> loops = find_natural_loops(cfg);
  if (loops.empty() || !covers_every_hint(function, loops)) return false;
  Declarations declarations;
  declarations.remove_selection_hints(function);
  for (const NaturalLoop& loop : loops) declarations.declare(loop, cfg);

  set_exact_loops(function, true);
  const bool changed = pass(function);
  set_exact_loops(function, false);
  if (!changed) {
    declarations.undo();
    return false;
  }
  remove_empty_hints(function);
  remove_unreachable_blocks(function);
  sort_blocks(function);
  return true;
}

}  // namespace spur::passes
