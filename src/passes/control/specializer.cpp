// One walk in structured order finds the constants and the blocks that can run, and joins each
// chain of those that only jump. What is left and needed is then copied.
#include "passes/control/specializer.hpp"

#include <set>

#include "analysis/legality.hpp"
#include "edit/cfg_editor.hpp"
#include "edit/cloner.hpp"
#include "ir/builder.hpp"

namespace spur::passes {

using namespace ir;

class Specializer::Walk {
 public:
  explicit Walk(const Specializer& owner)
      : fates(owner.shapes_.size()),
        shapes_(owner.shapes_),
        folder_(owner.folder_),
        module_(owner.function_.module()),
        equal_(module_) {}

  void bind(Inst parameter, Inst constant) { equal_.set(parameter, constant); }
  void bound(Inst parameter, Range range) {
    bounded_ = parameter;
    range_ = range;
  }

  void run() {
    for (uint32_t at = 0; at < shapes_.size(); ++at) {
      if (at == 0 || fates[at].edges != 0) visit(at);
    }
  }

  // A constant, or a value of the function that survives.
  Inst resolve(Inst value) const {
    const Inst equal = equal_[value];
    return equal ? equal : value;
  }
  bool is_taken(Block from, Block to) const {
    if (Cfg::index(from) >= fates.size()) return false;
    const Fate& fate = fates[Cfg::index(from)];
    if (fate.drops_cases) return kept_cases_.contains({Cfg::index(from), Cfg::index(to)});
    return fate.home != kNone && one_of(fate.taken, kNone, Cfg::index(to));
  }
  // The operands of a switch on the bounded parameter, without the cases that it cannot reach.
  OperandList cases_in_range(Terminator branch) const {
    const uint32_t words = bounded_.type().width() > 32 ? 2 : 1;
    OperandList kept = {branch.selector(), branch.default_target()};
    for (uint32_t i = 2; i < branch.operand_count(); i += words + 1) {
      const uint64_t high = words == 2 ? branch.word(i + 1) : 0;
      if (!range_.contains((high << 32 | branch.word(i)) & low_bits(bounded_.type().width())))
        continue;
      for (uint32_t k = 0; k <= words; ++k) kept.push_back(branch.raw_operand(i + k));
    }
    return kept;
  }

  std::vector<Fate> fates;
  Vec<uint32_t> homes;
  Vec<Survivor> survivors;

 private:
  void visit(uint32_t at) {
    const Shape& shape = shapes_[at];
    const uint32_t first = survivors.size();
    const Inst end = shape.block.last();
    bool has_phi = false;
    for (Inst inst = shape.block.first(); inst != end; inst = inst.next()) {
      const auto phi = inst.as<Phi>();
      const Inst equal = !phi ? evaluate(inst) : shape.is_loop_header ? Inst() : only_input(phi);
      if (equal && (!inst.is_decorated() || may_replace(inst, equal))) {
        equal_.set(inst, equal);
      } else {
        survivors.push_back({inst, at});
        has_phi |= static_cast<bool>(phi);
      }
    }
    Fate& fate = fates[at];
    fate.home = !has_phi && continues_its_source(at) ? fates[fate.source].home : at;
    if (fate.home == at) homes.push_back(at);
    fates[fate.home].last = at;
    for (uint32_t i = first; i < survivors.size(); ++i) survivors[i].home = fate.home;
    follow(Terminator(end), at);
  }

  bool continues_its_source(uint32_t at) const {
    const Shape& shape = shapes_[at];
    const Fate& fate = fates[at];
    if (fate.edges != 1 || shape.is_loop_header || shape.is_continue_target) return false;
    const bool is_declared =
        shape.merged_header != kNone &&
        (shapes_[shape.merged_header].is_loop_header || !fates[shape.merged_header].jumps);
    return !is_declared && fates[fate.source].jumps && !shapes_[fate.source].is_loop_header;
  }

