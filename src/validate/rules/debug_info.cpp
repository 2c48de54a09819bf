// The extended instruction sets OpenCL.DebugInfo.100 and NonSemantic.Shader.DebugInfo. They number
// their instructions alike, and the second has constants where the first has literals.
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

using enum ShaderDebugOp;

// What an operand must be.
enum Kind : uint8_t {
  kAnything,
  kString,
  kNumber32,  // A literal, or a constant where the set has no literals.
  kSpecializedNumber,
  kSize,
  kSizeOrNone,
  kSource,
  kUnit,
  kLexicalScope,
  kDebugType,
  kTypeOrNone,
  kTypeOrVoid,
  kBasicType,
  kVectorType,
  kFunctionType,
  kCompositeType,
  kMember,
  kArrayLength,
  kTemplateTarget,
  kTemplateParameter,
  kFunction,
  kFunctionOrNone,
  kDeclaration,
  kInlinedAt,
  kLocalVariable,
  kStorage,
  kGlobalStorage,
  kExpression,
  kOperation,
  kIndex,
};

template <typename... Ops>
bool is_debug(const Inst& inst, Ops... ops) {
  return one_of(inst.ext_set, ExtSet::OpenClDebug, ExtSet::ShaderDebug) &&
         !inst.is(Op::ExtInstImport) && one_of(static_cast<ShaderDebugOp>(inst.word(4)), ops...);
}

bool is_debug_type(const Inst& inst) {
  return is_debug(inst, DebugTypeBasic, DebugTypePointer, DebugTypeQualifier, DebugTypeArray,
                  DebugTypeVector, DebugTypedef, DebugTypeFunction, DebugTypeEnum,
                  DebugTypeComposite, DebugTypeMember, DebugTypeInheritance, DebugTypePtrToMember,
                  DebugTypeTemplate, DebugTypeTemplateParameter, DebugTypeTemplateTemplateParameter,
                  DebugTypeMatrix, DebugTypeVectorIdEXT, DebugTypeCooperativeMatrixKHR,
                  DebugInfoNone);
}

bool is_integer_variable(const Inst& inst) {
  if (!is_debug(inst, DebugLocalVariable, DebugGlobalVariable)) return false;
  const Inst& type = *inst.operand(1);
  const Operand encoding = type.operand(2);
  const uint64_t encoded =
      inst.ext_set == ExtSet::ShaderDebug ? encoding->integer().value_or(0) : encoding.literal();
  const std::optional<uint64_t> size = type.operand(1)->integer();
  return is_debug(type, DebugTypeBasic) &&
         encoded == raw(ShaderDebugBaseTypeAttributeEncoding::Unsigned) && one_of(size, 32U, 64U);
}

bool is_array_length(const Inst& inst, ExtSet set) {
  if (!inst.is(Role::Constant)) return is_integer_variable(inst);
  if (!inst.type().is(kInt) || inst.type().width < 32) return false;
  return set == ExtSet::ShaderDebug || (inst.is(Op::Constant) && inst.integer() != 0);
}

