#include "passes/module/amd_extensions.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "analysis/call_graph.hpp"
#include "edit/declarations.hpp"
#include "edit/features.hpp"
#include "ir/builder.hpp"

namespace spur::passes {
namespace {

using namespace ir;

enum class Ballot : uint8_t { Swizzle = 1, SwizzleMasked, WriteInvocation, Mbcnt };
enum class Gcn : uint8_t { CubeFaceIndex = 1, CubeFaceCoord, Time };

// In the order of the AMD opcodes.
constexpr Op kReductions[] = {Op::GroupNonUniformIAdd, Op::GroupNonUniformFAdd,
                              Op::GroupNonUniformFMin, Op::GroupNonUniformUMin,
                              Op::GroupNonUniformSMin, Op::GroupNonUniformFMax,
                              Op::GroupNonUniformUMax, Op::GroupNonUniformSMax};

void require_subgroups(Module& module, Capability capability) {
  module.features.version = std::max(module.features.version, uint32_t{1 << 16 | 3 << 8});
  require(module, capability);
}

Variable add_invocation_id(Module& module) {
  require_subgroups(module, Capability::GroupNonUniform);
  for (const Variable variable : global_variables(module)) {
    if (decoration_value(variable, Decoration::BuiltIn) == raw(BuiltIn::SubgroupLocalInvocationId))
      return variable;
  }
  const Variable added =
      add_global_variable(module, StorageClass::Input, module.int_type(32, false));
  module.decorate(added, Decoration::BuiltIn, {literal(BuiltIn::SubgroupLocalInvocationId)});
  return added;
}

void list_everywhere(Variable input) {
  Module& module = input.module();
  for (const auto entry_point : module.section<EntryPoint>(Section::EntryPoints)) {
    if (!entry_point.raw_operands().contains(input)) entry_point.append_operand(input);
    if (entry_point.model() == ExecutionModel::Fragment && !input.decoration(Decoration::Flat))
      module.decorate(input, Decoration::Flat);
  }
}

// Rewrites one extended instruction in place.
class Lowering {
 public:
  Lowering(ExtInst inst, Variable& invocation_id)
      : module_(inst.module()),
        inst_(inst),
        builder_(Builder::before(inst)),
        invocation_id_(invocation_id) {}

  void lower_trinary() const {
    constexpr Op kMin[] = {Op::GlslFMin, Op::GlslUMin, Op::GlslSMin};
    constexpr Op kMax[] = {Op::GlslFMax, Op::GlslUMax, Op::GlslSMax};
    constexpr Op kClamp[] = {Op::GlslFClamp, Op::GlslUClamp, Op::GlslSClamp};
    // The set has three minimums, three maximums and three medians, numbered from 1.
    const uint32_t kind = (inst_.number() - 1) % 3;
    const auto of_last_two = [&](Op op) {
      return make(op, inst_.type(), {argument(1), argument(2)});
    };
    if (inst_.number() > 6)
      return inst_.rewrite(kClamp[kind],
                           {argument(0), of_last_two(kMin[kind]), of_last_two(kMax[kind])});
    const Op op = inst_.number() > 3 ? kMax[kind] : kMin[kind];
    inst_.rewrite(op, {argument(0), of_last_two(op)});
  }

  void lower_ballot() const {
    const auto which = static_cast<Ballot>(inst_.number());
    if (which == Ballot::Mbcnt) return count_lower_bits();
    if (!invocation_id_) invocation_id_ = add_invocation_id(module_);
    const Inst self = builder_.load(invocation_id_);
    if (which == Ballot::WriteInvocation)
      return become_select(test(Op::IEqual, self, argument(2)), argument(1), argument(0));
    const Inst source = which == Ballot::Swizzle ? source_in_quad(self) : masked_source(self);
    require_subgroups(module_, Capability::GroupNonUniformBallot);
    require_subgroups(module_, Capability::GroupNonUniformShuffle);
    const OperandList everyone = {subgroup(), module_.bool_constant(true)};
    const Inst active = make(Op::GroupNonUniformBallot, words(4), everyone);
    const Inst is_active = make(Op::GroupNonUniformBallotBitExtract, module_.bool_type(),
                                {subgroup(), active, source});
    const Inst value =
        make(Op::GroupNonUniformShuffle, inst_.type(), {subgroup(), argument(0), source});
    become_select(is_active, value, module_.zero(inst_.type()));
  }

