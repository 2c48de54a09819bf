#include "passes/module/null_zeros.hpp"

#include "edit/declarations.hpp"
#include "fold/constants.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool is_plain_zero(Inst value) {
  return value.is(Op::Constant) && !value.is_decorated() && !value.type().has(Trait::StorageOnly) &&
         fold::splat_bits(value) == uint64_t{0};
}

// Indexes, scopes, offsets and the like must be OpConstant, or are expected to be.
bool takes_null_scalar(Inst user) {
  if (user.is(Op::ConstantComposite)) return !user.type().lane_type().is_int();
  return effects(user.op()).has(Effect::Lanewise) ||
         user.is(Op::Phi, Op::Select, Op::Store, Op::ReturnValue, Op::CompositeConstruct,
                 Op::CompositeInsert);
}

class ZeroShortener {
 public:
  explicit ZeroShortener(Module& module)
      : module_(module), used_by_code_(module), spelled_out_(module), copies_(module) {}

  bool run() {
    for_each_record(module_, [&](Inst user) {
      if (!user.is(Op::ConstantComposite)) note_operands(user);
    });
    for (Inst global = module_.at(module_.body(Section::Globals).last); global;
         global = global.previous()) {
      if (global.is(Op::ConstantComposite)) note_operands(global);
    }
    Vec<Inst> zeros;
    for (const Inst global : module_.globals()) {
      if (can_shorten(global)) zeros.push_back(global);
    }
    if (zeros.empty()) return false;
    for_each_record(module_, [&](Inst user) {
      if (!is_code(user) && !takes_null_scalar(user)) give_copies_to(user);
    });
    for (const Inst zero : zeros) zero.rewrite(Op::ConstantNull, {});
    return true;
  }

 private:
  bool is_code(Inst inst) const {
    return inst.is(Op::ConstantComposite) ? used_by_code_.contains(inst)
                                          : !inst.has(Trait::DebugInfo);
  }

  void note_operands(Inst user) {
    if (!is_code(user)) return;
    const bool takes_null = takes_null_scalar(user);
    user.for_each_id([&](Inst value) {
      used_by_code_.insert(value);
      if (!takes_null) spelled_out_.insert(value);
    });
  }

  // Use comes first: what only debug information names may have been erased.
  bool can_shorten(Inst value) const {
    return used_by_code_.contains(value) && !spelled_out_.contains(value) && is_plain_zero(value);
  }

  // Debug information needs OpConstant too, but must not decide what the code uses.
  void give_copies_to(Inst user) {
    for (uint32_t i = 0; i < user.operand_count(); ++i) {
      if (!user.is_id(i) || !can_shorten(user.operand(i))) continue;
      const Inst zero = user.operand(i);
      if (!copies_[zero]) {
        const Inst copy =
            module_.add(Section::Globals, Op::Constant, zero.type(), zero.raw_operands());
        copy.move_before(zero);
        copies_.set(zero, copy);
      }
      user.set_operand(i, copies_[zero]);
    }
  }

  Module& module_;
  InstSet used_by_code_;
  InstSet spelled_out_;
  SideTable<Inst> copies_;
};

}  // namespace

bool shorten_zeros(Module& module) { return ZeroShortener(module).run(); }

}  // namespace spur::passes
