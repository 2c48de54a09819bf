// Control-flow instructions, one at a time. The rules about the graph are in flow/.
#include <algorithm>

#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

[[gnu::always_inline]] inline void check_target(const Module& module, Operand target) {
  require(target->is(Op::Label), target, "must be a label");
  const Function& function = module.function_of(*target.user);
  require(target->block > function.blocks.begin && target->block < function.blocks.end, target,
          "is a block of another function");
}

[[gnu::always_inline]] inline void check_jump(const Module& module, Operand target) {
  check_target(module, target);
  require(target->block != module.function_of(*target.user).blocks.begin + 1, target,
          "is the function's first block, which nothing may branch to");
}

void check_phi(const Module& module, const Inst& phi) {
  const Type& type = phi.type();
  require(!type.is(kVoid), phi.result(), "cannot be void");
  if (type.is(kPointer)) check_variable_pointer(module, phi, type);
  require(!type.is(Op::TypeSampledImage, Op::TypeImage, Op::TypeSampler) ||
              module.options.before_hlsl_legalization || module.has(Capability::BindlessTextureNV),
          phi.result(), "cannot be an image or a sampler");
  for (Operand value = phi.operand(0); value; value = value.next().next()) {
    require(!value->is(Op::Function), value, "is a function, where a value is needed");
    expect(value, kSame);
    check_target(module, value.next());
  }
}

void check_conditional(const Module& module, const Inst& branch) {
  const auto [condition, if_true, if_false, weights] = branch.operands<4>();
  require(one_of(weights.remaining(), 0U, 2U), branch, "must have two branch weights, or none");
  expect(condition, kBool);
  check_jump(module, if_true);
  check_jump(module, if_false);
  if (*if_true != *if_false) return;
  require(module.minor_version < 6, branch, "from SPIR-V 1.6, the two targets must differ");
  require(!overlap(module.stages_of(branch), kReconvergesMaximally), branch,
          "under MaximallyReconvergesKHR, the two targets must differ");
}

[[gnu::noinline]] void check_switch(const Module& module, const Inst& branch) {
  const auto [selector, otherwise, cases] = branch.operands<3>();
  expect(selector, kInt);
  check_jump(module, otherwise);
  const uint32_t literal_words = std::max(1, (selector.type().width + 31) / 32);
  const uint32_t count = cases.remaining() / (literal_words + 1);
  const uint32_t limit = module.options.limits.switch_branches;
  require(count <= limit, branch, "has {} cases, over the limit of {}", count, limit);

  Vec<uint64_t, 32> literals;
  for (uint32_t at = cases.position; at < branch.word_count; at += literal_words + 1) {
    check_jump(module, branch.at(at + literal_words));
    if (literal_words <= 2)
      literals.push_back(branch.words[at] |
                         (literal_words == 2 ? uint64_t{branch.words[at + 1]} << 32 : 0));
  }
  std::ranges::sort(literals);
  const uint64_t* repeated = std::ranges::adjacent_find(literals);
  if (repeated != literals.end())
    module.check_extra([&] { reject(branch, "lists case {} twice", *repeated); });
}

void check_merge(const Module& module, const Inst& merge, Op one_branch, Op other_branch) {
  check_jump(module, merge.operand(0));
  require(module.after(merge).is(one_branch, other_branch), merge,
          "must come directly before its block's {} or {}", one_branch, other_branch);
}

void check_loop_merge(const Module& module, const Inst& inst) {
  using enum LoopControlMask;
  const auto [merge, continue_target, control] = inst.operands<3>();
  check_merge(module, inst, Op::Branch, Op::BranchConditional);
  check_jump(module, continue_target);
  require(merge->block != inst.block, merge, "cannot be the loop's header");
  require(*merge != *continue_target, merge, "cannot also be the continue target");

  const uint32_t mask = control.literal();
  require(!has_any(mask, DontUnroll) || !has_any(mask, Unroll, PeelCount, PartialCount), inst,
          "DontUnroll excludes Unroll, PeelCount and PartialCount");
  if (has_any(mask, IterationMultiple)) {
    const int earlier =
        std::popcount(mask & (raw(DependencyLength) | raw(MinIterations) | raw(MaxIterations)));
    require(inst.word(control.position + 1 + earlier) != 0, inst, "IterationMultiple cannot be 0");
  }
}

void check_return_value(const Module& module, const Inst& inst) {
  const Operand value = inst.operand(0);
  require(!value.type().is(kVoid), value, "cannot be void");
  expect(value, module.function_of(inst).inst->type());
}

}  // namespace

void check_plain_branch(const Module& module, const Inst& inst) {
  check_jump(module, inst.operand(0));
}

void check_branch(const Module& module, const Inst& inst) {
  switch (inst.op) {
    case Op::Phi: return check_phi(module, inst);
    case Op::BranchConditional: return check_conditional(module, inst);
    case Op::Switch: return check_switch(module, inst);
    case Op::SelectionMerge: return check_merge(module, inst, Op::BranchConditional, Op::Switch);
    case Op::LoopMerge: return check_loop_merge(module, inst);
    case Op::ReturnValue: return check_return_value(module, inst);
    case Op::Return:
      return require(module.function_of(inst).inst->type().is(kVoid), inst,
                     "the function must return a value");
    case Op::AbortKHR:
      return require(logically_match(module, *inst.operand(0), inst.operand(1).type()),
                     inst.operand(1), "must logically match {}", *inst.operand(0));
    default: return;
  }
}

}  // namespace spur::val
