// A callee with one call site is spliced in top-down, so that no instruction moves twice. One with
// several has its own calls inlined first, once, and is then copied.
#include "passes/control/inline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/inst_effects.hpp"
#include "analysis/legality.hpp"
#include "analysis/nesting.hpp"
#include "edit/blocks.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/cloner.hpp"
#include "edit/declarations.hpp"
#include "edit/inline_call.hpp"
#include "edit/returns.hpp"
#include "edit/ssa_repair.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// In the units of copy_cost(). The module's own size adds to it.
constexpr uint64_t kMaxCopies = 1 << 18;
constexpr uint64_t kCopiesPerInstruction = 4;

uint64_t cost_of_copying(Function function) {
  uint64_t cost = 0;
  for (const Block block : function.blocks()) cost += copy_cost(block);
  return cost;
}

class Inliner {
 public:
  Inliner(Module& module, InlinePolicy& policy)
      : policy_(policy),
        calls_(module),
        facts_(module),
        expanded_(module),
        prepared_(module),
        refused_(module),
        copy_cost_(module),
        nesting_(module),
        copies_(module),
        pinned_(module),
        watches_nesting_(may_nest_too_deep(module)) {
    for (const Inst inst : module.section(Section::Functions)) {
      if (!inst.is(Op::Function)) pin_users(inst);
    }
  }

  bool run() {
    const std::span<const Function> functions = calls_.bottom_up();
    for (const Function function : functions) {
      if (!function.is_erased() && !(is_last_use(function) && is_inlinable(function)))
        expand(function);
    }
    // What is left had one call, which was declined.
    for (size_t i = functions.size(); i-- > 0;) {
      if (!functions[i].is_erased()) expand(functions[i]);
    }
    for (const Function function : functions) {
      if (prepared_.contains(function)) policy_.forget(function);
    }
    return changed_;
  }

 private:
  struct Site {
    Call call;
    bool in_continue_construct;
    uint32_t nesting;
  };
  enum Fact : uint32_t { kKnown = 1, kInlinable = 2, kFitsContinueConstruct = 4, kTooDeep = 8 };

  static bool is_last_use(Function function) {
    return function.only_user().is(Op::FunctionCall) && !is_exported(function);
  }

  // A non-semantic instruction between two functions may only be used below it.
  void pin_users(Inst inst) {
    for (const Use use : inst.uses()) {
      if (!use.user().is_global()) pinned_.insert(use.user().block().function());
    }
  }

  uint32_t facts_of(Function function) {
    if (facts_[function] == 0) facts_.set(function, examine(function));
    return facts_[function];
  }
  bool is_inlinable(Function function) { return (facts_of(function) & kInlinable) != 0; }

  uint32_t examine(Function function) {
    if (!function.entry() || !may_inline(function) || calls_.closes_cycle(function) ||
        pinned_.contains(function))
      return kKnown;
    if (!can_join_in_phi(function.return_type()) && !policy_.allows_illegal_phis() &&
        has_early_return(function))
      return kKnown;
    // Merging returns adds a level, and may have to be done twice.
    if (watches_nesting_ && deepest_nesting(function) + 2 > kMaxNesting &&
        has_early_return(function))
      return kKnown | kTooDeep;
    bool kills = false;
    bool returns = false;
    for (const Block block : function.blocks()) {
      kills |= effects(block.last().op()).has(Effect::Kills);
      returns |= block.terminator().is_return();
    }
    return kKnown | kInlinable | (returns && !kills ? kFitsContinueConstruct : 0U);
  }

  // `outer` is the call through which the function's body is about to move.
  void collect_sites(Function function, Site outer) {
    const bool needs_cfg = function.entry().next() &&
                           (watches_nesting_ || function.module().may_contain(Op::LoopMerge));
    const Cfg* cfg = nullptr;
    std::optional<Nesting> nesting;
    for_each_inst(function, [&](Inst inst) {
      copy_limit_ += inst.has(Trait::DebugInfo) ? 0 : kCopiesPerInstruction;
      if (!inst.is(Op::FunctionCall)) return;
      if (needs_cfg && !cfg) cfg = &Cfg::of(function);
      if (cfg && watches_nesting_ && !nesting) nesting.emplace(*cfg);
      const bool is_inside = cfg && cfg->is_in_continue_construct(inst.block());
      sites_.push_back({Call(inst), outer.in_continue_construct || is_inside,
                        outer.nesting + (nesting ? nesting->of(inst.block()) : 0)});
    });
  }

  void note_change(Function function) {
    facts_.set(function, 0);
    copy_cost_.set(function, 0);
    nesting_.set(function, 0);
  }

  void expand(Function root) {
    if (!expanded_.insert(root)) return;
    const uint32_t others = sites_.size();
    collect_sites(root, {});
    bool touched_continue_construct = false;
    while (sites_.size() > others) {
      const Site site = sites_.pop();
      if (try_inline(site, root)) touched_continue_construct |= site.in_continue_construct;
    }
    if (touched_continue_construct) reroute_dead_ends(root);
    note_change(root);
    if (prepared_.contains(root)) policy_.forget(root);
  }

  bool fits(Site site) {
    return !site.in_continue_construct ||
           (facts_of(site.call.callee()) & kFitsContinueConstruct) != 0;
  }

