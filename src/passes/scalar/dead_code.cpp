#include "passes/scalar/dead_code.hpp"

#include "analysis/legality.hpp"
#include "analysis/memory.hpp"
#include "edit/blocks.hpp"
#include "edit/cfg_editor.hpp"
#include "ir/side_table.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// Bit n stands for lane or element n of a value.
using Parts = uint32_t;
constexpr Parts kAll = UINT32_MAX;

// A part that is not needed becomes OpUndef, which not every type allows.
bool has_parts(Type type) {
  return type.element_count() - 1 < 32 &&
         !type.has(Trait::Opaque, Trait::LogicalPointer, Trait::StorageOnly);
}

constexpr Parts part(uint32_t index) { return index < 32 ? 1U << index : kAll; }

// The local variable that `inst` does nothing but write, or null.
Inst written_local(Inst inst) {
  const auto copy = inst.as<CopyMemory>();
  const bool only_writes = inst.is(Op::Store) ? is_plain_access(inst)
                           : copy ? !copy.has_access_operands() && !is_volatile(copy.target()) &&
                                        !is_volatile(copy.source())
                                  : inst.is(Op::LifetimeStart, Op::LifetimeStop);
  const Inst root = only_writes ? root_of(Unary(inst).input()) : Inst();
  return root.is(Op::Variable) && !root.is_global() ? root : Inst();
}

class DeadCodeRemover {
 public:
  DeadCodeRemover(Function function, DeadCodeScope scope)
      : module_(function.module()),
        only_values_(scope == DeadCodeScope::Values),
        editor_(function),
        cfg_(editor_.cfg()),
        needed_(module_),
        last_write_(module_),
        is_block_needed_(cfg_.size(), false),
        blocks_ahead_(static_cast<uint32_t>(cfg_.dominator_order().size())) {}

  bool run() {
    need_loose_branches(0, cfg_.size());
    // Going backwards meets most values after all their users, and reads memory in order.
    const std::span<const Block> order = cfg_.dominator_order();
    while (blocks_ahead_ != 0) walk_back(order[--blocks_ahead_]);
    walk_is_over_ = true;
    while (!worklist_.empty()) {
      const Inst inst = module_.at(worklist_.pop());
      need_block(inst.block());
      need_inputs(inst, needed_[inst]);
    }
    return sweep();
  }

 private:
  struct Write {
    Handle inst;
    uint32_t previous;
  };

  void walk_back(Block block) {
    // Skipping a loop that never ends would run code that never ran.
    const bool must_stay = only_values_ || !module_.features.is_structured() ||
                           (block.is_loop_header() && !cfg_.is_reachable(block.merge_block()));
    if (must_stay) mark(block.last(), kAll);
    bool has_needed = false;
    for (Inst inst = block.last(); inst; inst = inst.previous()) {
      const Effects effects = effects_of(inst);
      if (effects.has(Effect::Writes)) {
        note_write(inst);
      } else if (effects.has(Effect::Reads) && cfg_.has_cycles()) {
        has_needed |= !may_delete_loop_around(inst, cfg_);
      }
      const Parts parts = needed_[inst];
      if (parts != 0) need_inputs(inst, parts);
      if (parts == 0 ? inst != block.last() && !inst.has(Trait::DebugInfo)
                     : parts != kAll && inst.is(Op::CompositeInsert))
        in_doubt_.push_back(inst.handle());
      has_needed |= parts != 0;
    }
    if (has_needed) need_block(block);
  }

  void note_write(Inst inst) {
    if (const Inst variable = only_values_ ? Inst() : written_local(inst)) {
      writes_.push_back({inst.handle(), last_write_[variable]});
      last_write_.set(variable, writes_.size());
    } else {
      mark(inst, kAll);
    }
  }

  // True if that is news.
  bool mark(Inst inst, Parts parts) {
    if (inst.is_global()) return false;
    const Parts known = needed_[inst];
    if ((parts & ~known) == 0) return false;
    needed_.set(inst, known | parts);
    return true;
  }

  void need(Inst inst, Parts parts = kAll) {
    if (mark(inst, parts)) worklist_.push_back(inst.handle());
  }

