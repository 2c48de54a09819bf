// Where an instruction may stand: the logical layout of a module.
#pragma once

#include "grammar/grammar.hpp"

namespace spur {

// In the order in which they are written.
enum class Section : uint8_t {
  GlobalsOrFunctions,  // No section, but the answer for the opcodes that both admit.
  Capabilities,
  Extensions,
  Imports,
  MemoryModel,
  SamplerAddressing,
  EntryPoints,
  ExecutionModes,
  Sources,
  Names,
  Processes,
  Decorations,
  Globals,
  FunctionDeclarations,  // Told from Functions by the lack of a body, not by an opcode.
  Functions,
  Graphs,
};
inline constexpr uint32_t kSectionLimit = raw(Section::Graphs) + 1;

// Of the other types, a module has at most one with the same operands, whatever its decorations.
constexpr bool may_be_declared_again(Op type) {
  return one_of(type, Op::TypeArray, Op::TypeRuntimeArray, Op::TypeNodePayloadArrayAMDX,
                Op::TypeStruct, Op::TypePointer, Op::TypeUntypedPointerKHR);
}

constexpr bool is_before_globals(Section section) {
  return section != Section::GlobalsOrFunctions && section < Section::Globals;
}

constexpr bool declares_type(Op op, OpClass op_class) {
  return op_class == OpClass::TypeDeclaration ||
         (op >= Op::TypeVmeImageINTEL && op <= Op::TypeAvcSicResultINTEL) ||
         one_of(op, Op::TypeNodePayloadArrayAMDX, Op::TypeTaskSequenceALTERA);
}

// Specialization constants included.
constexpr bool declares_constant(Op op, OpClass op_class) {
  return op_class == OpClass::ConstantCreation ||
         one_of(op, Op::ConstantFunctionPointerINTEL, Op::ConstantStringAMDX,
                Op::SpecConstantStringAMDX, Op::ConstantPipeStorage, Op::GraphConstantARM);
}

constexpr Section section_of(Op op, OpClass op_class) {
  switch (op) {
    case Op::Capability:
    case Op::ConditionalCapabilityINTEL: return Section::Capabilities;
    case Op::Extension:
    case Op::ConditionalExtensionINTEL: return Section::Extensions;
    case Op::ExtInstImport: return Section::Imports;
    case Op::MemoryModel: return Section::MemoryModel;
    case Op::SamplerImageAddressingModeNV: return Section::SamplerAddressing;
    case Op::EntryPoint:
    case Op::ConditionalEntryPointINTEL: return Section::EntryPoints;
    case Op::ExecutionMode:
    case Op::ExecutionModeId: return Section::ExecutionModes;
    case Op::String:
    case Op::Source:
    case Op::SourceContinued:
    case Op::SourceExtension: return Section::Sources;
    case Op::Name:
    case Op::MemberName: return Section::Names;
    case Op::ModuleProcessed: return Section::Processes;
    case Op::AliasDomainDeclINTEL:
    case Op::AliasScopeDeclINTEL:
    case Op::AliasScopeListDeclINTEL: return Section::Decorations;
    case Op::AsmTargetINTEL:
    case Op::AsmINTEL: return Section::Globals;
    case Op::GraphEntryPointARM:
    case Op::GraphARM:
    case Op::GraphInputARM:
    case Op::GraphSetOutputARM:
    case Op::GraphEndARM: return Section::Graphs;
    case Op::Variable:
    case Op::UntypedVariableKHR:
    case Op::Undef:
    case Op::PoisonKHR:
    case Op::Line:
    case Op::NoLine:
    case Op::ExtInst:
    case Op::ExtInstWithForwardRefsKHR: return Section::GlobalsOrFunctions;
    default: break;
  }
  if (op_class == OpClass::Annotation) return Section::Decorations;
  return declares_type(op, op_class) || declares_constant(op, op_class) ? Section::Globals
                                                                        : Section::Functions;
}

struct SectionTable {
  Section of[kOpLimit];
};
extern const SectionTable kSectionTable;

inline Section section_of(Op op) { return kSectionTable.of[raw(op) < kOpLimit ? raw(op) : 0]; }

// For messages, as in "belongs with the entry points".
const char* section_name(Section section);

}  // namespace spur