void check_operand(Operand operand, Kind kind) {
  const Inst& def = *operand;
  const auto must_be = [operand](bool holds, const char* what) {
    require(holds, operand, "must be {}", what);
  };
  if (!def) return;
  switch (kind) {
    case kAnything: return;
    case kString: return must_be(def.is(Op::String), "an OpString");
    case kNumber32:
      return must_be(def.is(Op::Constant) && def.type().is(kUint32),
                     "a 32-bit unsigned OpConstant");
    case kSpecializedNumber: return expect(operand, kUint32.constant());
    case kSize: return must_be(def.is(Op::Constant), "an OpConstant");
    case kSizeOrNone:
      return must_be(def.is(Op::Constant) || is_debug(def, DebugInfoNone),
                     "an OpConstant or DebugInfoNone");
    case kSource: return must_be(is_debug(def, DebugSource), "a DebugSource");
    case kUnit: return must_be(is_debug(def, DebugCompilationUnit), "a DebugCompilationUnit");
    case kLexicalScope:
      return must_be(
          is_debug(def, DebugCompilationUnit, DebugFunction, DebugLexicalBlock, DebugTypeComposite),
          "a lexical scope");
    case kDebugType:
      return must_be(is_debug_type(def) && !is_debug(def, DebugInfoNone), "a debug type");
    case kTypeOrNone: return must_be(is_debug_type(def), "a debug type or DebugInfoNone");
    case kTypeOrVoid: return must_be(is_debug_type(def) || def.is(kVoid), "a debug type or void");
    case kBasicType: return must_be(is_debug(def, DebugTypeBasic), "a DebugTypeBasic");
    case kVectorType: return must_be(is_debug(def, DebugTypeVector), "a DebugTypeVector");
    case kFunctionType: return must_be(is_debug(def, DebugTypeFunction), "a DebugTypeFunction");
    case kCompositeType: return must_be(is_debug(def, DebugTypeComposite), "a DebugTypeComposite");
    case kMember:
      return must_be(is_debug(def, DebugTypeMember, DebugFunction, DebugFunctionDeclaration,
                              DebugTypeInheritance),
                     "a member, a function or an inheritance");
    case kArrayLength:
      return must_be(is_array_length(def, operand.user->ext_set),
                     "a 32- or 64-bit integer constant or debug variable");
    case kTemplateTarget:
      return must_be(is_debug(def, DebugTypeComposite, DebugFunction),
                     "a DebugTypeComposite or a DebugFunction");
    case kTemplateParameter:
      return must_be(is_debug(def, DebugTypeTemplateParameter, DebugTypeTemplateTemplateParameter),
                     "a template parameter");
    case kFunction: return must_be(is_debug(def, DebugFunction), "a DebugFunction");
    case kFunctionOrNone:
      return must_be(def.is(Op::Function) || is_debug(def, DebugInfoNone),
                     "an OpFunction or DebugInfoNone");
    case kDeclaration:
      return must_be(is_debug(def, DebugFunctionDeclaration), "a DebugFunctionDeclaration");
    case kInlinedAt: return must_be(is_debug(def, DebugInlinedAt), "a DebugInlinedAt");
    case kLocalVariable: return must_be(is_debug(def, DebugLocalVariable), "a DebugLocalVariable");
    case kStorage:
      return must_be(def.is_variable() || def.is(Op::FunctionParameter),
                     "a variable or a parameter");
    case kGlobalStorage:
      return must_be(def.is_variable() || def.is(Role::Constant) || is_debug(def, DebugInfoNone),
                     "a variable, a constant or DebugInfoNone");
    case kExpression: return must_be(is_debug(def, DebugExpression), "a DebugExpression");
    case kOperation: return must_be(is_debug(def, DebugOperation), "a DebugOperation");
    case kIndex:
      return must_be(def.type().is(kInt) || is_debug(def, DebugLocalVariable, DebugGlobalVariable),
                     "an integer");
  }
}

// `rest` is for any operands after those listed.
void check_operands(const Inst& inst, std::initializer_list<Kind> kinds, Kind rest = kAnything) {
  Operand operand = inst.operand(0);
  for (const Kind kind : kinds) check_operand(std::exchange(operand, operand.next()), kind);
  for (; operand; operand = operand.next()) check_operand(operand, rest);
}

void check_count(Operand count) {
  const uint64_t value = *count ? count->integer().value_or(1) : count.literal();
  require(value >= 1 && value <= 4, count, "must be from 1 to 4");
}

void check_enum(const Inst& inst) {
  check_operands(
      inst, {kString, kTypeOrNone, kSource, kNumber32, kNumber32, kLexicalScope, kSize, kNumber32});
  require(inst.operand(6)->integer().value_or(0) != 0, inst.operand(6),
          "must be a positive integer");
  for (uint32_t number = 8; number < inst.operand_count(); ++number)
    check_operand(inst.operand(number), number % 2 == 0 ? kSize : kString);
}

void check_inheritance(const Inst& inst) {
  check_operands(inst, {kCompositeType, kCompositeType, kSize, kSize});
  for (const Operand composite : inst.operands<2>()) {
    require(composite->operand(1).as<OpenClDebugCompositeType>() != OpenClDebugCompositeType::Union,
            composite, "must be a class or a struct");
  }
}

void check_definition(const Inst& inst) {
  const Operand definition = inst.operand(1);
  check_operands(inst, {kFunction});
  require(definition->is(Op::Function), definition, "must be an OpFunction");
}

void require_version(const Inst& inst, uint32_t version) {
  require(version_of_import(inst.link(3)) >= version, inst, "needs version {} of its set", version);
}

}  // namespace

