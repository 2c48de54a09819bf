// A callee with one call site is spliced in top-down, so that no instruction moves twice. One with
// several has its own calls inlined first, once, and is then copied.
#include "passes/control/inline.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "analysis/inst_effects.hpp"
#include "edit/blocks.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/declarations.hpp"
#include "edit/inline_call.hpp"
#include "edit/returns.hpp"
#include "edit/ssa_repair.hpp"
#include "support/failure.hpp"

namespace spur::passes {
namespace {

using namespace ir;

class Inliner {
 public:
  Inliner(Module& module, InlinePolicy& policy)
      : policy_(policy),
        calls_(module),
        facts_(module),
        expanded_(module),
        prepared_(module),
        measured_(module),
        copies_(module) {}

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
    return changed_;
  }

 private:
  struct Site {
    Call call;
    bool in_continue_construct;
  };
  enum Fact : uint32_t { kKnown = 1, kInlinable = 2, kFitsContinueConstruct = 4 };

  static bool is_last_use(Function function) {
    return function.has_one_use() && (*function.uses()).user().is(Op::FunctionCall) &&
           !is_exported(function);
  }

  uint32_t facts_of(Function function) {
    if (facts_[function] == 0) facts_.set(function, examine(function));
    return facts_[function];
  }
  bool is_inlinable(Function function) { return (facts_of(function) & kInlinable) != 0; }

  uint32_t examine(Function function) const {
    if (!function.entry() || function.has_control(FunctionControlMask::DontInline) ||
        calls_.closes_cycle(function))
      return kKnown;
    for (const Inst parameter : function.parameters()) {
      if (parameter.has(Trait::Volatile, Trait::Coherent)) return kKnown;
    }
    if (!can_pass_through_phi(function.return_type()) && !policy_.allows_illegal_phis() &&
        has_early_return(function))
      return kKnown;
    bool kills = false;
    bool returns = false;
    for (const Block block : function.blocks()) {
      kills |= effects(block.last().op()).has(Effect::Kills);
      returns |= block.terminator().is_return();
    }
    return kKnown | kInlinable | (returns && !kills ? kFitsContinueConstruct : 0U);
  }

  void collect_sites(Function function, bool in_continue_construct) {
    const bool may_loop = function.entry().next() && function.module().may_contain(Op::LoopMerge);
    const Cfg* cfg = nullptr;
    for_each_inst(function, [&](Inst inst) {
      if (!inst.is(Op::FunctionCall)) return;
      if (may_loop && !cfg) cfg = &Cfg::of(function);
      const bool is_inside = cfg && cfg->is_in_continue_construct(inst.block());
      sites_.push_back({Call(inst), in_continue_construct || is_inside});
    });
  }

  void expand(Function root) {
    if (!expanded_.insert(root)) return;
    const uint32_t others = sites_.size();
    collect_sites(root, false);
    bool touched_continue_construct = false;
    while (sites_.size() > others) {
      const Site site = sites_.pop();
      if (try_inline(site, root)) touched_continue_construct |= site.in_continue_construct;
    }
    if (touched_continue_construct) reroute_dead_ends(root);
    facts_.set(root, 0);
  }

  bool try_inline(Site site, Function root) {
    const Function callee = site.call.callee();
    if (callee == root || !is_inlinable(callee) || !policy_.wants(site.call)) return false;
    const bool consumes = is_last_use(callee);
    if (!consumes && prepared_.insert(callee)) {
      changed_ |= merge_returns(callee);
      policy_.prepare_for_copying(callee);
      // Cleaning may leave a return inside a construct again.
      merge_returns(callee);
      facts_.set(callee, 0);
    }
    if (site.in_continue_construct && (facts_of(callee) & kFitsContinueConstruct) == 0)
      return false;

    if (!consumes && !policy_.wants_copy(site.call)) return false;

    if (!consumes && measured_.insert(callee)) check_growth(callee);

    if (!prepared_.contains(callee)) merge_returns(callee);
    if (consumes && !expanded_.contains(callee)) collect_sites(callee, site.in_continue_construct);
    inline_call(site.call, consumes ? CalleeFate::Consumed : CalleeFate::Copied);
    changed_ = true;
    return true;
  }

  // Refuses a call tree that multiplies before it has used up the memory. A small callee proves
  // nothing yet, since its copies may still fold away.
  void check_growth(Function callee) {
    constexpr uint64_t kLarge = 1 << 14;
    constexpr uint64_t kMostInstructions = 1 << 24;
    uint64_t size = 0;
    for_each_inst(callee, [&](Inst inst) { size += inst.has(Trait::DebugInfo) ? 0 : 1; });
    if (size < kLarge) return;
    if (copies_[callee] == 0) count_copies();
    if (size * copies_[callee] > kMostInstructions)
      fail(ErrorKind::LimitExceeded,
           "inlining function {} would grow the module past {} instructions; -Os keeps such calls",
           describe(callee), kMostInstructions);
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
  InstSet measured_;
  SideTable<uint32_t> copies_;  // Of each function, once everything is inlined.
  Vec<Site> sites_;
  bool changed_ = false;
};

}  // namespace

bool inline_calls(Module& module, InlinePolicy& policy) {
  return module.may_contain(Op::FunctionCall) && Inliner(module, policy).run();
}

}  // namespace spur::passes
