#include "passes/memory/resource_phis.hpp"

#include <algorithm>

#include "analysis/cfg.hpp"
#include "analysis/legality.hpp"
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
      if (cfg_.has_back_edge(phi.block())) {
        if (!phi.block().is_loop_header()) return {};
        carrying_loops_.push_back(phi.block());
      }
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

  // The resource may be from an earlier trip of a loop, whose values have changed since.
  bool is_available(Inst value) const {
    if (value.is_global() || value.is(Op::FunctionParameter)) return true;
    return value.block() != phi_.block() && cfg_.dominates(value.block(), phi_.block()) &&
           std::ranges::none_of(carrying_loops_,
                                [&](Block loop) { return cfg_.is_inside(value.block(), loop); });
  }

  // A handle is accessed where it is used, and that does not move.
  bool keeps_its_company(Inst value) const {
    return value.type().has(Trait::Opaque) || may_move_to(value, phi_.block(), cfg_);
  }

  bool can_repeat(Inst value, uint32_t depth) {
    if (is_available(value)) return true;
    bool possible = depth < kMaxDepth && ++steps_ <= 2 * kMaxSteps && is_repeatable(value) &&
                    keeps_its_company(value);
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
  Vec<Block> carrying_loops_;
  uint32_t steps_ = 0;
};

bool is_resource(Type type) { return type.has(Trait::Opaque, Trait::LogicalPointer); }

// Gives each element a phi of its own, since the resources among them may well be the same on all
// paths where the rest is not.
void split(Phi phi, Vec<Phi>& pending) {
  Module& module = phi.module();
  OperandList elements;
  for (uint32_t index = 0; index < phi.type().element_count(); ++index) {
    const Phi element = add_phi(phi.block(), phi.type().element(index));
    for (uint32_t i = 0; i < phi.input_count(); ++i) {
      const Inst whole = phi.value(i);
      const Builder end = Builder::before(phi.predecessor(i).terminator());
      element.add_input(whole.is_undef() ? module.undef(element.type()) : end.extract(whole, index),
                        phi.predecessor(i));
    }
    elements.push_back(element);
    if (is_resource(element.type())) pending.push_back(element);
  }
  phi.replace_with(Builder::after(phi).make(Op::CompositeConstruct, phi.type(), elements));
}

bool resolve(Phi root, const Cfg& cfg) {
  constexpr uint32_t kMaxElements = 1024;
  bool changed = false;
  uint32_t elements_left = kMaxElements;
  for (Vec<Phi> pending = {root}; !pending.empty();) {
    const Phi phi = pending.pop();
    const uint32_t count = phi.type().element_count();
    if (PhiResolver(phi, cfg).run()) {
      changed = true;
    } else if (count != 0 && count <= elements_left) {
      elements_left -= count;
      split(phi, pending);
      changed = true;
    }
  }
  return changed;
}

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
    for (const Phi phi : block.phis()) changed |= is_resource(phi.type()) && resolve(phi, cfg);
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
