// One walk forwards values inside each block and notes, per variable, the blocks that store it and
// the loads that come first in a block. SsaBuilder then answers those loads. Their uses are
// redirected last, in dominator order, so that none moves often however long the chains of copies.
#include "passes/memory/promote.hpp"

#include "analysis/inst_effects.hpp"
#include "analysis/memory.hpp"
#include "analysis/use_filter.hpp"
#include "edit/blocks.hpp"
#include "edit/pointers.hpp"
#include "edit/ssa_builder.hpp"
#include "edit/values.hpp"
#include "ir/debug_info.hpp"
#include "ir/more_ops.hpp"

namespace spur::passes {
namespace {

using namespace ir;

constexpr uint32_t kEnd = UINT32_MAX;

bool is_dynamic_lane(AccessChain chain) {
  return chain.index_count() == 1 && !chain.index(0).is_constant() &&
         chain.base().is(Op::Variable) && chain.base().type().pointee().is_vector();
}

bool has_indexes_in_range(AccessChain chain) {
  Type type = chain.base().type().pointee();
  for (uint32_t level = 0; level < chain.index_count(); ++level) {
    if (index_value(chain.index(level)).value_or(UINT32_MAX) >= type.element_count()) return false;
    type = type.element(0);
  }
  return chain.index_count() > 0;
}

bool is_whole_access(Use use, Type type) {
  const Inst user = use.user();
  if (user.is(Op::Load)) return user.type() == type && is_plain_access(user);
  if (is_store_target(use)) return Store(user).value().type() == type && is_plain_access(user);
  return is_plain_copy(user);
}

// Its value would be an OpUndef, which Vulkan forbids of a descriptor.
bool is_unset_handle(Variable variable) {
  return variable.value_type().has(Trait::Opaque) && !variable.initializer() &&
         all_accesses(variable, [](Use use) { return use.user().is(Op::Load); });
}

class Promoter {
 public:
  Promoter(Function function, PromotePolicy policy)
      : function_(function),
        module_(function.module()),
        policy_(policy),
        cfg_(Cfg::of(function)),
        ssa_(cfg_),
        ordinal_(module_),
        replacement_(module_) {}

  bool run(Vec<Variable>& chosen) {
    keep_if_all_uses(chosen, [&](Variable variable, Use use) {
      return is_promotable_use(use, variable.value_type());
    });
    drop_costly_variables(chosen, ssa_, policy_.allowance);
    for (const Variable variable : chosen) {
      if (may_take_phis(variable) || !needs_phi(variable)) enlist(variable);
    }
    if (candidates_.empty()) return false;
    for (const Block block : cfg_.dominator_order()) scan(block);
    for (const Candidate& candidate : candidates_) answer_first_loads(candidate);
    for (const Inst load : loads_) {
      // What replaces a load may be an earlier load, which knows its own final value by now.
      const Inst value = replacement_[load];
      if (replacement_[value]) replacement_.set(load, replacement_[value]);
      load.replace_uses_with(replacement_[load]);
      load.erase();
    }
    for (const Candidate& candidate : candidates_) erase_with_accesses(candidate.variable);
    return true;
  }

 private:
  struct Candidate {
    Variable variable;
    Handle block = 0;  // The latest to access it.
    Handle value = 0;  // What it holds there.
    uint32_t last_store = kEnd;
    uint32_t last_first_load = kEnd;
    uint32_t last_declaration = kEnd;
  };
  // An entry of a candidate's list of stores, of first loads or of debug declarations.
  struct Event {
    Handle block;
    Handle value;
    uint32_t previous;
  };

  bool is_promotable_use(Use use, Type type) const {
    const auto chain = use.user().as<AccessChain>();
    if (!chain)
      return is_whole_access(use, type) || use.user().is(Op::LifetimeStart, Op::LifetimeStop);
    return policy_.through_chains && (type.is_vector() || type.is_matrix()) &&
           !type.has(Trait::StorageOnly) && is_promotable_chain(chain);
  }

  bool may_take_phis(Variable variable) const {
    return !policy_.without_phis &&
           (can_join_in_phi(variable.value_type()) || policy_.allows_illegal_phis);
  }