  // For a value that dominates its user, and that the walk is therefore yet to meet.
  void need_earlier(Inst value, Parts parts = kAll) {
    if (mark(value, parts) && walk_is_over_) worklist_.push_back(value.handle());
  }

  // For a value that dominates the end of the block.
  void need_at_end(Block block, Inst value, Parts parts = kAll) {
    if (mark(value, parts) && cfg_.preorder(block) >= blocks_ahead_)
      worklist_.push_back(value.handle());
  }

  void need_branch_of(Block block) { need_at_end(block, block.last()); }

  // Whether a block runs depends on the branch of the construct around it.
  void need_block(Block block) {
    const uint32_t index = Cfg::index(block);
    if (index >= cfg_.size() || is_block_needed_[index]) return;
    is_block_needed_[index] = true;
    if (block.is_loop_header()) need(block.last());
    if (const Block header = cfg_.construct(block)) need_branch_of(header);
  }

  // A conditional branch with no merge of its own stays as long as the construct around it does.
  void need_loose_branches(uint32_t first, uint32_t end) {
    for (uint32_t index = first; index < end;) {
      const Block block = cfg_.order()[index];
      if (block.merge()) {
        index += static_cast<uint32_t>(cfg_.construct_blocks(block).size());
        continue;
      }
      if (block.terminator().selector() && cfg_.is_reachable(block)) need_branch_of(block);
      ++index;
    }
  }

  void need_branches_to(Block target) {
    for (const Block source : cfg_.predecessors(target)) need_branch_of(source);
  }

  void need_branch_inputs(Terminator branch) {
    if (branch.selector()) need_earlier(branch.selector());
    const Block header = branch.block();
    if (!header.merge()) return;
    const auto size = static_cast<uint32_t>(cfg_.construct_blocks(header).size());
    need_loose_branches(Cfg::index(header) + 1, Cfg::index(header) + size);
    if (header.is_loop_header()) need_branches_to(header.continue_target());
    if (header.is_loop_header() || branch.is_switch()) need_branches_to(header.merge_block());
  }

  [[gnu::always_inline]] void need_inputs(Inst inst, Parts parts) {
    switch (inst.op()) {
      case Op::Branch:
      case Op::BranchConditional:
      case Op::Switch: return need_branch_inputs(Terminator(inst));
      case Op::Phi: return need_phi_inputs(Phi(inst), parts);
      case Op::Variable: return need_writes(inst);
      case Op::CompositeExtract: return need_extract_input(Extract(inst));
      case Op::CompositeInsert: return need_insert_inputs(Insert(inst), parts);
      case Op::VectorShuffle: return need_shuffle_inputs(Shuffle(inst), parts);
      default: break;
    }
    if (parts == kAll && !walk_is_over_) return need_whole_operands(inst);
    inst.is(Op::CompositeConstruct) ? need_constituents(inst, parts) : need_operands(inst, parts);
  }

  // Only during the walk, which is yet to meet them.
  void need_whole_operands(Inst inst) {
    for (const Slot& slot : inst.slots())
      needed_.set(module_.at(slot.user != 0 ? slot.value : 0), kAll);
  }

  void need_writes(Inst variable) {
    for (uint32_t at = last_write_[variable]; at != 0; at = writes_[at - 1].previous)
      need(module_.at(writes_[at - 1].inst));
  }

  void need_extract_input(Extract extract) {
    const bool is_narrow = extract.operand_count() > 1 && has_parts(extract.composite().type());
    need_earlier(extract.composite(), is_narrow ? part(extract.index(0)) : kAll);
  }

  void need_operands(Inst inst, Parts parts) {
    // An undefined lane could be a zero divisor, so only harmless operations pass lanes through.
    const bool by_lane = parts != kAll && effects(inst.op()).has(Effect::Lanewise) &&
                         inst.type().is_vector() && takes_any_operands(inst);
    for (const Slot& slot : inst.slots()) {
      if (slot.user == 0) continue;
      const Inst operand = module_.at(slot.value);
      need_earlier(operand, by_lane && operand.type().is_vector() ? parts : kAll);
    }
  }

