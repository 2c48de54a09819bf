#include "passes/module/compact_constants.hpp"

#include <unordered_map>

#include "analysis/call_graph.hpp"
#include "analysis/legality.hpp"
#include "fold/constants.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// A negative index is invalid, so one that reads differently in the two types stays as it is.
bool is_word_constant(Inst value) {
  return value.is(Op::Constant) && value.type().width() == 32 && index_value(value) &&
         !value.is_decorated();
}

bool is_zero(Inst constant) {
  return !constant.is_decorated() && fold::splat_bits(constant) == uint64_t{0};
}

// Image operands are left as front ends write them, which is what drivers are tested with.
bool may_take_null(Inst user) {
  const grammar::Entry* entry = grammar::find(user.op());
  return !user.is(Op::ExtInst) && !(entry && entry->op_class == OpClass::Image);
}

class ConstantCompactor {
 public:
  explicit ConstantCompactor(Module& module) : module_(module), needed_(module) {}

  bool run() {
    for (const Function function : module_.functions()) {
      need(function.signature());
      for_each_inst(function, [&](Inst inst) { note_needs(inst); });
    }
    for (Inst global = module_.at(module_.body(Section::Globals).last); global;
         global = global.previous())
      note_global(global);

    for (const Place place : flexible_) {
      const Inst user = module_.at(place.user);
      const Constant old(user.operand(place.index));
      const auto twin = needed_words_.find(old.bits());
      if (!preferred_) preferred_ = old.type();
      replace(
          user, place.index,
          twin != needed_words_.end() ? twin->second : module_.constant(preferred_, old.bits()));
    }
    return changed_;
  }

 private:
  struct Place {
    Handle user;
    uint32_t index;
  };

  void need(Inst value) {
    if (value) needed_.insert(value);
  }

  void replace(Inst user, uint32_t index, Inst value) {
    changed_ |= user.operand(index) != value;
    user.set_operand(index, value);
  }

  void note_needs(Inst inst) {
    if (inst.has(Trait::DebugInfo)) return;
    need(inst.type());
    for (uint32_t i = 0; i < inst.operand_count(); ++i) {
      if (!inst.is_id(i)) continue;
      const Inst value = inst.operand(i);
      if (is_word_constant(value) && takes_either_signedness(inst)) {
        flexible_.push_back({inst.handle(), i});
      } else if (value.is(Op::ConstantComposite) && value.type().is_vector() && is_zero(value) &&
                 may_take_null(inst)) {
        replace(inst, i, module_.intern(Op::ConstantNull, value.type(), {}));
        need(value.type());
      } else {
        need(value);
      }
    }
  }

  // Only a guide: whatever it misses stays as well.
  void note_global(Inst global) {
    if (!needed_.contains(global) && !global.is(Op::Variable)) return;
    need(global.type());
    global.for_each_id([&](Inst part) { need(part); });
    if (is_word_constant(global)) needed_words_[Constant(global).bits()] = global;
    if (const auto type = global.as<Type>(); type.is_int() && type.width() == 32) preferred_ = type;
  }

  Module& module_;
  InstSet needed_;  // The globals that stay in any case.
  Vec<Place, 64> flexible_;
  std::unordered_map<uint64_t, Inst> needed_words_;
  Type preferred_;
  bool changed_ = false;
};

}  // namespace

bool compact_constants(Module& module) {
  return module.features.is_structured() && ConstantCompactor(module).run();
}

}  // namespace spur::passes
