// Function instructions.
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

constexpr uint32_t kFirstParameterWord = 3;  // Of OpTypeFunction.

const Type& signature_of(const Inst& function) { return function.link(4); }

void check_definition(const Module& module, const Inst& function) {
  const Operand type = function.operand(1);
  require(type->is(Op::TypeFunction), type, "must be an OpTypeFunction");
  expect(function.result(), type->link(2));
  if (function.type().is(kPointer)) check_variable_pointer(module, function, function.type());

  uint32_t word = kFirstParameterWord;
  for (const Inst* inst = &function + 1; !inst->is(Op::Label, Op::FunctionEnd); ++inst) {
    if (!inst->is(Op::FunctionParameter)) continue;
    require(word < type->word_count, *inst, "is one more parameter than {} has", *type);
    expect(inst->result(), type->link(word++));
  }
  require(word == type->word_count, function, "has fewer parameters than its type, {}", *type);
}

void check_logical_argument(const Module& module, Operand argument, const Type& parameter) {
  using enum StorageClass;
  const StorageClass storage = parameter.storage();
  if (storage == StorageBuffer) {
    require(module.has_variable_pointers(), argument,
            "is a StorageBuffer pointer, which needs the VariablePointersStorageBuffer capability");
  } else {
    require(one_of(storage, UniformConstant, StorageClass::Function, Private, Workgroup,
                   AtomicCounter, TileImageEXT, TileAttachmentQCOM),
            argument, "points into {} memory, which cannot be passed to a function", storage);
  }
  require(argument->is_variable() || argument->is(Op::FunctionParameter) ||
              storage == UniformConstant || module.allows_variable_pointer(storage),
          argument, "must be a variable or a parameter, not a pointer into one");
}

void check_call(const Module& module, const Inst& call) {
  const auto [callee, arguments] = call.operands<2>();
  require(callee->is(Op::Function), callee, "must be a function");
  require(module.functions[callee->slot].own_stages == kNoStage, callee,
          "is an entry point, so it cannot be called");
  expect(call.result(), callee.type());
  const Type& type = signature_of(*callee);
  if (!type.is(Op::TypeFunction)) return;
  require(arguments.remaining() + kFirstParameterWord == type.word_count, call,
          "passes {} arguments, but {} takes {}", arguments.remaining(), *callee,
          type.word_count - kFirstParameterWord);

  uint32_t word = kFirstParameterWord;
  for (Operand argument = arguments; argument; argument = argument.next()) {
    require(!argument->is(Op::Function), argument, "is a function, where a value is needed");
    const Type& parameter = type.link(word++);
    const Type& given = argument.type();
    const bool is_repaired_later = module.options.before_hlsl_legalization &&
                                   given.is(Op::TypePointer) && parameter.is(Op::TypePointer) &&
                                   logically_match(module, given.pointee(), parameter.pointee());
    if (!is_repaired_later) expect(argument, parameter);
    if (argument->is(Role::LogicalPointer)) check_logical_argument(module, argument, parameter);
  }
}

}  // namespace

void check_function(const Module& module, const Inst& inst) {
  if (inst.is(Op::Function)) check_definition(module, inst);
  if (inst.is(Op::FunctionCall)) check_call(module, inst);
}

}  // namespace spur::val
