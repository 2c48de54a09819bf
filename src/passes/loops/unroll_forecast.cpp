#include "passes/loops/unroll_forecast.hpp"

#include <algorithm>

#include "analysis/legality.hpp"
#include "analysis/memory.hpp"
#include "edit/pointers.hpp"
#include "fold/folder.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMaxFillingTrips = 256;

bool holds_resources(Type type) { return type.has(Trait::Opaque, Trait::LogicalPointer); }

bool is_local_variable(Inst root) { return root.is(Op::Variable) && !root.is_global(); }

// The arrays that a loop fills. Empty if it has any other effect.
Vec<Inst> filled_arrays(const Loop& loop) {
  constexpr uint32_t kMaxBlocks = 128;
  if (loop.blocks.size() > kMaxBlocks || loop.cfg.predecessors(loop.merge).size() != 1) return {};
  Vec<Inst> arrays;
  for (const Block block : loop.blocks) {
    if (!block.last().is(Op::Branch, Op::BranchConditional)) return {};
    for (const Inst inst : block.insts()) {
      if (inst == block.last() || inst.has(Trait::DebugInfo) || may_delete(inst)) continue;
      const Inst root = inst.is(Op::Store) ? root_of(Store(inst).pointer()) : Inst();
      if (!is_local_variable(root) || !is_plain_access(inst)) return {};
      arrays.push_back(root);
    }
  }
  return arrays;
}

bool is_ever_read(Inst variable) { return !all_accesses(variable, is_store_target); }

bool has_constant_indexes(Inst pointer) {
  for (auto chain = pointer.as<AccessChain>(); chain; chain = chain.base().as<AccessChain>()) {
    for (uint32_t level = 0; level < chain.index_count(); ++level) {
      if (!chain.index(level).is_constant()) return false;
    }
  }
  return true;
}

// How many of its elements are read, or more than `limit` if it may be any number.
uint32_t count_reads(Inst variable, const Loop& filler, uint32_t limit) {
  uint32_t reads = 0;
  const bool is_counted = all_accesses(variable, [&](Use use) {
    const Inst user = use.user();
    // Another loop might stay, and keep the array in memory.
    if (!filler.defines(user) && !has_constant_indexes(user.operand(use.index()))) return false;
    if (is_store_target(use)) return true;
    // One trip may then need all those before it.
    if (!user.is(Op::Load) || filler.defines(user)) return false;
    if (Load(user).pointer() != variable && !user.type().is_array()) return ++reads <= limit;
    for (const Use next : user.uses()) {
      if (!next.user().is(Op::CompositeExtract) || next.user().type().is_array() || ++reads > limit)
        return false;
    }
    return true;
  });
  return is_counted ? reads : limit + 1;
}

// Texel offsets and the lane of a broadcast or a shuffle come after the first two operands.
bool prefers_constant(Use use) {
  const grammar::Entry* entry = grammar::find(use.user().op());
  return entry && one_of(entry->op_class, OpClass::Image, OpClass::NonUniform) && use.index() >= 2;
}

}  // namespace

UnrollForecast::UnrollForecast(const Cfg& cfg, bool legalizes)
    : cfg_(cfg),
      legalizes_(legalizes),
      foreseen_(cfg.function().module()),
      indexing_(cfg.function().module()),
      access_counts_(cfg.function().module()),
      copies_(cfg.function().module()) {
  const Vec<Variable> locals = local_variables(cfg.function());
  has_locals_ = !locals.empty();
  has_local_resources_ = legalizes && std::ranges::any_of(locals, [](Variable variable) {
                           return holds_resources(variable.value_type());
                         });
}

uint32_t UnrollForecast::most_trips_unmarked(const Loop& loop) const {
  if (loop.has_control(LoopControlMask::DontUnroll)) return 0;
  if (has_local_resources_) return kMaxUnrolledTrips;
  return has_locals_ && !filled_arrays(loop).empty() ? kMaxFillingTrips : 0;
}