void check_debug_info(const Inst& inst) {
  constexpr Kind kLine = kNumber32;
  constexpr Kind kColumn = kNumber32;
  constexpr Kind kFlags = kNumber32;
  const bool is_opencl = inst.ext_set == ExtSet::OpenClDebug;
  expect(inst.result(), kVoid);
  switch (static_cast<ShaderDebugOp>(inst.word(4))) {
    case DebugCompilationUnit:
      return check_operands(inst, {kNumber32, kNumber32, kSource, kNumber32});
    case DebugSource:
    case DebugSourceContinued:
    case DebugStoragePath: return check_operands(inst, {kString, kString});
    case DebugBuildIdentifier: return check_operands(inst, {kString, kFlags});
    case DebugTypeBasic:
      return check_operands(inst, {kString, kSize, kNumber32, kFlags, kNumber32});
    case DebugTypePointer: return check_operands(inst, {kTypeOrNone, kNumber32, kFlags});
    case DebugTypeQualifier: return check_operands(inst, {kTypeOrNone, kNumber32});
    case DebugTypeArray: return check_operands(inst, {kDebugType}, kArrayLength);
    case DebugTypeVector:
      check_operands(inst, {kBasicType, kNumber32});
      return check_count(inst.operand(1));
    case DebugTypeMatrix:
      check_operands(inst, {kVectorType, kNumber32});
      return check_count(inst.operand(1));
    case DebugTypeVectorIdEXT:
    case DebugTypeCooperativeMatrixKHR:
      require_version(inst, 101);
      return check_operands(inst, {kBasicType}, kSpecializedNumber);
    case DebugTypedef:
      return check_operands(inst, {kString, kDebugType, kSource, kLine, kColumn, kLexicalScope});
    case DebugTypeFunction: return check_operands(inst, {kFlags, kTypeOrVoid}, kTypeOrNone);
    case DebugTypeEnum: return check_enum(inst);
    case DebugTypeComposite:
      return check_operands(inst,
                            {kString, kNumber32, kSource, kLine, kColumn, kLexicalScope, kString,
                             kSizeOrNone, kFlags},
                            kMember);
    case DebugTypeMember:
      if (is_opencl)
        return check_operands(inst, {kString, kDebugType, kSource, kLine, kColumn, kCompositeType,
                                     kSize, kSize, kFlags, kSize});
      return check_operands(
          inst, {kString, kDebugType, kSource, kLine, kColumn, kSize, kSize, kFlags, kSize});
    case DebugTypeInheritance:
      return is_opencl ? check_inheritance(inst)
                       : check_operands(inst, {kCompositeType, kSize, kSize, kFlags});
    case DebugTypeTemplate: return check_operands(inst, {kTemplateTarget}, kTemplateParameter);
    case DebugTypeTemplateParameter:
      return check_operands(inst, {kString, kTypeOrNone, kSizeOrNone, kSource, kLine, kColumn});
    case DebugGlobalVariable:
      return check_operands(inst, {kString, kDebugType, kSource, kLine, kColumn, kLexicalScope,
                                   kString, kGlobalStorage, kFlags});
    case DebugFunctionDeclaration:
    case DebugFunction:
      return check_operands(
          inst, {kString, kFunctionType, kSource, kLine, kColumn, kLexicalScope, kString, kFlags,
                 kLine, is_opencl ? kFunctionOrNone : kDeclaration, kDeclaration});
    case DebugFunctionDefinition: return check_definition(inst);
    case DebugLexicalBlock:
      return check_operands(inst, {kSource, kLine, kColumn, kLexicalScope, kString});
    case DebugScope: return check_operands(inst, {kLexicalScope, kInlinedAt});
    case DebugInlinedAt: return check_operands(inst, {kLine, kLexicalScope, kInlinedAt});
    case DebugLocalVariable:
      return check_operands(
          inst, {kString, kDebugType, kSource, kLine, kColumn, kLexicalScope, kFlags, kNumber32});
    case DebugDeclare: return check_operands(inst, {kLocalVariable, kStorage, kExpression}, kIndex);
    case DebugValue: return check_operands(inst, {kLocalVariable, kAnything, kExpression}, kIndex);
    case DebugOperation: return check_operands(inst, {}, kNumber32);
    case DebugExpression: return check_operands(inst, {}, kOperation);
    case DebugLine: return check_operands(inst, {kSource}, kNumber32);
    case DebugEntryPoint: return check_operands(inst, {kFunction, kUnit, kString, kString});
    default: return;
  }
}

}  // namespace spur::val