  static bool is_promotable_chain(AccessChain chain) {
    if (!has_indexes_in_range(chain) && !is_dynamic_lane(chain)) return false;
    for (const Use use : chain.uses()) {
      const auto next = use.user().as<AccessChain>();
      const bool is_fine =
          next ? is_promotable_chain(next)
               : !use.user().is(Op::CopyMemory) && is_whole_access(use, chain.type().pointee());
      if (!is_fine) return false;
    }
    return true;
  }

  // Errs towards yes where a block both loads and stores.
  bool needs_phi(Variable variable) {
    if (cfg_.size() == 1) return false;
    ssa_.begin(variable.value_type());
    if (variable.initializer()) ssa_.define(function_.entry(), variable);
    Vec<Inst> readers;
    all_accesses(variable, [&](Use use) {
      const bool writes = use.index() == 0 && use.user().is(Op::Store, Op::CopyMemory);
      if (writes) ssa_.define(use.user().block(), variable);
      if (!writes || PointerUser(use.user()).pointer() != variable) readers.push_back(use.user());
      return true;
    });
    for (const Inst reader : readers) {
      if (ssa_.needs_phi(reader.block()) && !follows_store(reader, variable)) return true;
    }
    return false;
  }

  static bool follows_store(Inst reader, Variable variable) {
    constexpr uint32_t kReach = 256;
    Inst earlier = reader.previous();
    for (uint32_t step = 0; earlier && step < kReach; earlier = earlier.previous()) {
      if (earlier.is(Op::Store) && Store(earlier).pointer() == variable) return true;
      step += earlier.has(Trait::DebugInfo) ? 0 : 1;
    }
    return false;
  }

  void enlist(Variable variable) {
    if (module_.may_contain(Op::CopyMemory)) {
      for (const Use use : variable.uses()) {
        if (const auto copy = use.user().as<CopyMemory>()) lower_copy(copy);
      }
    }
    candidates_.push_back({variable});
    ordinal_.set(variable, candidates_.size());
    if (module_.features.has_debug_info) note_declarations(candidates_.back());
    if (const Inst initializer = variable.initializer())
      set_value(candidates_.back(), function_.entry(), initializer);
  }

  void scan(Block block) {
    for (const Inst inst : block.insts()) {
      if (!inst.is(Op::Load, Op::Store)) continue;
      const Inst pointer = LoadOrStore(inst).pointer();
      const uint32_t ordinal = ordinal_[variable_behind(pointer)];
      if (ordinal == 0) continue;
      const auto chain = pointer.as<AccessChain>();
      Candidate& candidate = candidates_[ordinal - 1];
      if (const auto store = inst.as<Store>()) {
        const Inst value = chain ? with_part(candidate, chain, store) : store.value();
        set_value(candidate, block, value);
        if (candidate.last_declaration != kEnd) describe(candidate, value, Builder::before(store));
        store.erase();
      } else if (chain) {
        read_part(candidate, chain, Load(inst));
      } else {
        read_whole(candidate, Load(inst));
      }
    }
  }

  void set_value(Candidate& candidate, Block block, Inst value) {
    candidate.block = block.handle();
    candidate.value = value.handle();
    if (candidate.last_store != kEnd && events_[candidate.last_store].block == block.handle()) {
      events_[candidate.last_store].value = value.handle();
      return;
    }
    events_.push_back({block.handle(), value.handle(), candidate.last_store});
    candidate.last_store = events_.size() - 1;
  }

  void read_whole(Candidate& candidate, Load load) {
    if (load.has(Trait::NonUniform)) {
      // The decoration must survive, on a copy.
      load.rewrite(Op::CopyObject, {value_before(candidate, load)});
      return;
    }
    if (candidate.block == load.block().handle())
      return load.replace_with(module_.at(candidate.value));
    loads_.push_back(load);
    candidate.block = load.block().handle();
    candidate.value = load.handle();
    events_.push_back({candidate.block, load.handle(), candidate.last_first_load});
    candidate.last_first_load = events_.size() - 1;
  }