bool UnrollForecast::has_foreseen_operands(Inst inst) const {
  bool all = true;
  inst.for_each_id([&](Inst operand) { all &= operand.is(Op::Label) || is_foreseen(operand); });
  return all;
}

// Takes the phis of those loops for constants, and then withdraws what does not hold.
void UnrollForecast::foresee_constants() {
  if (std::exchange(has_foreseen_, true)) return;
  Vec<Inst> doubtful;
  for (const Block block : cfg_.dominator_order()) {
    const std::optional<Loop> loop = Loop::at(block, cfg_);
    // An inner loop's count may follow from the outer one's counter.
    const bool may_unroll =
        loop && (is_marked_for_unrolling(loop->header) || most_trips_unmarked(*loop) != 0) &&
        ((cfg_.loop(block) && foreseen_.contains(cfg_.loop(block))) || bound_trips(*loop, 0));
    if (may_unroll) foreseen_.insert(block);
    for (const Inst inst : block.insts()) {
      if (inst.is(Op::Phi)) {
        if (may_unroll && foreseen_.insert(inst)) doubtful.push_back(inst);
      } else if (inst.type() && !inst.type().is_pointer() && !inst.has(Trait::DebugInfo) &&
                 effects_of(inst).is_pure() && has_foreseen_operands(inst)) {
        foreseen_.insert(inst);
      }
    }
  }
  while (!doubtful.empty()) {
    const Inst inst = doubtful.pop();
    if (!foreseen_.contains(inst) || has_foreseen_operands(inst)) continue;
    foreseen_.remove(inst);
    for (const Use use : inst.uses()) doubtful.push_back(use.user());
  }
}

bool UnrollForecast::has_foreseen_indexes(Inst variable) {
  if (indexing_[variable] == Indexing::Unseen) {
    bool all = true;
    for (Vec<Inst> pointers = {variable}; all && !pointers.empty();) {
      for (const Use use : pointers.pop().uses()) {
        const auto chain = use.user().as<AccessChain>();
        if (!chain) continue;
        pointers.push_back(chain);
        Type type = chain.base().type().pointee();
        for (uint32_t level = 0; level < chain.index_count() && !type.is_vector(); ++level) {
          all &= type.element_count() != 0 && is_foreseen(chain.index(level));
          type = type.element(index_value(chain.index(level)).value_or(0));
        }
      }
    }
    indexing_.set(variable, all ? Indexing::Foreseen : Indexing::Variable);
  }
  return indexing_[variable] == Indexing::Foreseen;
}

// Each loop that fills the variable looks at all of them.
bool UnrollForecast::has_few_accesses(Inst variable) {
  constexpr uint32_t kMaxAccesses = 256;
  if (access_counts_[variable] == 0) {
    uint32_t count = 0;
    all_accesses(variable, [&](Use) { return ++count <= kMaxAccesses; });
    access_counts_.set(variable, count);
  }
  return access_counts_[variable] <= kMaxAccesses;
}

Gain UnrollForecast::gain_of_index(AccessChain chain) {
  const Inst root = root_of(chain);
  const Type type = root.type().pointee();
  if (is_local_variable(root)) {
    if (holds_resources(type)) return Gain::LocalResource;
    // What the array holds may choose a resource later.
    return legalizes_ || has_foreseen_indexes(root) ? Gain::Folding : Gain::None;
  }
  const bool is_descriptor_array = type.is_any_array() && chain.base() == root &&
                                   is_foreseen(chain.index(0)) &&
                                   type.without_arrays().has(Trait::Block, Trait::BufferBlock);
  return is_descriptor_array || holds_resources(type) ? Gain::Folding : Gain::None;
}