  void lower_gcn() const {
    if (inst_.number() != raw(Gcn::Time)) return project_onto_cube();
    require(module_, Extension::SPV_KHR_shader_clock);
    require(module_, Capability::ShaderClockKHR);
    inst_.rewrite(Op::ReadClockKHR, {subgroup()});
  }

 private:
  Inst argument(uint32_t index) const { return inst_.operand(2 + index); }
  Type words(uint32_t count) const {
    return module_.vector_type(module_.int_type(32, false), count);
  }
  Inst subgroup() const { return module_.uint_constant(raw(Scope::Subgroup)); }
  Inst make(Op op, Type type, Operands operands) const { return builder_.make(op, type, operands); }
  Inst apply(Op op, Inst a, Inst b) const { return make(op, a.type(), {a, b}); }
  Inst test(Op op, Inst a, Inst b) const { return make(op, module_.bool_type(), {a, b}); }
  Inst select(Inst condition, Inst a, Inst b) const {
    return make(Op::Select, a.type(), {condition, a, b});
  }

  void become_select(Inst condition, Inst if_true, Inst if_false) const {
    if (const uint32_t lanes = inst_.type().lanes(); lanes > 1) {
      condition = make(Op::CompositeConstruct, module_.vector_type(module_.bool_type(), lanes),
                       OperandList(lanes, condition));
    }
    inst_.rewrite(Op::Select, {condition, if_true, if_false});
  }

  Inst source_in_quad(Inst self) const {
    const Inst place = apply(Op::BitwiseAnd, self, module_.uint_constant(3));
    const Inst offset =
        make(Op::VectorExtractDynamic, argument(1).type().lane_type(), {argument(1), place});
    return apply(Op::IAdd, apply(Op::BitwiseXor, self, place), offset);
  }

  // The masks work within groups of 32.
  Inst masked_source(Inst self) const {
    Inst low = self;
    uint32_t index = 0;
    for (const Op op : {Op::BitwiseAnd, Op::BitwiseOr, Op::BitwiseXor})
      low = apply(op, low, builder_.extract(argument(1), index++));
    return make(Op::BitFieldInsert, self.type(),
                {self, low, module_.uint_constant(0), module_.uint_constant(5)});
  }

  void count_lower_bits() const {
    require_subgroups(module_, Capability::GroupNonUniformBallot);
    const uint32_t count = argument(0).type().width() / 32;
    const Inst low = make(Op::Bitcast, words(count), {argument(0)});
    const Inst high = module_.zero(words(4 - count));
    const Inst ballot = make(Op::CompositeConstruct, words(4), {low, high});
    inst_.rewrite(Op::GroupNonUniformBallotBitCount,
                  {subgroup(), literal(GroupOperation::ExclusiveScan), ballot});
  }

