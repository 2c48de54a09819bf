// The extended instruction set NonSemantic.ClspvReflection. An operand's name in the grammar says
// what it must be.
#include <algorithm>

#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum ClspvReflectionOp;

uint32_t first_version(ClspvReflectionOp op) {
  if (op >= WorkgroupVariableSize) return 7;
  if (op >= NormalizedSamplerMaskPushConstant) return 6;
  if (op >= ConstantDataPointerPushConstant) return 5;
  if (op >= ArgumentStorageTexelBuffer) return 4;
  if (op >= ArgumentPointerPushConstant) return 3;
  return op >= SpecConstantSubgroupMaxSize ? 2 : 1;
}

void check_kernel_entry(const Module& module, const Inst& inst) {
  const auto [function, name] = inst.operands<2>();
  require(function->is(Op::Function) && module.functions[function->slot].own_stages == kCompute,
          function, "must be a GLCompute entry point");
  require(name->is(Op::String), name, "must be an OpString");
  const auto is_named = [text = name->string(2)](const EntryPoint& entry) {
    return entry.name() == text;
  };
  require(std::ranges::any_of(module.entry_points_of(*function), is_named), name,
          "must be the entry point's name");
  require(inst.operand_count() == 2 || version_of_import(inst.link(3)) >= 5, inst,
          "has only two operands before version 5");
}

void expect_reflection(Operand operand, ClspvReflectionOp op, const char* name) {
  require(operand->is(Op::ExtInst) && operand->link(3) == operand.user->link(3) &&
              operand->word(4) == raw(op),
          operand, "must be {:a} from the same import", name);
  require(operand->block == 0 || operand.user->block != 0, operand, "belongs to a function");
}

void check_named(const Module& module, Operand operand, std::string_view name) {
  if (one_of(name, "Decl", "Kernel")) return expect_reflection(operand, Kernel, "Kernel");
  if (name == "ArgInfo") return expect_reflection(operand, ArgumentInfo, "ArgumentInfo");
  if (name == "Variable")
    return require_extra(module, operand->is_variable(), operand, "must be a variable");
  if (name.ends_with("Name") || one_of(name, "Data", "Attributes", "FormatString"))
    return require(operand->is(Op::String), operand, "must be an OpString");
  require(operand->is(Op::Constant) && operand.type().is(kUint32), operand,
          "must be a 32-bit unsigned OpConstant");
}

}  // namespace

void check_clspv_reflection(const Module& module, const Inst& inst) {
  const grammar::Entry* entry = grammar::family(ExtSet::ClspvReflection)->find(inst.word(4));
  if (!entry) return;
  const auto op = static_cast<ClspvReflectionOp>(entry->value);
  require(version_of_import(inst.link(3)) >= first_version(op), inst, "needs version {} of its set",
          first_version(op));
  expect(inst.result(), kVoid);
  if (op == Kernel) check_kernel_entry(module, inst);
  const std::span<const grammar::OperandSpec> specs = entry->operands();
  for (uint32_t number = op == Kernel ? 1 : 0; number < inst.operand_count(); ++number)
    check_named(module, inst.operand(number),
                specs[std::min<size_t>(number, specs.size() - 1)].name.view());
}

}  // namespace spur::val