  void follow(Terminator branch, uint32_t at) {
    const auto take = [&](Block next) {
      ++fates[Cfg::index(next)].edges;
      fates[Cfg::index(next)].source = at;
    };
    const Inst decider = shapes_[at].can_decide ? resolve(branch.selector()) : Inst();
    if (decider && decider == bounded_) {
      fates[at].drops_cases = true;
      for (const Operand operand : cases_in_range(branch)) {
        const auto next = operand.is_id ? branch.at(operand.value).as<Block>() : Block();
        if (next && kept_cases_.emplace(at, Cfg::index(next)).second) take(next);
      }
      return;
    }
    const auto selector = decider.as<Constant>();
    if (!selector && !branch.is_jump()) return branch.for_each_successor(take);
    const Block next = !selector              ? branch.jump_target()
                       : branch.is_switch()   ? branch.successor_for(selector.bits())
                       : selector.bits() != 0 ? branch.if_true()
                                              : branch.if_false();
    fates[at].taken = Cfg::index(next);
    fates[at].jumps = !branch.is_switch();
    take(next);
  }

  Inst only_input(Phi phi) const {
    Inst only;
    for (uint32_t input = 0; input < phi.input_count(); ++input) {
      if (!is_taken(phi.predecessor(input), phi.block())) continue;
      const Inst value = resolve(phi.value(input));
      if (only && value != only) return {};
      only = value;
    }
    return only;
  }

  // What the instruction equals in this call; null if that is not known.
  Inst evaluate(Inst inst) {
    const uint32_t count = inst.operand_count();
    if (count == 0 || !inst.is_id(0) || !inst.is_id(count - 1) || !effects(inst.op()).is_pure())
      return {};
    const Inst first = resolve(inst.operand(0));
    const Inst last = resolve(inst.operand(count - 1));
    if (const auto select = inst.as<Select>();
        select && first.is_constant() && first.type().is_bool())
      return resolve(Constant(first).bits() != 0 ? select.if_true() : select.if_false());
    if (inst.is(Op::LogicalAnd, Op::LogicalOr) && inst.type().is_bool()) {
      const uint64_t decisive = inst.is(Op::LogicalOr) ? 1 : 0;
      if (first.is_constant()) return Constant(first).bits() == decisive ? first : last;
      if (last.is_constant()) return Constant(last).bits() == decisive ? last : first;
    }
    if (count == 2 && (first == bounded_ || last == bounded_)) return compare(inst, first, last);
    if (!first.is_constant() || !last.is_constant()) return {};
    // Most of what is evaluated is such a comparison, and the general way is several times slower.
    if (count == 2 && inst.type().is_bool() && first.type().is_int()) {
      if (const Outcome<uint64_t> result = evaluate_integer(
              inst.op(), first.type().width(), Constant(first).bits(), Constant(last).bits()))
        return truth(*result != 0);
    }
    Vec<Inst> arguments;
    bool is_known = inst.type() && !inst.has(Trait::DebugInfo) && effects_of(inst).is_pure();
    inst.for_each_id([&](Inst operand) {
      arguments.push_back(resolve(operand));
      is_known &= arguments.back().is_constant();
    });
    return is_known ? folder_.evaluate(inst, arguments) : Inst();
  }

  // The bounded parameter compares alike, all through its range, with a constant outside it.
  Inst compare(Inst inst, Inst left, Inst right) {
    const auto other = (left == bounded_ ? right : left).as<Constant>();
    const uint32_t width = bounded_.type().width();
    if (!other || !inst.type().is_bool()) return {};
    const bool is_signed =
        inst.is(Op::SLessThan, Op::SLessThanEqual, Op::SGreaterThan, Op::SGreaterThanEqual);
    const bool changes_sign = (range_.low ^ range_.high) >> (width - 1) != 0;
    if (range_.contains(other.bits()) || (is_signed && changes_sign)) return {};
    const Outcome<uint64_t> result =
        left == bounded_ ? evaluate_integer(inst.op(), width, range_.low, other.bits())
                         : evaluate_integer(inst.op(), width, other.bits(), range_.low);
    return result ? truth(*result != 0) : Inst();
  }

  Inst truth(bool value) {
    Inst& known = value ? true_ : false_;
    return known ? known : known = module_.bool_constant(value);
  }

  const std::vector<Shape>& shapes_;
  const fold::Folder& folder_;
  Module& module_;
  SideTable<Inst> equal_;
  Inst true_;
  Inst false_;
  Inst bounded_;
  Range range_{};
  std::set<std::pair<uint32_t, uint32_t>> kept_cases_;
};

class Specializer::Copier {
 public:
  Copier(const Specializer& owner, const Walk& walk)
      : shapes_(owner.shapes_),
        walk_(walk),
        original_(owner.function_),
        module_(original_.module()),
        needed_(module_),
        copy_of_(module_) {
    find_needed();
  }