  void project_onto_cube() const {
    const Type real = inst_.type().lane_type();
    const auto number = [&](float value, Type type) {
      return module_.constant(type, std::bit_cast<uint32_t>(value));
    };
    const auto size = [&](Inst value) { return make(Op::GlslFAbs, real, {value}); };
    const auto minus = [&](Inst value) { return make(Op::FNegate, real, {value}); };
    const auto by_sign = [&](Inst axis, Inst positive, Inst negative) {
      return select(test(Op::FOrdLessThan, axis, number(0, real)), negative, positive);
    };
    const Inst x = builder_.extract(argument(0), 0);
    const Inst y = builder_.extract(argument(0), 1);
    const Inst z = builder_.extract(argument(0), 2);
    const Inst sizes[] = {size(x), size(y), size(z)};
    const Inst flat_size = apply(Op::GlslFMax, sizes[0], sizes[1]);
    const Inst z_leads = test(Op::FOrdGreaterThanEqual, sizes[2], flat_size);
    const Inst y_leads = test(Op::FOrdGreaterThanEqual, sizes[1], sizes[0]);
    // A braced list fixes the order of evaluation, and so of the output.
    const auto by_axis = [&](std::array<Inst, 3> values) {
      return select(z_leads, values[2], select(y_leads, values[1], values[0]));
    };
    if (inst_.number() == raw(Gcn::CubeFaceIndex)) {
      const Inst axis = by_axis({x, y, z});
      const Inst face = by_axis({number(0, real), number(2, real), number(4, real)});
      const std::array<Inst, 2> sides = {number(0, real), number(1, real)};
      return inst_.rewrite(Op::FAdd, {face, by_sign(axis, sides[0], sides[1])});
    }
    const Inst s = by_axis({by_sign(x, minus(z), z), x, by_sign(z, x, minus(x))});
    const Inst t = by_axis({minus(y), by_sign(y, z, minus(z)), minus(y)});
    const Inst major = apply(Op::GlslFMax, flat_size, sizes[2]);
    const Inst edge = apply(Op::FAdd, major, major);
    const Inst centred = make(Op::CompositeConstruct, inst_.type(),
                              {apply(Op::FDiv, s, edge), apply(Op::FDiv, t, edge)});
    inst_.rewrite(Op::FAdd, {centred, number(0.5F, inst_.type())});
  }

  Module& module_;
  ExtInst inst_;
  Builder builder_;
  Variable& invocation_id_;
};

}  // namespace

bool replace_amd_extensions(Module& module) {
  Variable invocation_id;
  bool needs_groups = false;
  bool changed = false;
  const auto lower = [&](Inst inst) {
    const auto extended = inst.as<ExtInst>();
    const ExtSet set = extended ? extended.set() : ExtSet::Unknown;
    const uint32_t reduction = raw(inst.op()) - raw(Op::GroupIAddNonUniformAMD);
    if (set == ExtSet::AmdTrinaryMinMax) {
      Lowering(extended, invocation_id).lower_trinary();
    } else if (set == ExtSet::AmdBallot) {
      Lowering(extended, invocation_id).lower_ballot();
    } else if (set == ExtSet::AmdGcn) {
      Lowering(extended, invocation_id).lower_gcn();
    } else if (reduction < std::size(kReductions)) {
      require_subgroups(module, Capability::GroupNonUniformArithmetic);
      inst.rewrite(kReductions[reduction], inst.raw_operands());
    } else {
      needs_groups |= inst.op() >= Op::GroupAll && inst.op() <= Op::GroupSMax;
      return;
    }
    changed = true;
  };
  for (const Function function : module.functions()) for_each_inst(function, lower);
  if (invocation_id) list_everywhere(invocation_id);

  for (const Inst import : module.section(Section::Imports)) {
    if (!one_of(static_cast<ExtSet>(import.record().extra), ExtSet::AmdTrinaryMinMax,
                ExtSet::AmdBallot, ExtSet::AmdGcn))
      continue;
    import.erase();
    changed = true;
  }
  changed |= remove_extension(module, Extension::SPV_AMD_gcn_shader);
  changed |= remove_extension(module, Extension::SPV_AMD_shader_trinary_minmax);
  // In Vulkan, only this extension allows the capability Groups.
  if (needs_groups || !remove_extension(module, Extension::SPV_AMD_shader_ballot)) return changed;
  CapabilitySet groups;
  groups.insert(Capability::Groups);
  remove_capabilities(module, groups);
  return true;
}

}  // namespace spur::passes