  bool try_inline(Site site, Function root) {
    const Function callee = site.call.callee();
    if (callee == root) return false;
    if ((facts_of(callee) & kTooDeep) != 0 && policy_.wants(site.call))
      return refuse(site.call, kMaxNesting, "nested constructs");
    if (!is_inlinable(callee) || !policy_.wants(site.call)) return false;
    const bool consumes = is_last_use(callee);
    if (!consumes && prepared_.insert(callee)) {
      changed_ |= merge_returns(callee);
      policy_.prepare_for_copying(callee);
      // Cleaning may leave a return inside a construct again.
      merge_returns(callee);
      note_change(callee);
    }
    if (!fits(site)) return false;
    if (!consumes && !policy_.wants_copy(site.call)) return false;

    if (!prepared_.contains(callee) && merge_returns(callee)) {
      changed_ = true;
      note_change(callee);
      // The returns may have turned out to be unreachable.
      if (!fits(site)) return false;
    }
    if (watches_nesting_ && site.nesting + nesting_of(callee) > kMaxNesting)
      return refuse(site.call, kMaxNesting, "nested constructs");
    if (!consumes) return try_copy(site);
    if (!expanded_.contains(callee)) collect_sites(callee, site);
    inline_call(site.call, CalleeFate::Consumed);
    changed_ = true;
    return true;
  }

  bool try_copy(Site site) {
    const Function callee = site.call.callee();
    if (copy_cost_[callee] == 0) copy_cost_.set(callee, cost_of_copying(callee));
    const uint64_t cost = copy_cost_[callee];
    if (copied_ + cost > copy_limit_) return refuse(site.call, copy_limit_, "copied instructions");
    // A part of the callee might not reach the back edge.
    const CalleePart part =
        site.in_continue_construct ? CalleePart() : policy_.specialize(site.call);
    if (part.function) {
      copied_ += cost_of_copying(part.function) + part.instructions_read / kReadingsPerCopy;
      site.call.set_operand(0, part.function);
      inline_call(site.call, CalleeFate::Consumed);
    } else if (multiplies(callee)) {
      return refuse(site.call, copy_limit_, "copied instructions");
    } else {
      copied_ += cost;
      inline_call(site.call, CalleeFate::Copied);
    }
    changed_ = true;
    return true;
  }

  uint32_t nesting_of(Function callee) {
    if (nesting_[callee] == 0) nesting_.set(callee, deepest_nesting(callee) + 1);
    return nesting_[callee] - 1;
  }

  // Keeps a call tree from using up the limit on copies that cannot rid it of its calls. A small
  // callee proves nothing yet, since its copies may still fold away.
  bool multiplies(Function callee) {
    constexpr uint64_t kLarge = 1 << 12;
    if (copy_cost_[callee] < kLarge) return false;
    if (copies_[callee] == 0) count_copies();
    return uint64_t{copy_cost_[callee]} * copies_[callee] > copy_limit_;
  }

  bool refuse(Call call, uint64_t limit, std::string_view unit) {
    if (!refused_.insert(call.callee())) return false;
    call.module().refusals.push_back(
        {call, fmt::format("function {} is not inlined, since that would pass the limit of {} {}",
                           describe(call.callee()), limit, unit)});
    return false;
  }

  void count_copies() {
    const std::span<const Function> functions = calls_.bottom_up();
    for (size_t i = functions.size(); i-- > 0;) {
      if (functions[i].is_erased()) continue;
      uint64_t copies = 0;
      for (const Use use : functions[i].uses()) {
        const auto call = use.user().as<Call>();
        if (call && is_inlinable(functions[i]) && policy_.wants(call))
          copies += copies_[call.block().function()];
      }
      copies_.set(functions[i], std::clamp<uint64_t>(copies, 1, UINT32_MAX));
    }
  }

  static void reroute_dead_ends(Function function) {
    const Cfg& cfg = Cfg::of(function);
    bool adds_real_edge = false;
    for (const Block block : cfg.order()) {
      const Block target =
          block.last().is(Op::Unreachable) ? way_to_back_edge(block, cfg) : Block();
      if (!target) continue;
      block.terminator().rewrite(Op::Branch, {target});
      add_undefined_inputs(target, block);
      adds_real_edge |= cfg.is_reachable(block);
    }
    if (adds_real_edge) repair_dominance(function);
  }

  InlinePolicy& policy_;
  const CallGraph calls_;
  SideTable<uint32_t> facts_;
  InstSet expanded_;
  InstSet prepared_;
  InstSet refused_;
  // These two hold 0 until they are asked for. The nesting is one more than it is.
  SideTable<uint32_t> copy_cost_;
  SideTable<uint32_t> nesting_;
  SideTable<uint32_t> copies_;  // Of each function, once everything is inlined.
  InstSet pinned_;
  bool watches_nesting_;
  uint64_t copied_ = 0;
  uint64_t copy_limit_ = kMaxCopies;  // Grows as the functions are visited.
  Vec<Site> sites_;
  bool changed_ = false;
};

}  // namespace

bool inline_calls(Module& module, InlinePolicy& policy) {
  return module.may_contain(Op::FunctionCall) && Inliner(module, policy).run();
}

}  // namespace spur::passes