  uint64_t size() const { return needed_count_; }

  Function run() {
    function_ = module_.add_function(original_.signature());
    for (const Inst parameter : original_.parameters()) {
      const Builder place = Builder::at_end(function_.parameter_holder());
      copy_of_.set(parameter, place.make(Op::FunctionParameter, parameter.type(), {}));
      module_.copy_decorations(parameter, copy_of_[parameter]);
    }
    for (const uint32_t home : walk_.homes) add_block(shapes_[home].block);
    Vec<Phi> phis;
    for (const auto [inst, home] : walk_.survivors) {
      if (inst.has(Trait::DebugInfo) ? !describes_a_survivor(inst) : !needed_.contains(inst))
        continue;
      const Block block(copy_of_[shapes_[home].block]);
      if (const auto phi = inst.as<Phi>()) {
        copy_of_.set(phi, Builder::before(block.last()).make(Op::Phi, phi.type(), {}));
        module_.copy_decorations(phi, copy_of_[phi]);
        phis.push_back(phi);
      } else {
        copy(inst, block.last());
      }
    }
    for (const uint32_t home : walk_.homes) end_block(home);
    for (const Phi phi : phis) fill(phi);
    restore_exit_declarations();
    return function_;
  }

 private:
  void find_needed() {
    Vec<Inst> pending;
    const auto need = [&](Inst value) {
      const Inst survivor = walk_.resolve(value);
      if (!survivor.is_global() && !survivor.is(Op::Label) && needed_.insert(survivor))
        pending.push_back(survivor);
    };
    for (const Survivor& survivor : walk_.survivors) {
      if (!survivor.inst.has(Trait::DebugInfo) && !may_delete(survivor.inst)) need(survivor.inst);
    }
    for (const uint32_t home : walk_.homes) need(shapes_[walk_.fates[home].last].block.last());
    while (!pending.empty()) {
      const Inst inst = pending.pop();
      ++needed_count_;
      const auto phi = inst.as<Phi>();
      if (!phi) inst.for_each_id(need);
      for (uint32_t input = 0; phi && input < phi.input_count(); ++input) {
        if (walk_.is_taken(phi.predecessor(input), phi.block())) need(phi.value(input));
      }
    }
  }

  // A phi that equals its input says nothing new, and there may be one for every mode.
  bool describes_a_survivor(Inst debug) const {
    bool does = !debug.is(Op::DebugFunctionDefinition);
    debug.for_each_id([&](Inst operand) { does &= operand.is_global() || copy_of_[operand]; });
    return does;
  }

  Block add_block(Block original) {
    const Block block = function_.add_block_after(function_.last_block());
    Builder::at_end(block).make(Op::Unreachable, {}, {});
    copy_of_.set(original, block);
    return block;
  }

  // A merge block or a continue target that never runs gets a stub.
  Inst translate(Inst value) {
    const Inst survivor = walk_.resolve(value);
    if (const Inst known = copy_of_[survivor]) return known;
    return survivor.is(Op::Label) ? add_block(Block(survivor)) : survivor;
  }

  OperandList translated(OperandList operands) {
    for (Operand& operand : operands) {
      if (operand.is_id) operand = translate(module_.at(operand.value));
    }
    return operands;
  }
  OperandList translated_operands(Inst inst) { return translated(inst.raw_operands()); }

  void copy(Inst inst, Inst place) {
    const Inst made = clone_before(inst, place);
    made.set_operands(translated_operands(inst));
    copy_of_.set(inst, made);
  }

  bool runs(Block block) const { return walk_.fates[Cfg::index(block)].home != kNone; }