// `use` is of a value that becomes constant, by an instruction that does not.
Gain UnrollForecast::gain_at(Use use) {
  const Inst user = use.user();
  if (const auto chain = user.as<AccessChain>()) return gain_of_index(chain);
  const bool is_last = use.index() + 1 == user.operand_count();
  const bool folds = user.is(Op::BranchConditional, Op::Switch) || prefers_constant(use) ||
                     (user.is(Op::VectorExtractDynamic, Op::VectorInsertDynamic) && is_last) ||
                     (user.is(Op::Select) && holds_resources(user.type()));
  return folds ? Gain::Folding : Gain::None;
}

UnrollOutcome UnrollForecast::of(const Loop& loop, TripBound trips) {
  foresee_constants();
  UnrollOutcome outcome;
  InstSet folds(loop.header.module());
  Vec<Inst> pending;
  for (const Phi phi : loop.header.phis()) {
    folds.insert(phi);
    if (foreseen_.contains(phi)) pending.push_back(phi);
    if (holds_resources(phi.type())) outcome.gain = Gain::Folding;
  }
  if (trips.is_exact) folds.insert(trips.test.block.last());
  while (!pending.empty()) {
    for (const Use use : pending.pop().uses()) {
      const Inst user = use.user();
      if (!loop.defines(user) || folds.contains(user)) continue;
      if (!foreseen_.contains(user)) {
        const Gain gain = gain_at(use);
        outcome.gain = std::max(outcome.gain, gain);
        // The arrays that go take their accesses along.
        if (gain == Gain::None || !user.as<AccessChain>() || !is_local_variable(root_of(user)))
          continue;
      } else {
        pending.push_back(user);
      }
      folds.insert(user);
    }
  }
  loop.for_each_inst([&](Inst inst) {
    const bool is_lifted_access = inst.is(Op::Load, Op::Store) &&
                                  LoadOrStore(inst).pointer().as<AccessChain>() &&
                                  folds.contains(LoadOrStore(inst).pointer());
    if (folds.contains(inst) || is_lifted_access || inst.has(Trait::DebugInfo) ||
        inst.is(Op::Branch))
      return;
    // A branch that stays brings a merge instruction and two blocks.
    outcome.trip_size += inst.is(Op::BranchConditional, Op::Switch) ? 5 : 1;
  });
  return outcome;
}

uint32_t UnrollForecast::copies_of(Block header) {
  if (copies_[header] == 0) {
    const std::optional<Loop> loop =
        is_marked_for_unrolling(header) ? Loop::at(header, cfg_) : std::nullopt;
    const auto trips = loop ? bound_trips(*loop, kMaxUnrolledTrips) : std::nullopt;
    const bool gains =
        trips && trips->stays <= kMaxUnrolledTrips && of(*loop, *trips).gain != Gain::None;
    copies_.set(header, gains ? std::max(trips->stays, 1U) : 1);
  }
  return copies_[header];
}

bool UnrollForecast::fills_in_vain(const Loop& loop, TripBound trips) {
  constexpr uint32_t kMaxSurvivingSize = 32;
  if (!trips.is_exact || trips.stays > kMaxFillingTrips) return false;
  const Vec<Inst> arrays = filled_arrays(loop);
  if (!std::ranges::all_of(arrays, [&](Inst array) { return has_few_accesses(array); }))
    return false;
  // Where nothing is read, the whole loop is dead.
  if (std::ranges::none_of(arrays, is_ever_read)) return false;
  const UnrollOutcome outcome = of(loop, trips);
  for (const Phi phi : loop.header.phis()) {
    if (!foreseen_.contains(phi)) return false;
  }
  // One trip is never larger than the loop.
  const uint32_t affordable = std::max(kMaxSurvivingSize / std::max(outcome.trip_size, 1U), 1U);
  return outcome.gain != Gain::None && std::ranges::all_of(arrays, [&](Inst array) {
           return has_foreseen_indexes(array) && count_reads(array, loop, affordable) <= affordable;
         });
}

}  // namespace spur::passes
