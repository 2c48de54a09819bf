#include "analysis/legality.hpp"

#include "analysis/int_range.hpp"
#include "analysis/memory.hpp"
#include "ir/chain.hpp"
#include "ir/images.hpp"
#include "semantics/obligations.hpp"

namespace spur::ir {
namespace {

// Bounds each walk over values. One that goes farther gives the careful answer.
constexpr uint32_t kMaxSteps = 64;

bool works_on_cooperative_matrix(Inst inst) {
  const auto is_cooperative = [](Type type) {
    return type.is(Op::TypeCooperativeMatrixKHR, Op::TypeCooperativeMatrixNV);
  };
  // Of the operations without an effect, only OpCompositeExtract takes one without giving one.
  return is_cooperative(inst.type()) ||
         (inst.is(Op::CompositeExtract) && is_cooperative(Extract(inst).composite().type()));
}

bool makes_promise(Inst inst) {
  if (!inst.has(Trait::OtherDecoration)) return false;
  for (const Annotation annotation : inst.annotations()) {
    const std::optional<Decoration> kind = annotation.kind();
    if (kind && is_promise_about_operands(*kind)) return true;
  }
  return false;
}

bool is_per_sample(Inst target) {
  for (const Annotation annotation : target.annotations()) {
    const std::optional<Decoration> kind = annotation.kind();
    if (kind == Decoration::BuiltIn
            ? switches_on_sample_shading(static_cast<BuiltIn>(annotation.value()))
            : kind && switches_on_sample_shading(*kind))
      return true;
  }
  return false;
}

bool has_run_time_index(AccessChain chain, uint32_t levels) {
  for (uint32_t level = 0; level < std::min(levels, chain.index_count()); ++level) {
    if (!chain.index(level).is_global()) return true;
  }
  return false;
}

// `handle` is a pointer, an image or the like that an instruction accesses.
bool relies_on_uniform_index(Inst handle) {
  const Type type = handle.type();
  const bool is_strict = type.is_pointer() && needs_uniform_indexes(type.storage());
  const bool is_resource =
      type.is_pointer() ? holds_descriptors(type.storage()) || type.storage() == StorageClass::Image
                        : type.has(Trait::Opaque);
  if (!is_strict && (!is_resource || handle.has(Trait::NonUniform))) return false;
  Vec<Inst> sources = {handle};
  for (uint32_t step = 0; !sources.empty(); ++step) {
    const Inst source = sources.pop();
    if (step == kMaxSteps) return true;
    if (const auto chain = source.as<AccessChain>()) {
      if (has_run_time_index(chain, is_strict ? UINT32_MAX : descriptor_levels(chain.base())))
        return true;
      sources.push_back(chain.base());
    } else if (const auto sampled = source.as<SampledImage>()) {
      sources.append(Vec<Inst>{sampled.image(), sampled.sampler()});
    } else if (source.is(Op::Load, Op::CopyObject, Op::Image, Op::ImageTexelPointer)) {
      sources.push_back(Unary(source).input());
    } else if (!source.is_global()) {
      return true;
    }
  }
  return false;
}

bool stays_in_bounds(AccessChain chain) {
  Type type = chain.base().type().pointee();
  for (uint32_t level = 0; level < chain.index_count(); ++level) {
    const std::optional<uint32_t> index = index_value(chain.index(level));
    if (!index || *index >= type.element_count()) return false;
    type = type.element(*index);
  }
  return true;
}

bool is_in_bounds_of_variable(Inst pointer) {
  const auto chain = pointer.as<AccessChain>();
  return chain ? chain.base().is(Op::Variable) && stays_in_bounds(chain) : pointer.is(Op::Variable);
}

// Neither 0 nor -1 in any lane.
bool is_safe_divisor(Inst value) {
  const auto divisor = value.as<Constant>();
  if (!divisor || value.type().has_unknown_lanes()) return false;
  for (uint32_t lane = 0; lane < value.type().lanes(); ++lane) {
    const auto number = value.type().is_vector() ? divisor.element(lane).as<Constant>() : divisor;
    if (!number || one_of(number.bits(), uint64_t{0}, low_bits(number.type().width())))
      return false;
  }
  return true;
}

}  // namespace

bool may_delete_unused_variable(Inst global) {
  const auto variable = global.as<AnyVariable>();
  const Module& module = variable.module();
  const auto block_has = [&](Trait trait) {
    return variable.value_type().without_arrays().has(trait);
  };
  if (variable.storage() == StorageClass::Input) {
    return !module.features.has(Capability::SampleRateShading) ||
           !(is_per_sample(variable) || block_has(Trait::MemberPerSample));
  }
  if (is_ray_payload(variable.storage()))
    return !module.may_contain(Op::TraceNV, Op::TraceMotionNV, Op::ExecuteCallableNV);
  // An initializer is a store: to the next stage, or to all the blocks that share the memory.
  return !variable.initializer() ||
         !(variable.storage() == StorageClass::Output || variable.has(Trait::Aliased) ||
           (variable.storage() == StorageClass::Workgroup && block_has(Trait::Block)));
}

bool may_delete_loop_around(Inst read, const Cfg& cfg) {
  if (!cfg.loop_around(read.block()) || !may_receive(read)) return true;
  Vec<Inst, kMaxSteps> influenced = {read};
  for (uint32_t done = 0; done < influenced.size(); ++done) {
    for (const Use use : influenced[done].uses()) {
      const Inst user = use.user();
      if (user.is(Op::BranchConditional, Op::Switch) || influenced.size() == kMaxSteps)
        return false;
      // A store to a local variable passes the value on to its loads.
      const auto store = user.as<Store>();
      if (store && store.pointer().type().storage() == StorageClass::Function) return false;
      if (user.type() && !influenced.contains(user)) influenced.push_back(user);
    }
  }
  return true;
}

bool may_inline(Function callee) {
  if (callee.has_control(FunctionControlMask::DontInline) ||
      callee.has_control(FunctionControlMask::OptNoneEXT))
    return false;
  // Float modes, scopes of aliasing and allocations on the stack each last for one call.
  for (const Capability capability :
       {Capability::FunctionFloatControlINTEL, Capability::MemoryAccessAliasingINTEL,
        Capability::VariableLengthArrayINTEL, Capability::UntypedVariableLengthArrayINTEL}) {
    if (callee.module().features.has(capability)) return false;
  }
  for (const Inst parameter : callee.parameters()) {
    if (parameter.has(Trait::Volatile, Trait::Coherent)) return false;
  }
  return true;
}

bool may_speculate(Inst inst) {
  // A pointer that is cast to the wrong storage class is undefined behaviour at once.
  return effects_of(inst).has(Effect::Speculatable) && !works_on_cooperative_matrix(inst) &&
         !(inst.is(Op::Bitcast) && inst.type().is_pointer());
}

bool needs_no_guard(Inst inst) {
  if (inst.as<AccessChain>()) return is_in_bounds_of_variable(inst);
  if (const auto load = inst.as<Load>()) {
    return is_always_readable(load.pointer().type().storage()) &&
           is_in_bounds_of_variable(load.pointer()) && is_read_only_load(load);
  }
  if (inst.is(Op::UDiv, Op::SDiv, Op::UMod, Op::SRem, Op::SMod))
    return is_safe_divisor(Binary(inst).right());
  return may_speculate(inst);
}

bool takes_either_signedness(Inst inst) {
  if (inst.has(Trait::RelaxedPrecision)) return false;
  return Relation::of(inst.op()) || inst.as<AccessChain>() ||
         inst.is(Op::IAdd, Op::ISub, Op::IMul, Op::SNegate, Op::SDiv, Op::SRem, Op::SMod, Op::Not,
                 Op::BitwiseAnd, Op::BitwiseOr, Op::BitwiseXor, Op::ShiftLeftLogical,
                 Op::ShiftRightLogical, Op::ShiftRightArithmetic, Op::ConvertSToF, Op::ConvertUToF);
}

bool takes_any_operands(Inst inst) { return may_speculate(inst) && !makes_promise(inst); }

bool depends_on_company(Inst inst) {
  if (effects(inst.op()).has(Effect::Convergent)) return effects_of(inst).has(Effect::Convergent);
  if (works_on_cooperative_matrix(inst)) return true;
  // These only pass a handle on, and a debug instruction only describes it.
  if (inst.type().is_pointer() ? !inst.is(Op::Load) : inst.has(Trait::DebugInfo)) return false;
  bool relies = false;
  inst.for_each_id([&](Inst operand) { relies = relies || relies_on_uniform_index(operand); });
  return relies;
}

// Invocations that left a loop in different trips meet again after it. Anywhere else, those that
// reach a block are among those that ran its dominator together.
bool may_move_to(Inst inst, Block block, const Cfg& cfg) {
  if (block == inst.block()) return true;
  if (effects_of(inst).has(Effect::Convergent) || works_on_cooperative_matrix(inst)) return false;
  const Block loop = cfg.loop_around(inst.block());
  return !loop || cfg.is_inside(block, loop) || !depends_on_company(inst);
}

bool may_forward(Inst stored, Load load) {
  const Features& features = load.module().features;
  const bool may_be_helper = features.has_fragment_shader ||
                             (features.is_structured() && features.has(Capability::Linkage));
  if (may_be_helper && is_closed_to_helpers(load.pointer().type().storage())) return false;
  // In a shader, a conversion with a rounding mode may be used by nothing but stores.
  return stored.type() == load.type() && may_replace(load, stored) &&
         !(stored.is(Op::FConvert) && stored.decoration(Decoration::FPRoundingMode));
}

}  // namespace spur::ir