  void need_phi_inputs(Phi phi, Parts parts) {
    for (uint32_t input = 0; input < phi.input_count(); ++input) {
      const Block source = phi.predecessor(input);
      if (!cfg_.is_reachable(source)) continue;
      need_at_end(source, phi.value(input), parts);
      need_branch_of(source);
    }
  }

  static bool works_by_part(Insert insert) {
    return insert.index_count() > 0 && has_parts(insert.type());
  }

  void need_insert_inputs(Insert insert, Parts parts) {
    if (!works_by_part(insert)) {
      need_earlier(insert.object());
      need_earlier(insert.composite());
      return;
    }
    const Parts written = part(insert.index(0));
    parts &= static_cast<Parts>(low_bits(insert.type().element_count()));
    if ((parts & written) != 0) need_earlier(insert.object());
    need_earlier(insert.composite(), insert.index_count() == 1 ? parts & ~written : parts);
  }

  void need_shuffle_inputs(Shuffle shuffle, Parts parts) {
    if (shuffle.first().type().has_unknown_lanes()) {
      need_earlier(shuffle.first());
      need_earlier(shuffle.second());
      return;
    }
    const uint32_t split = shuffle.first().type().lanes();
    for (uint32_t lane = 0; lane < shuffle.lane_count(); ++lane) {
      const uint32_t selector = shuffle.selector(lane);
      if ((parts & part(lane)) == 0 || selector == Shuffle::kUndefinedLane) continue;
      if (selector < split) {
        need_earlier(shuffle.first(), part(selector));
      } else {
        need_earlier(shuffle.second(), part(selector - split));
      }
    }
  }

  void need_constituents(Inst construct, Parts parts) {
    const Type type = construct.type();
    if (!has_parts(type)) parts = kAll;
    construct.for_each_id([&](Inst constituent) {
      if (type.is_vector() && constituent.type().has_unknown_lanes()) parts = kAll;
      const uint32_t width = type.is_vector() ? constituent.type().lanes() : 1;
      if (parts == kAll || width >= 32) {
        need_earlier(constituent);
        return;
      }
      const auto own = static_cast<Parts>(parts & low_bits(width));
      if (own != 0) need_earlier(constituent, width > 1 ? own : kAll);
      parts >>= width;
    });
  }

  bool sweep() {
    bool changed = false;
    Vec<Inst, 64> doomed;
    Vec<Block> idle_headers;
    for (const Block block : cfg_.dominator_order()) {
      const Block outer = cfg_.construct(block);
      if (block.merge() && needed_[block.last()] == 0 && (!outer || needed_[outer.last()] != 0))
        idle_headers.push_back(block);
    }
    while (!in_doubt_.empty()) {
      const Inst inst = module_.at(in_doubt_.pop());
      const Parts parts = needed_[inst];
      if (parts == 0) {
        doomed.push_back(inst);
      } else if (const auto insert = inst.as<Insert>();
                 insert && works_by_part(insert) && (parts & part(insert.index(0))) == 0) {
        insert.replace_with(insert.composite());
        changed = true;
      }
    }
    for (const Block header : idle_headers) editor_.skip_construct(header);
    erase_all(doomed);
    return (!idle_headers.empty() && editor_.commit()) || changed || !doomed.empty();
  }

  Module& module_;
  bool only_values_;
  bool walk_is_over_ = false;
  CfgEditor editor_;
  const Cfg& cfg_;
  SideTable<Parts> needed_;
  Vec<Handle, 128> worklist_;
  Vec<Handle, 128> in_doubt_;  // What was not wholly needed when the walk passed it.
  // The writes of each local variable, as lists threaded through one array.
  SideTable<uint32_t> last_write_;
  Vec<Write> writes_;
  Vec<bool, 32> is_block_needed_;
  uint32_t blocks_ahead_;  // The first so many of the dominator order are yet to be walked.
};

}  // namespace

bool remove_dead_code(Function function, DeadCodeScope scope) {
  const bool swept = function.entry().next() && remove_unreachable_blocks(function);
  return DeadCodeRemover(function, scope).run() || swept;
}

}  // namespace spur::passes
