// What entry points reach through calls. Facts travel as bits, so a function is visited at most
// once per bit however many entry points there are.
#include <algorithm>

#include "validate/phases.hpp"

namespace spur::val {
namespace {

std::span<const Inst* const> calls_in(const Module& module, const Function& function) {
  return {module.calls.data() + function.calls.begin, module.calls.data() + function.calls.end};
}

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

// Peels off functions that nothing calls. What is left is on a cycle, or is called from one.
void check_no_recursion(const Module& module) {
  Vec<uint32_t, 32> callers(module.functions.size());
  const auto for_each_callee = [&](const Function& function, auto&& visit) {
    if (function.stages == kNoStage) return;
    for (const Inst* call : calls_in(module, function)) {
      if (call->link(3).is(Op::Function)) visit(call->link(3).slot);
    }
  };
  for (const Function& function : module.functions)
    for_each_callee(function, [&](uint32_t callee) { ++callers[callee]; });
  Vec<uint32_t, 32> uncalled;
  for (uint32_t number = 0; number < callers.size(); ++number) {
    if (callers[number] == 0) uncalled.push_back(number);
  }
  while (!uncalled.empty()) {
    for_each_callee(module.functions[uncalled.pop()], [&](uint32_t callee) {
      if (--callers[callee] == 0) uncalled.push_back(callee);
    });
  }
  for (uint32_t number = 0; number < callers.size(); ++number) {
    require(callers[number] == 0, *module.functions[number].inst,
            "[None-04634] an entry point reaches this function through recursion");
  }
}

}  // namespace

void spread_to_callees(const Module& module, std::span<uint64_t> bits_by_function) {
  if (module.calls.empty()) return;
  Vec<uint32_t, 32> pending;
  for (uint32_t number = 0; number < bits_by_function.size(); ++number) {
    if (bits_by_function[number] != 0) pending.push_back(number);
  }
  while (!pending.empty()) {
    const uint32_t caller = pending.pop();
    for (const Inst* call : calls_in(module, module.functions[caller])) {
      const Inst& callee = call->link(3);
      if (!callee.is(Op::Function)) continue;
      uint64_t& bits = bits_by_function[callee.slot];
      if ((bits_by_function[caller] & ~bits) == 0) continue;
      bits |= bits_by_function[caller];
      pending.push_back(callee.slot);
    }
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
  if (module.is_vulkan && !module.calls.empty())
    module.attempt([&] { check_no_recursion(module); });
}

}  // namespace spur::val