  Inst value_before(Candidate& candidate, Inst access) {
    if (candidate.block != access.block().handle())
      read_whole(candidate, Builder::before(access).load(candidate.variable));
    return module_.at(candidate.value);
  }

  static OperandList literal_indexes(AccessChain chain, OperandList leading) {
    if (const auto column = chain.base().as<AccessChain>())
      leading = literal_indexes(column, std::move(leading));
    for (uint32_t level = 0; level < chain.index_count(); ++level)
      leading.push_back(literal(index_value(chain.index(level)).value_or(0)));
    return leading;
  }

  void read_part(Candidate& candidate, AccessChain chain, Load load) {
    const Inst whole = value_before(candidate, load);
    if (is_dynamic_lane(chain)) {
      load.rewrite(Op::VectorExtractDynamic, {whole, chain.index(0)});
    } else {
      load.rewrite(Op::CompositeExtract, literal_indexes(chain, {whole}));
    }
  }

  Inst with_part(Candidate& candidate, AccessChain chain, Store store) {
    const Inst whole = value_before(candidate, store);
    const Type type = candidate.variable.value_type();
    const Builder builder = Builder::before(store);
    const Inst changed =
        is_dynamic_lane(chain)
            ? builder.make(Op::VectorInsertDynamic, type, {whole, store.value(), chain.index(0)})
            : builder.make(Op::CompositeInsert, type,
                           literal_indexes(chain, {store.value(), whole}));
    copy_value_decorations(candidate.variable, changed);
    return changed;
  }

  void describe(const Candidate& candidate, Inst value, const Builder& place) const {
    for (uint32_t at = candidate.last_declaration; at != kEnd; at = events_[at].previous)
      add_debug_value(DebugBinding(module_.at(events_[at].value)), value, place);
  }

  void note_declarations(Candidate& candidate) {
    for (const DebugBinding declaration : debug_declarations_of(candidate.variable)) {
      events_.push_back({0, declaration.handle(), candidate.last_declaration});
      candidate.last_declaration = events_.size() - 1;
      if (const Inst initializer = candidate.variable.initializer())
        add_debug_value(declaration, initializer, Builder::before(declaration));
    }
  }

  void answer_first_loads(const Candidate& candidate) {
    if (candidate.last_first_load == kEnd) return;
    ssa_.begin(candidate.variable.value_type());
    for (uint32_t at = candidate.last_store; at != kEnd; at = events_[at].previous)
      ssa_.define(Block(module_.at(events_[at].block)), module_.at(events_[at].value));
    for (uint32_t at = candidate.last_first_load; at != kEnd; at = events_[at].previous) {
      const Block block(module_.at(events_[at].block));
      replacement_.set(module_.at(events_[at].value), ssa_.value_on_entry(block));
    }
    for (const Phi phi : ssa_.phis()) {
      copy_value_decorations(candidate.variable, phi);
      if (candidate.last_declaration != kEnd)
        describe(candidate, phi, Builder::before(phi.block().first_ordinary()));
    }
  }

  // What the walk has left: chains, lifetime markers, and accesses in unreachable blocks.
  static void erase_with_accesses(Inst pointer) {
    for (const Use use : pointer.uses()) {
      const Inst user = use.user();
      if (user.as<AccessChain>()) {
        erase_with_accesses(user);
        continue;
      }
      if (user.is_mentioned()) user.replace_uses_with(user.module().undef(user.type()));
      user.erase();
    }
    pointer.erase();
  }

  Function function_;
  Module& module_;
  PromotePolicy policy_;
  const Cfg& cfg_;
  SsaBuilder ssa_;
  Vec<Candidate, 32> candidates_;
  SideTable<uint32_t> ordinal_;
  Vec<Event, 64> events_;
  Vec<Inst, 64> loads_;
  SideTable<Inst> replacement_;
};

}  // namespace

bool promote_variables(Function function, PromotePolicy policy) {
  Vec<Variable> variables = local_variables(function);
  variables.erase_if([&](Variable variable) {
    return is_volatile(variable) || (!policy.allows_illegal_phis && is_unset_handle(variable));
  });
  return !variables.empty() && Promoter(function, policy).run(variables);
}

}  // namespace spur::passes