  void end_block(uint32_t home) {
    const Block block(copy_of_[shapes_[home].block]);
    const Block last = shapes_[walk_.fates[home].last].block;
    const Fate& fate = walk_.fates[walk_.fates[home].last];
    const Terminator end = block.terminator();
    end.set_location(last.last().location());
    if (fate.drops_cases) {
      end.rewrite(Op::Switch, translated(walk_.cases_in_range(last.terminator())));
    } else if (fate.taken == kNone) {
      end.rewrite(last.last().op(), translated_operands(last.last()));
    } else if (const Inst target = translate(shapes_[fate.taken].block); fate.jumps) {
      end.rewrite(Op::Branch, {target});
    } else {
      // Nested breaks may still need the switch.
      end.rewrite(Op::Switch, {translate(last.terminator().selector()), target});
    }
    if (last.is_loop_header() || (last.merge() && !fate.jumps))
      block.set_merge(last.merge().op(), translated_operands(last.merge()));
    if (last.is_loop_header() && !runs(last.continue_target()))
      block.continue_target().terminator().rewrite(Op::Branch, {block});
  }

  void fill(Phi original) {
    const Phi phi(copy_of_[original]);
    for (uint32_t input = 0; input < original.input_count(); ++input) {
      const Block source = original.predecessor(input);
      if (!walk_.is_taken(source, original.block())) continue;
      const Block home = shapes_[walk_.fates[Cfg::index(source)].home].block;
      phi.add_input(translate(original.value(input)), Block(copy_of_[home]));
    }
    if (original.block().is_loop_header() && !runs(original.block().continue_target()))
      phi.add_input(phi, phi.block().continue_target());
  }

  // Conditional exits may still lead to the merge block of a selection that was decided.
  void restore_exit_declarations() const {
    Vec<Block> merges;
    for (const uint32_t home : walk_.homes) {
      const uint32_t header = shapes_[home].merged_header;
      if (header == kNone || shapes_[header].is_loop_header || !walk_.fates[header].jumps) continue;
      merges.push_back(Block(copy_of_[shapes_[home].block]));
    }
    if (merges.empty()) return;
    const Cfg& cfg = Cfg::of(function_);
    for (const Block merge : merges) declare_first_exit(merge, cfg);
  }

  const std::vector<Shape>& shapes_;
  const Walk& walk_;
  Function original_;
  Module& module_;
  Function function_;
  InstSet needed_;
  uint64_t needed_count_ = 0;
  SideTable<Inst> copy_of_;
};

Specializer::Specializer(Function function, const fold::Folder& folder)
    : function_(function), folder_(folder) {
  const Cfg& cfg = Cfg::of(function);
  if (has_undeclared_fork(cfg)) return;
  for (const Block block : cfg.order()) {
    const bool is_continue_target = static_cast<bool>(cfg.header_continuing_at(block));
    // A continue construct must lead to its back edge, so it is copied whole or not at all.
    const bool is_fixed = cfg.is_in_continue_construct(block);
    if (is_fixed && !is_continue_target && !cfg.is_reachable(block)) {
      shapes_.clear();
      return;
    }
    const Block header = cfg.header_merging_at(block);
    const Terminator branch = block.terminator();
    const bool chooses =
        branch.is_conditional() || (branch.is_switch() && cases_fall_through_plainly(block, cfg));
    shapes_.push_back({.block = block,
                       .merged_header = header ? Cfg::index(header) : kNone,
                       .is_loop_header = block.is_loop_header(),
                       .is_continue_target = is_continue_target,
                       .can_decide = chooses && !is_fixed && !block.is_loop_header()});
  }
}

Function Specializer::specialize(Call call) {
  bool has_constant = false;
  for (uint32_t i = 0; i < call.argument_count(); ++i)
    has_constant |= call.argument(i).is_constant();
  if (!has_constant || shapes_.empty()) return {};
  Walk walk(*this);
  uint32_t index = 0;
  for (const Inst parameter : function_.parameters()) {
    const Inst argument = call.argument(index++);
    if (argument.is_constant()) walk.bind(parameter, argument);
  }
  walk.run();
  return Copier(*this, walk).run();
}

Function Specializer::narrow(uint32_t parameter, Range range, uint64_t most) {
  if (shapes_.empty()) return {};
  Walk walk(*this);
  uint32_t index = 0;
  for (const Inst candidate : function_.parameters()) {
    if (index++ == parameter && candidate.type().is_int()) walk.bound(candidate, range);
  }
  walk.run();
  Copier copier(*this, walk);
  return copier.size() <= most ? copier.run() : Function();
}

}  // namespace spur::passes
