// Each constant changes in place, so it keeps its name, its decorations and its users.
#include "passes/specialization/freeze.hpp"

#include "fold/folder.hpp"
#include "ir/ops.hpp"
#include "ir/preamble.hpp"
#include "ir/side_table.hpp"

namespace spur::passes {
namespace {

using namespace ir;

void make_plain(Inst constant, Op op, const OperandList& operands) {
  constant.rewrite(op, operands);
  constant.edit().traits |= raw(Trait::Untracked);
  constant.edit().first_use = 0;
}

class SpecFolder {
 public:
  SpecFolder(Module& module, bool strict_float)
      : module_(module), folder_(module, strict_float), defined_(module) {}

  bool run() {
    Vec<Inst> globals;
    for (const Inst global : module_.globals()) globals.push_back(global);
    const Handle first_new = module_.end_handle();
    bool changed = false;
    for (const Inst global : globals) {
      changed |= fold(global);
      defined_.insert(global);
    }
    // What the evaluator made on the way.
    for (const Inst global : module_.globals()) {
      if (global.handle() >= first_new && !defined_.contains(global)) global.erase();
    }
    return changed;
  }

 private:
  bool fold(Inst inst) {
    if (!inst.is(Op::SpecConstantOp, Op::SpecConstantComposite,
                 Op::SpecConstantCompositeReplicateEXT))
      return false;
    Vec<Inst> arguments;
    bool is_known = true;
    inst.for_each_id([&](Inst argument) {
      arguments.push_back(argument);
      is_known &= argument.is_constant() || argument.is_undef();
    });
    if (!is_known || inst.next().is(Op::SpecConstantCompositeContinuedINTEL)) return false;
    if (inst.is(Op::SpecConstantOp)) return fold_operation(inst, arguments);
    const bool is_list = inst.is(Op::SpecConstantComposite);
    make_plain(inst, is_list ? Op::ConstantComposite : Op::ConstantCompositeReplicateEXT,
               inst.raw_operands());
    return true;
  }

  bool fold_operation(Inst inst, std::span<const Inst> arguments) {
    const auto op = SpecOperation(inst).opcode();
    const Inst operation =
        module_.at(module_.create(op, inst.type().handle(), SpecOperation(inst).arguments()));
    module_.copy_decorations(inst, operation);
    const Inst value = folder_.evaluate(operation, arguments);
    operation.erase();
    // An array length that is not positive is folded too, so that the validator can see it.
    if (!value) return false;
    make_plain(inst, value.op(), value.raw_operands());
    define_operands_before(inst);
    return true;
  }

  // The evaluator may have found an element further down, or added it at the end.
  void define_operands_before(Inst composite) {
    Vec<Inst> path = {composite};
    Vec<uint32_t> next_operand = {0};
    while (!path.empty()) {
      const Inst at = path.back();
      const uint32_t index = next_operand.back()++;
      if (index == at.operand_count()) {
        if (at != composite) at.move_before(composite);
        path.pop();
        next_operand.pop();
      } else if (at.is_id(index) && defined_.insert(at.operand(index))) {
        path.push_back(at.operand(index));
        next_operand.push_back(0);
      }
    }
  }

  Module& module_;
  fold::Folder folder_;
  InstSet defined_;
};

}  // namespace

void freeze(Inst constant) {
  while (const Inst id = constant.decoration(Decoration::SpecId)) id.erase();
  const Op boolean = constant.is(Op::SpecConstantTrue) ? Op::ConstantTrue : Op::ConstantFalse;
  make_plain(constant, constant.is(Op::SpecConstant) ? Op::Constant : boolean,
             constant.raw_operands());
}

bool freeze_spec_constants(Module& module) {
  if (!module.may_contain(Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse))
    return false;
  bool changed = false;
  for (const Inst global : module.globals()) {
    if (!global.is(Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse)) continue;
    freeze(global);
    changed = true;
  }
  return changed;
}

bool fold_spec_constants(Module& module, bool strict_float) {
  return module.may_contain(Op::SpecConstantOp, Op::SpecConstantComposite,
                            Op::SpecConstantCompositeReplicateEXT) &&
         SpecFolder(module, strict_float).run();
}

}  // namespace spur::passes
