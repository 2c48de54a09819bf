#include "passes/memory/resource_phis.hpp"

#include "analysis/cfg.hpp"
#include "analysis/inst_effects.hpp"
#include "analysis/memory.hpp"
#include "edit/cloner.hpp"
#include "ir/builder.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// A resource is named by a few steps: a chain, a load, an OpSampledImage, a struct of those.
constexpr uint32_t kMaxDepth = 6;
constexpr uint32_t kMaxSteps = 256;

bool is_repeatable(Inst inst) {
  if (inst.is_global() || inst.is(Op::Phi, Op::Variable, Op::FunctionParameter)) return false;
  if (!inst.is(Op::Load)) return effects_of(inst).is_pure();
  return is_plain_access(inst) && sharing_of(root_of(Load(inst).pointer())) == Sharing::ReadOnly;
}

class PhiResolver {
 public:
  PhiResolver(Phi phi, const Cfg& cfg) : phi_(phi), cfg_(cfg) {}

  bool run() {
    const Inst source = only_source();
    if (!source || !can_repeat(source, 0)) return false;
    phi_.replace_with(repeat(source, phi_.block().first_ordinary()));
    return true;
  }

 private:
  // Looks through other phis, and past the paths on which the resource was never set.
  Inst only_source() {
    Vec<Phi> web = {phi_};
    Inst source;
    for (uint32_t i = 0; i < web.size(); ++i) {
      const Phi phi = web[i];
      for (uint32_t input = 0; input < phi.input_count(); ++input) {
        const Inst value = phi.value(input);
        if (value.is(Op::Phi)) {
          if (web.size() == kMaxSteps) return {};
          if (!web.contains(Phi(value))) web.push_back(Phi(value));
        } else if (!value.is_undef()) {
          steps_ = 0;
          if (source && !are_equal(source, value, 0)) return {};
          source = value;
        }
      }
    }
    return source;
  }

  bool are_equal(Inst a, Inst b, uint32_t depth) {
    if (a == b) return true;
    if (depth == kMaxDepth || ++steps_ > kMaxSteps || a.op() != b.op() || a.type() != b.type() ||
        a.operand_count() != b.operand_count() || !is_repeatable(a) || !is_repeatable(b))
      return false;
    for (uint32_t i = 0; i < a.operand_count(); ++i) {
      if (a.is_id(i) ? !are_equal(a.operand(i), b.operand(i), depth + 1) : a.word(i) != b.word(i))
        return false;
    }
    return true;
  }

  bool is_available(Inst value) const {
    return value.block() != phi_.block() && cfg_.reaches(value, phi_.block());
  }

  bool can_repeat(Inst value, uint32_t depth) {
    if (is_available(value)) return true;
    bool possible = depth < kMaxDepth && ++steps_ <= 2 * kMaxSteps && is_repeatable(value);
    value.for_each_id([&](Inst operand) { possible = possible && can_repeat(operand, depth + 1); });
    return possible;
  }

  Inst repeat(Inst value, Inst place) const {
    if (is_available(value)) return value;
    const Inst copy = clone_before(value, place);
    for (uint32_t i = 0; i < copy.operand_count(); ++i) {
      if (copy.is_id(i)) copy.set_operand(i, repeat(copy.operand(i), copy));
    }
    return copy;
  }

  Phi phi_;
  const Cfg& cfg_;
  uint32_t steps_ = 0;
};

void spill(Phi phi) {
  const Variable variable = add_variable(phi.block().function(), phi.type());
  for (uint32_t i = 0; i < phi.input_count(); ++i) {
    if (!phi.value(i).is_undef())
      Builder::before(phi.predecessor(i).terminator()).store(variable, phi.value(i));
  }
  phi.replace_with(Builder::after(phi).load(variable));
}

}  // namespace

bool resolve_resource_phis(Function function) {
  const Cfg& cfg = Cfg::of(function);
  bool changed = false;
  for (const Block block : cfg.dominator_order()) {
    for (const Phi phi : block.phis()) {
      if (phi.type().has(Trait::Opaque, Trait::LogicalPointer))
        changed |= PhiResolver(phi, cfg).run();
    }
  }
  return changed;
}

bool spill_resource_phis(Module& module) {
  if (module.features.has(Capability::BindlessTextureNV)) return false;
  bool changed = false;
  for (const Function function : module.functions()) {
    for (const Block block : function.blocks()) {
      for (const Phi phi : block.phis()) {
        if (!phi.type().is(Op::TypeImage, Op::TypeSampler, Op::TypeSampledImage)) continue;
        spill(phi);
        changed = true;
      }
    }
  }
  return changed;
}

}  // namespace spur::passes
