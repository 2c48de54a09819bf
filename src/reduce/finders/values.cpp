// Finders that remove instructions from blocks, or cut the operands that keep them alive.
#include "analysis/call_graph.hpp"
#include "ir/more_ops.hpp"
#include "reduce/finders.hpp"

namespace spur::reduction {
namespace {

using namespace ir;

template <typename Visit>
void for_each_ordinary_inst(const Search& search, Visit&& visit) {
  for (const Function function : search.functions()) {
    for_each_inst(function, [&](Inst inst) {
      if (!inst.has(Trait::DebugInfo) && !is_terminator(inst.op())) visit(inst);
    });
  }
}

// An operand that is a value, with the value that it had when it was found.
struct Site {
  Inst user;
  uint32_t index;
  Inst value;

  bool is_unchanged() const { return user.operand(index) == value; }
};

template <typename Visit>
void for_each_site(Inst user, Visit&& visit) {
  if (user.has(Trait::DebugInfo) || user.is(Op::ExtInstWithForwardRefsKHR)) return;
  for (uint32_t i = 0; i < user.operand_count(); ++i) {
    if (!user.is_id(i)) continue;
    const Inst value = user.operand(i);
    if (value.type() && !value.type().is_void() && !value.is(Op::Function))
      visit(Site{user, i, value});
  }
}

template <typename Visit>
void for_each_site(const Search& search, Visit&& visit) {
  for (const Function function : search.functions())
    for_each_inst(function, [&](Inst user) { for_each_site(user, visit); });
}

// `make` is only called when the edit is applied, because it may add to the module.
template <typename Make>
void offer_replacement(Search& search, Site site, Make make) {
  search.offer([site] { return site.is_unchanged(); },
               [site, make] { site.user.set_operand(site.index, make()); });
}

// Elsewhere a constant may be a member's number, a scope or the like, which cannot be just any.
bool takes_any_value(Site site) {
  const Inst user = site.user;
  if (user.is(Op::Store)) return site.index == 1;
  return effects(user.op()).has(Effect::Lanewise) ||
         user.is(Op::Phi, Op::FunctionCall, Op::ReturnValue, Op::CompositeConstruct,
                 Op::CompositeInsert, Op::CompositeExtract, Op::VectorShuffle, Op::Dot);
}

bool is_zero_or_one(Inst value) {
  if (value.is(Op::ConstantComposite) && value.type().is_vector()) {
    bool is_splat = true;
    value.for_each_id([&](Inst lane) { is_splat &= lane == Construct(value).first(); });
    if (!is_splat) return false;
    value = Construct(value).first();
  }
  if (!value.is(Op::Constant))
    return value.is(Op::ConstantNull, Op::ConstantTrue, Op::ConstantFalse);
  return one_of(Constant(value).bits(), 0U, bits_of_one(value.type()));
}

bool can_become_constant(Site site) {
  // A constant size may not be 0, nor 1 in a shader.
  if (site.user.is(Op::CopyMemorySized)) return false;
  if (!site.value.is_global()) return true;
  return site.value.is_undef() || (takes_any_value(site) && !is_zero_or_one(site.value));
}

// A logical pointer may be swapped only where it is plain what it points to.
bool can_become_other_id(Site site) {
  const Type type = site.value.type();
  if (site.value.is_global() || type.has(Trait::Opaque)) return false;
  return !type.has(Trait::LogicalPointer) || (site.user.is(Op::Load, Op::Store) && site.index == 0);
}

// An image for Qualcomm's image processing must be seen to come from its decorated variable.
bool can_become_undef(Inst value) {
  const Features& features = value.module().features;
  const bool traces_images = features.has(Extension::SPV_QCOM_image_processing) ||
                             features.has(Extension::SPV_QCOM_image_processing2);
  return !value.is_global() && !value.type().has(Trait::LogicalPointer, Trait::StorageOnly) &&
         !(traces_images && value.type().has(Trait::Opaque));
}

void offer_first_values_of_type(Search& search, Function function) {
  SideTable<Inst> first_of_type(function.module());
  for (const Inst parameter : function.parameters()) {
    if (!first_of_type[parameter.type()]) first_of_type.set(parameter.type(), parameter);
  }
  const Cfg& cfg = Cfg::of(function);
  // In this order, a value that stops dominating never does so again.
  for (const Block block : cfg.dominator_order()) {
    const auto first_in_reach = [&](Type type) {
      const Inst first = first_of_type[type];
      return first && cfg.reaches(first, block) ? first : Inst();
    };
    for (const Inst inst : block.insts()) {
      for_each_site(inst, [&](Site site) {
        const Inst first = first_in_reach(site.value.type());
        if (first && first != site.value && !inst.is(Op::Phi) && can_become_other_id(site))
          offer_replacement(search, site, [first] { return first; });
      });
      if (inst.type() && !first_in_reach(inst.type())) first_of_type.set(inst.type(), inst);
    }
  }
}

// Takes x in place of f(x). That shortens a chain which the test needs from end to end.
void offer_bypasses(Search& search, Site site) {
  if (!can_become_other_id(site) || site.value.is(Op::Phi)) return;
  constexpr int kMostPerSite = 3;
  int count = 0;
  for_each_site(site.value, [&](Site inner) {
    if (inner.value.type() == site.value.type() && !inner.value.is_global() &&
        count++ < kMostPerSite)
      offer_replacement(search, site, [inner] { return inner.value; });
  });
}

}  // namespace

// Those in use are listed too, since the chunk that removes their users can take them along.
void find_unused_instructions(Search& search) {
  for_each_ordinary_inst(search, [&](Inst inst) {
    search.offer([inst] { return !inst.is_used(); }, [inst] { inst.erase(); });
  });
}

void find_instructions_to_constants(Search& search) {
  const Fillers& fillers = search.bench.fillers();
  for_each_ordinary_inst(search, [&](Inst inst) {
    search.offer([inst, &fillers] { return fillers.can_remove(inst); },
                 [inst, &fillers] { fillers.remove(inst); });
  });
}

// Zero is listed last, and so tried first. One is for where zero hides the bug.
void find_operands_to_constants(Search& search) {
  const Fillers& fillers = search.bench.fillers();
  for_each_site(search, [&](Site site) {
    const Type type = site.value.type();
    const bool is_index = effects(site.user.op()).has(Effect::IsAccessChain);
    if (can_become_constant(site) && fillers.has_one(type) && !is_index)
      offer_replacement(search, site, [type, &fillers] { return fillers.one(type); });
  });
  for_each_site(search, [&](Site site) {
    const Type type = site.value.type();
    if (can_become_constant(site) && fillers.has_zero(type) && !is_divisor(site.user, site.index))
      offer_replacement(search, site, [type, &fillers] { return fillers.zero(type); });
  });
}

void find_operands_to_undef(Search& search) {
  if (!search.bench.allows_undef()) return;
  search.bench.keep_new_undefs();
  for_each_site(search, [&](Site site) {
    const Type type = site.value.type();
    if (can_become_undef(site.value))
      offer_replacement(search, site, [type] { return type.module().undef(type); });
  });
}

// Offering every dominating id for every operand would be quadratic.
void find_operands_to_dominating_ids(Search& search) {
  for_each_site(search, [&](Site site) { offer_bypasses(search, site); });
  for (const Function function : search.functions()) offer_first_values_of_type(search, function);
}

}  // namespace spur::reduction
