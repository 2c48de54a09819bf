// Warns of derivatives in divergent control flow, and puts the path that leads to each into words.
#include <algorithm>
#include <unordered_map>

#include "analysis/call_graph.hpp"
#include "analysis/ssa_form.hpp"
#include "edit/decoration_groups.hpp"
#include "inspect/lint/tracer.hpp"
#include "inspect/loaded_module.hpp"
#include "passes/memory/scalar_replacement.hpp"
#include "spur/inspect.hpp"

namespace spur {
namespace inspect {
namespace {

using namespace ir;

// Without a limit, a long computation would be repeated under every warning.
constexpr size_t kMaxSteps = 64;

class Narrator {
 public:
  Narrator(const LoadedModule& input, const InfluenceGraph& graph) : input_(input), graph_(graph) {}

  Warning warn(const Derivative& derivative) const {
    const std::string block = input_.name_of(derivative.inst.block());
    Warning warning{remark("derivative with divergent control flow located in block " + block,
                           derivative.inst)};
    const std::vector<Influence> path = graph_.path_from(derivative.control, kMaxSteps);
    for (const Influence& step : path) {
      const std::string reason = describe(step);
      if (!reason.empty()) warning.reasons.push_back(remark("because " + reason, step.place));
    }
    const Inst origin = graph_.origin_of(derivative.control);
    warning.reasons.push_back(
        remark(fmt::format("because{} {} {} between invocations",
                           path.back().from == origin ? "" : ", after more steps,", name(origin),
                           origin.is_global() ? "is an input that varies" : "differs"),
               origin));
    return warning;
  }

 private:
  // A switch of N cases may be quoted under N warnings, so a long instruction is cut short.
  std::string assembly_of(Inst inst) const {
    constexpr size_t kMaxOperands = 64;
    constexpr size_t kMaxLength = 200;
    if (inst.operand_count() <= kMaxOperands) return input_.assembly_of(inst);
    const auto [known, is_new] = abridged_.try_emplace(inst.handle());
    if (is_new) {
      const std::string text = input_.assembly_of(inst);
      if (!text.empty()) known->second = text.substr(0, text.rfind(' ', kMaxLength)) + " ...";
    }
    return known->second;
  }

  Remark remark(std::string message, Inst place) const {
    if (!place) return {std::move(message)};
    auto [file, line] = source_line_of(place);
    return {std::move(message), input_.index_of(place), assembly_of(place), std::move(file), line};
  }

  // Only the parts of a split variable, and what is made of them, have no id.
  std::string name(Inst inst) const {
    return inst.id() != 0 ? input_.name_of(inst) : "a part of a local variable";
  }

  // Empty for a step that is not worth a line.
  std::string describe(const Influence& step) const {
    const std::string callee =
        step.place.is(Op::FunctionCall) ? name(Call(step.place).callee()) : "";
    switch (step.link) {
      case Link::Direct: return describe_direct(step);
      case Link::Read:
        if (step.to.id() == 0) return "";
        return fmt::format("{} reads {}, which is divergent there", name(step.to),
                           name(step.variable));
      case Link::Summary: return fmt::format("{} passes on the divergence of this call", callee);
      case Link::Argument: return fmt::format("{} is given a divergent argument", callee);
      case Link::Entry: return fmt::format("{} is called in divergent control flow", callee);
      case Link::Result: return fmt::format("{} gives back a divergent value", callee);
      case Link::Discard: return fmt::format("{} discards only some invocations", callee);
      case Link::GlobalWrite:
        return fmt::format("{} is not written alike by all invocations", name(step.variable));
    }
    return "";
  }

  std::string describe_direct(const Influence& step) const {
    if (step.from.as<Terminator>()) {
      if (!step.to.is(Op::Phi)) return "";
      if (step.variable.is(Op::Function))
        return "only some invocations made a call that may discard";
      return fmt::format("{} is assigned in divergent control flow",
                         name(step.variable ? step.variable : step.to));
    }
    if (step.from.id() == 0 || step.from.is(Op::Label) || step.variable) return "";
    const std::string value = "divergent value " + name(step.from);
    if (step.to.is(Op::BranchConditional, Op::Switch))
      return "control flow depends on a conditional branch on " + value;
    if (step.to.is(Op::Store)) return "a store uses " + value;
    if (step.to.is(Op::ReturnValue)) return "the function returns " + value;
    return step.to.id() == 0 ? "" : fmt::format("{} uses {}", name(step.to), value);
  }

  const LoadedModule& input_;
  const InfluenceGraph& graph_;
  mutable std::unordered_map<Handle, std::string> abridged_;
};

std::vector<Warning> find_divergent_derivatives(LoadedModule& input) {
  Module& module = input.module();
  if (!is_in_ssa_form(module)) require_valid(input.words());
  flatten_decoration_groups(module);
  // One divergent member must not taint the rest of a local struct.
  for_each_live_function(module,
                         [](Function function) { return passes::split_aggregates(function); });

  InfluenceGraph graph(module);
  std::vector<Derivative> derivatives = trace_influences(module, graph);
  std::ranges::sort(derivatives, {}, [](const Derivative& each) { return each.inst.handle(); });
  graph.spread();

  std::vector<Warning> warnings;
  const Narrator narrator(input, graph);
  for (const Derivative& derivative : derivatives) {
    if (graph.is_divergent(derivative.control)) warnings.push_back(narrator.warn(derivative));
  }
  return warnings;
}

}  // namespace
}  // namespace inspect

Result<std::vector<Warning>> lint(std::span<const uint32_t> module) {
  return inspect::with_loaded_module(module, inspect::find_divergent_derivatives);
}

}  // namespace spur
