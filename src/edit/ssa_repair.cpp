#include "edit/ssa_repair.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/legality.hpp"
#include "analysis/memory.hpp"
#include "edit/cloner.hpp"
#include "edit/ssa_builder.hpp"
#include "edit/values.hpp"
#include "ir/builder.hpp"

namespace spur::ir {
namespace {

bool can_recompute(Inst value) {
  return is_read_only_load(value) ||
         (effects_of(value).is_pure() && !value.is(Op::Phi, Op::Variable, Op::FunctionParameter));
}

// Where a use takes place: for a phi, at the end of the predecessor.
Inst position_of(Use use) {
  const auto phi = use.user().as<Phi>();
  return phi ? phi.predecessor(Phi::input_of(use)).terminator() : use.user();
}

class DominanceRepair {
 public:
  explicit DominanceRepair(Function function) : cfg_(Cfg::of(function)), ssa_(cfg_) {}

  // Last to first, because computing a value again gives its operands new uses to mend.
  void run() {
    const std::span<const Block> blocks = cfg_.dominator_order();
    for (size_t i = blocks.size(); i-- > 1;) {
      for (Inst inst = blocks[i].last(); inst; inst = inst.previous()) {
        if (inst.is_mentioned()) repair(inst);
      }
    }
  }

 private:
  bool is_broken(Inst value, Use use) const {
    const Block block = position_of(use).block();
    return block != value.block() && cfg_.is_reachable(block) &&
           !cfg_.dominates(value.block(), block);
  }

  void repair(Inst value) {
    for (const Use use : value.debug_uses()) {
      if (is_broken(value, use)) use.user().erase();
    }
    Vec<Use> broken;
    for (const Use use : value.uses()) {
      if (is_broken(value, use)) broken.push_back(use);
    }
    if (broken.empty()) return;
    const bool can_widen =
        value.type().has(Trait::StorageOnly) && value.type().lane_type().is_scalar();
    if (!can_carry_in_phi(value) && can_recompute(value) &&
        !(can_widen && depends_on_company(value))) {
      for (const Use use : broken) use.set(clone_before(value, position_of(use)));
    } else if (can_widen) {
      carry_widened(value, broken);
    } else {
      start(value);
      for (const Use use : broken) use.set(ssa_.value_on_exit(position_of(use).block()));
      for (const Phi phi : ssa_.phis()) copy_value_decorations(value, phi);
    }
  }

  void start(Inst value) {
    ssa_.begin(value.type());
    ssa_.define(value.block(), value);
  }

  void carry_widened(Inst value, std::span<const Use> uses) {
    Module& module = value.module();
    const Type lane = value.type().lane_type();
    const Op convert = lane.is_float()    ? Op::FConvert
                       : lane.is_signed() ? Op::SConvert
                                          : Op::UConvert;
    const Type wide =
        lane.is_float() ? module.float_type(32) : module.int_type(32, lane.is_signed());
    start(Builder::after(value).make(convert, module.vector_type(wide, value.type().lanes()),
                                     {value}));
    for (const Use use : uses) {
      const Inst carried = ssa_.value_on_exit(position_of(use).block());
      use.set(Builder::before(position_of(use)).make(convert, value.type(), {carried}));
    }
  }

  const Cfg& cfg_;
  SsaBuilder ssa_;
};

bool is_image_handle(Inst inst) {
  return inst.is(Op::SampledImage, Op::VmeImageINTEL) ||
         (inst.is(Op::Load) &&
          inst.type().is(Op::TypeImage, Op::TypeSampler, Op::TypeSampledImage) &&
          is_read_only_load(inst));
}

bool is_used_in_other_block(Inst value) {
  for (const Use use : value.uses()) {
    if (use.user().block() != value.block()) return true;
  }
  return false;
}

// The recursion is at most two deep: a sampled image is made of loads.
void localize_operands(Inst user, SideTable<Inst>& latest_copy) {
  for (uint32_t i = 0; i < user.operand_count(); ++i) {
    if (!user.is_id(i)) continue;
    const Inst handle = user.operand(i);
    if (!is_image_handle(handle) || handle.block() == user.block()) continue;
    if (user.is(Op::SampledImage) && handle.is(Op::SampledImage)) continue;
    Inst copy = latest_copy[handle];
    if (!copy || copy.block() != user.block()) {
      copy = clone_before(handle, user);
      latest_copy.set(handle, copy);
      if (copy.is(Op::SampledImage)) localize_operands(copy, latest_copy);
    }
    user.set_operand(i, copy);
  }
}

}  // namespace

void repair_dominance(Function function) { DominanceRepair(function).run(); }

bool localize_image_handles(Function function) {
  Module& module = function.module();
  if (!module.may_contain(Op::TypeImage, Op::TypeSampler) || !function.entry().next()) return false;
  Vec<Inst> strays;
  for_each_inst(function, [&](Inst inst) {
    if (is_image_handle(inst) && is_used_in_other_block(inst)) strays.push_back(inst);
  });
  if (strays.empty()) return false;
  SideTable<Inst> latest_copy(module);
  for_each_inst(function, [&](Inst inst) {
    if (!inst.is(Op::Phi) && !inst.has(Trait::DebugInfo)) localize_operands(inst, latest_copy);
  });
  while (!strays.empty()) erase_if_unused(strays.pop());
  return true;
}

}  // namespace spur::ir
