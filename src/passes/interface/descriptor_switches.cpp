#include "passes/interface/descriptor_switches.hpp"

#include "analysis/legality.hpp"
#include "edit/cloner.hpp"
#include "edit/declarations.hpp"
#include "edit/index_switch.hpp"
#include "edit/ssa_repair.hpp"
#include "support/failure.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kMostCases = 16383;
// An instruction with several such indexes gets the product of their cases.
constexpr uint32_t kMostCasesInAll = 1 << 18;

// A pointer or a handle, which each case has to compute for itself.
bool is_handle(Inst value) { return value.type().has(Trait::Opaque, Trait::LogicalPointer); }

bool has_value(Inst inst) { return inst.type() && !inst.type().is_void(); }

bool can_branch_around_users(Inst chain) {
  InstSet seen(chain.module());
  Vec<Inst> handles = {chain};
  while (!handles.empty()) {
    for (const Use use : handles.pop().uses()) {
      const Inst user = use.user();
      if (user.is(Op::Phi) || user.as<Terminator>() || user.is_global()) return false;
      if (is_handle(user) ? !may_delete(user)
                          : has_value(user) && !can_pass_through_phi(user.type()))
        return false;
      if (is_handle(user) && seen.insert(user)) handles.push_back(user);
    }
  }
  return true;
}

// `path` leads from the access chain to an operand of `consumer`.
void branch_around(Inst consumer, std::span<const Inst> path, uint32_t length) {
  const Inst index = AccessChain(path.front()).index(0);
  switch_on_index(consumer, index, length, [&](uint32_t element, Inst end) {
    Inst replaced = index;
    Inst copy = consumer.module().uint_constant(element);
    for (size_t step = 0; step <= path.size(); ++step) {
      const Inst original = step < path.size() ? path[step] : consumer;
      const Inst next = clone_before(original, end);
      for (uint32_t i = 0; i < next.operand_count(); ++i) {
        if (next.raw_operand(i) == Operand(replaced)) next.set_operand(i, copy);
        if (step == 0 && i == 1) break;
      }
      replaced = original;
      copy = next;
    }
    return copy;
  });
}

void branch_around_users(AccessChain chain, uint32_t length, uint32_t& cases_made) {
  Vec<Inst> path = {chain};
  while (!path.empty()) {
    if (!path.back().is_used()) {
      path.pop().erase();
    } else if (const Inst user = (*path.back().uses()).user(); is_handle(user)) {
      path.push_back(user);
    } else {
      if ((cases_made += length) > kMostCasesInAll)
        fail(ErrorKind::LimitExceeded, "the descriptor indexes would need over {} cases",
             kMostCasesInAll);
      branch_around(user, path, length);
    }
  }
}

}  // namespace

bool switch_on_descriptor_indexes(Module& module) {
  InstSet is_edited(module);
  uint32_t cases_made = 0;
  for (const Variable variable : global_variables(module)) {
    const uint32_t length = variable.value_type().element_count();
    if (!variable.value_type().is_array() || length == 0 ||
        !variable.decoration(Decoration::Binding))
      continue;
    Vec<AccessChain> chains;
    for (const Use use : variable.uses()) {
      const auto chain = use.user().as<AccessChain>();
      if (chain && chain.index_count() > 0 && !chain.index(0).is_constant())
        chains.push_back(chain);
    }
    for (const AccessChain chain : chains) {
      if (length > kMostCases)
        fail(ErrorKind::LimitExceeded, "{} is too long for a switch", describe(variable));
      if (length > 1 && !can_branch_around_users(chain)) continue;
      is_edited.insert(chain.block().function());
      if (length == 1) {
        AccessChain(chain).set_index(0, module.uint_constant(0));
      } else {
        branch_around_users(chain, length, cases_made);
      }
    }
  }
  bool changed = false;
  for (const Function function : module.functions()) {
    if (!is_edited.contains(function)) continue;
    localize_image_handles(function);
    changed = true;
  }
  return changed;
}

}  // namespace spur::passes
