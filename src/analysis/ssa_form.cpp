#include "analysis/ssa_form.hpp"

#include "analysis/cfg.hpp"
#include "ir/side_table.hpp"

namespace spur::ir {
namespace {

enum class Origin : uint8_t { Input, Edit };

class FaultFinder {
 public:
  FaultFinder(Function function, Origin origin)
      : cfg_(Cfg::of(function)),
        origin_(origin),
        defined_(function.module()),
        last_named_by_(function.module()) {}

  std::optional<SsaFault> run() {
    for (const Block block : cfg_.dominator_order()) check_block(block);
    if (!cfg_.has_unreachable_blocks()) return fault_;
    for (const Block block : cfg_.function().blocks()) {
      if (!cfg_.is_reachable(block)) check_block(block);
    }
    return fault_;
  }

 private:
  void require(bool holds, Inst inst, std::string_view description) {
    if (!holds && !fault_) fault_ = {inst, description};
  }

  void check_block(Block block) {
    if (block.first().is(Op::Phi)) check_phis(block);
    const bool is_reachable = cfg_.is_reachable(block);
    // Edits do not keep unreachable blocks in order.
    if (!is_reachable && origin_ == Origin::Edit) return;
    block.terminator().for_each_successor([&](Block successor) {
      require(!is_reachable || cfg_.is_reachable(successor), block.last(),
              "branches back to a block that no forward path reaches");
    });
    if (origin_ == Origin::Input) return check_loaded_operands(block);
    for (const Inst inst : block.insts()) {
      if (!inst.is(Op::Phi)) inst.for_each_id([&](Inst value) { check_operand(value, inst); });
      defined_.insert(inst);
    }
  }

  // The loader lays out records and slots in the order of the input, so their numbers alone show
  // that most values stand just above their users, in the first block, or before the function.
  void check_loaded_operands(Block block) {
    const std::span<const Slot> last = block.last().slots();
    const Handle label = block.handle();
    const Block entry = cfg_.function().entry();
    const Handle always_available = block == entry ? label : entry.last().handle();
    for (const Slot& slot : std::span(block.slots().data(), last.data() + last.size())) {
      // One branch, since each test alone is hard to predict.
      const int doubts = int{slot.value > always_available} +
                         int{slot.value - label >= slot.user - label} + int{slot.user != 0};
      if (doubts < 3) [[likely]]
        continue;
      const Inst user = block.at(slot.user);
      if (user.block() == block && !user.is(Op::Phi) && !user.has(Trait::DebugInfo))
        check_operand(block.at(slot.value), user);
    }
  }

  void check_operand(Inst value, Inst user) {
    require(value.is_global() || is_available(value, user), user,
            "uses a value that does not dominate it");
  }

  bool is_available(Inst value, Inst user) const {
    if (value.is(Op::Label, Op::FunctionParameter)) return true;
    if (value.block() == user.block())
      return origin_ == Origin::Input ? value.handle() < user.handle() : defined_.contains(value);
    if (cfg_.is_reachable(user.block())) return cfg_.dominates(value.block(), user.block());
    return cfg_.is_reachable(value.block()) || value.handle() < user.handle();
  }

  void check_phis(Block block) {
    uint32_t predecessor_count = 0;
    for (const Use use : block.uses()) {
      if (!use.user().as<Terminator>() || last_named_by_[use.user().block()] == block) continue;
      last_named_by_.set(use.user().block(), block);
      ++predecessor_count;
    }
    for (const Phi phi : block.phis()) {
      require(phi.input_count() == predecessor_count, phi, "has the wrong number of inputs");
      const Inst previous = phi.previous() ? phi.previous() : block;
      for (uint32_t i = 0; i < phi.input_count(); ++i) {
        const Block from = phi.predecessor(i);
        require(last_named_by_[from] == previous, phi, "does not name each predecessor once");
        last_named_by_.set(from, phi);
        require(!cfg_.is_reachable(from) || cfg_.reaches(phi.value(i), from), phi,
                "has an input that does not dominate its edge");
      }
    }
  }

  const Cfg& cfg_;
  Origin origin_;
  InstSet defined_;
  SideTable<Inst> last_named_by_;  // Of a predecessor: its successor, and then each phi in turn.
  std::optional<SsaFault> fault_;
};

bool follows_its_operands(Inst global) {
  for (const Slot& slot : global.slots()) {
    if (slot.user == 0) continue;
    const Inst value = global.at(slot.value);
    if (value.handle() < global.handle() && value.is_global()) continue;
    const bool may_come_later =
        value.is(Op::Function, Op::GraphARM) || (is_type(global.op()) && Type(value).is_pointer());
    if (!may_come_later) return global.has(Trait::DebugInfo) || global.is(Op::TypeForwardPointer);
  }
  return true;
}

// True only if no global names anything later. Their slots are one run, unless some follow a
// function.
bool look_only_backwards(Module& module) {
  const Body& globals = module.body(Section::Globals);
  const Handle first_function = module.body(Section::Functions).first;
  if (globals.first == 0 || globals.last > first_function) return false;
  const std::span<const Slot> last = module.at(globals.last).slots();
  bool looks_ahead = false;
  for (const Slot& slot :
       std::span(module.at(globals.first).slots().data(), last.data() + last.size()))
    looks_ahead |= slot.user - 1 < slot.value;
  return !looks_ahead;
}

}  // namespace

std::optional<SsaFault> find_ssa_fault(Function function) {
  return FaultFinder(function, Origin::Edit).run();
}

bool is_in_ssa_form(Module& module) {
  for (const Section section : {Section::Globals, Section::Functions}) {
    if (section == Section::Globals && look_only_backwards(module)) continue;
    for (const Inst global : module.section(section)) {
      if (!follows_its_operands(global)) return false;
      const auto function = global.as<Function>();
      if (function && function.entry() && FaultFinder(function, Origin::Input).run()) return false;
    }
  }
  return true;
}

}  // namespace spur::ir
