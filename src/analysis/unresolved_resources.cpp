#include "analysis/unresolved_resources.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/inst_effects.hpp"
#include "analysis/memory.hpp"

namespace spur::ir {
namespace {

bool is_resource(Type type) {
  return type && type.has(Trait::Opaque, Trait::LogicalPointer) && !can_join_in_phi(type);
}

Inst holder_of(Inst inst) {
  if (const auto store = inst.as<Store>())
    return is_resource(store.value().type()) ? root_of(store.pointer()) : Inst();
  return inst.is(Op::Phi, Op::Select) && is_resource(inst.type()) ? inst : Inst();
}

// Follows the resource forward to the first instruction that does more than pass it on.
Inst first_consumer(Inst holder) {
  InstSet seen(holder.module());
  Vec<Inst> carriers = {holder};
  for (uint32_t done = 0; done < carriers.size(); ++done) {
    for (const Use use : carriers[done].uses()) {
      const Inst user = use.user();
      if (user.is_global() || holder_of(user) == holder || !seen.insert(user)) continue;
      if (!is_resource(user.type())) return user;
      carriers.push_back(user);
    }
  }
  return {};
}

Vec<Inst> candidates_of(Inst holder) {
  InstSet seen(holder.module());
  Vec<Inst> sources;
  const auto reach = [&](Inst value) {
    if (is_resource(value.type()) && !value.is_undef() && seen.insert(value))
      sources.push_back(value);
  };
  reach(holder);
  Vec<Inst> candidates;
  while (!sources.empty()) {
    const Inst source = sources.pop();
    const bool is_local = source.type().is_pointer() && is_internal(source.type().storage());
    if (source.as<AnyVariable>() && !is_local) candidates.push_back(source);
    source.for_each_id(reach);
    if (!is_local || source.has(Trait::Untracked)) continue;
    for (const Use use : source.uses()) {
      if (const auto store = use.user().as<Store>()) reach(store.value());
      if (use.user().as<AccessChain>()) reach(use.user());
    }
  }
  std::ranges::sort(candidates, {}, &Inst::handle);
  return candidates;
}

}  // namespace

std::optional<UnresolvedResource> find_unresolved_resource(Module& module) {
  Inst found;
  for (const Function function : module.functions()) {
    for_each_inst(function, [&](Inst inst) {
      if (!found && holder_of(inst)) found = inst;
    });
  }
  if (!found) return std::nullopt;
  const Inst holder = holder_of(found);
  const Inst consumer = holder.has(Trait::Untracked) ? Inst() : first_consumer(holder);
  return UnresolvedResource{holder, consumer ? consumer : found, candidates_of(holder)};
}

}  // namespace spur::ir
