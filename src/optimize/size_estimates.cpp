#include "optimize/size_estimates.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"

namespace spur {
namespace {

using namespace ir;

uint64_t words_of(Inst inst) {
  constexpr uint64_t kDecorationWords = 3;
  return 1 + inst.operand_count() + (inst.type() ? 2 : 0) + (is_glsl(inst.op()) ? 2 : 0) +
         (inst.is_decorated() ? kDecorationWords : 0);
}

template <typename Measure>
uint64_t body_words(Function function, Measure&& measure) {
  constexpr uint64_t kLabelWords = 2;
  uint64_t words = 0;
  for (const Block block : function.blocks()) {
    if (block != function.entry()) words += kLabelWords;
    if (block.merge()) words += words_of(block.merge());
    for (const Inst inst : block.insts()) words += inst.has(Trait::DebugInfo) ? 0 : measure(inst);
  }
  return words;
}

}  // namespace

uint64_t declaration_words(Function function) {
  // OpFunction, OpLabel, the return, OpFunctionEnd, and about a type and a name.
  constexpr uint64_t kFunctionWords = 20;
  constexpr uint64_t kParameterWords = 8;
  uint64_t words = kFunctionWords;
  for ([[maybe_unused]] const Inst parameter : function.parameters()) words += kParameterWords;
  return words;
}

uint64_t copied_words(Function callee) {
  return body_words(callee, [](Inst inst) {
    const bool vanishes =
        inst.is(Op::Return, Op::ReturnValue) ||
        (inst.is(Op::Load, Op::Store) && LoadOrStore(inst).pointer().is(Op::FunctionParameter));
    return vanishes ? 0 : words_of(inst);
  });
}

uint64_t code_words(Module& module) {
  InstSet counted(module);
  const auto with_new_globals = [&](Inst inst) {
    uint64_t words = words_of(inst);
    inst.for_each_id([&](Inst operand) {
      if (operand.is_global() && counted.insert(operand)) words += words_of(operand);
    });
    return words;
  };
  uint64_t words = 0;
  for (const Function function : module.functions())
    words += declaration_words(function) + body_words(function, with_new_globals);
  return words;
}

bool inlines_within(Module& module, uint32_t factor) {
  const uint64_t most = std::min<uint64_t>(code_size(module) * factor, INT32_MAX);
  const CallGraph calls(module);
  SideTable<uint32_t> inlined_size(module);
  uint64_t total = 0;
  for (const Function function : calls.bottom_up()) {
    uint64_t size = code_size(function);
    for_each_inst(function, [&](Inst inst) {
      if (const auto call = inst.as<Call>()) size += inlined_size[call.callee()];
    });
    if (is_externally_visible(function)) total += size;
    if (size > most || total > most) return false;
    inlined_size.set(function, static_cast<uint32_t>(size));
  }
  return true;
}

}  // namespace spur
