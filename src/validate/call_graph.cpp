// What entry points reach through calls. Facts travel as bits, so a function is visited at most
// once per bit however many entry points there are.
#include <algorithm>

#include "validate/phases.hpp"

namespace spur::val {
namespace {

Stages facts_about(const Module& module, const EntryPoint& entry) {
  using enum ExecutionMode;
  const auto declares = [&](auto... modes) {
    return (static_cast<bool>(module.find_mode(*entry.function, modes)) || ...);
  };
  Stages facts = entry.stage;
  if (overlap(entry.stage, kWorkgroupStages) &&
      !declares(DerivativeGroupQuadsKHR, DerivativeGroupLinearKHR))
    facts = facts | kLacksDerivativeGroup;
  if (module.contains(Op::BeginInvocationInterlockEXT, Op::EndInvocationInterlockEXT) &&
      !declares(PixelInterlockOrderedEXT, PixelInterlockUnorderedEXT, SampleInterlockOrderedEXT,
                SampleInterlockUnorderedEXT, ShadingRateInterlockOrderedEXT,
                ShadingRateInterlockUnorderedEXT))
    facts = facts | kLacksInterlock;
  if (!declares(DepthReplacing)) facts = facts | kLacksDepthReplacing;
  if (declares(MaximallyReconvergesKHR)) facts = facts | kReconvergesMaximally;
  if (declares(FPFastMathDefault)) facts = facts | kHasFastMathDefault;
  return facts;
}

template <typename Visit>
void for_each_callee(const Module& module, uint32_t caller, Visit&& visit) {
  const Function& function = module.functions[caller];
  for (uint32_t at = function.calls.begin; at < function.calls.end; ++at) {
    const Inst& callee = module.calls[at]->link(3);
    if (callee.is(Op::Function)) visit(callee.slot);
  }
}

// Peels off reached functions that no others call. What is left is on a cycle, or called from one.
void order_callers_first(Module& module) {
  Vec<uint32_t, 32> callers(module.functions.size());
  const auto is_reached = [&](uint32_t number) {
    return module.functions[number].stages != kNoStage;
  };
  for (uint32_t number = 0; number < callers.size(); ++number) {
    if (is_reached(number))
      for_each_callee(module, number, [&](uint32_t callee) { ++callers[callee]; });
  }
  auto& order = module.callers_first;
  for (uint32_t number = 0; number < callers.size(); ++number) {
    if (is_reached(number) && callers[number] == 0) order.push_back(number);
  }
  for (uint32_t next = 0; next < order.size(); ++next) {
    for_each_callee(module, order[next], [&](uint32_t callee) {
      if (--callers[callee] == 0) order.push_back(callee);
    });
  }
  for (uint32_t number = 0; number < callers.size(); ++number) {
    if (callers[number] == 0) continue;
    order.clear();
    return require(!module.is_vulkan, *module.functions[number].inst,
                   "[None-04634] an entry point reaches this function through recursion");
  }
}

}  // namespace

void spread_to_callees(const Module& module, std::span<uint64_t> bits_by_function) {
  if (module.calls.empty()) return;
  for (const uint32_t caller : module.callers_first)
    for_each_callee(module, caller,
                    [&](uint32_t callee) { bits_by_function[callee] |= bits_by_function[caller]; });
  if (!module.callers_first.empty()) return;

  Vec<uint32_t, 32> pending;
  for (uint32_t number = 0; number < bits_by_function.size(); ++number) {
    if (bits_by_function[number] != 0) pending.push_back(number);
  }
  while (!pending.empty()) {
    const uint32_t caller = pending.pop();
    for_each_callee(module, caller, [&](uint32_t callee) {
      if ((bits_by_function[caller] & ~bits_by_function[callee]) == 0) return;
      bits_by_function[callee] |= bits_by_function[caller];
      pending.push_back(callee);
    });
  }
}

void trace_entry_points(Module& module) {
  std::ranges::sort(module.modes, {}, [](const Inst* mode) {
    return std::array{mode->link(1).index, mode->word(2), mode->word(3), mode->index};
  });
  std::ranges::sort(module.entry_points, {}, [](const EntryPoint& entry) {
    return std::pair(entry.function->index, entry.inst->index);
  });
  Vec<uint64_t, 16> stages(module.functions.size());
  for (const EntryPoint& entry : module.entry_points) {
    if (!entry.function->is(Op::Function)) continue;
    stages[entry.function->slot] |= raw(facts_about(module, entry));
    Stages& own = module.functions[entry.function->slot].own_stages;
    own = own | entry.stage;
  }
  spread_to_callees(module, stages);
  for (uint32_t number = 0; number < stages.size(); ++number)
    module.functions[number].stages = static_cast<Stages>(stages[number]);
  for (const GlobalUse& use : module.global_uses) {
    Stages& users = module.globals[use.variable].stages;
    users = users | module.functions[use.function].stages;
  }
  if (!module.calls.empty()) module.attempt([&] { order_callers_first(module); });
}

}  // namespace spur::val
