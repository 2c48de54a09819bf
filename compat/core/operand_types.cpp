#include "core/operand_types.hpp"

namespace spur::compat {
namespace {

// Null if no operand has this type.
const grammar::Family* family_of(spv_operand_type_t type) {
  if (type == SPV_OPERAND_TYPE_NONE) return nullptr;
  for (uint32_t number = 0; number <= UINT8_MAX; ++number) {
    const auto kind = static_cast<OperandKind>(number);
    if (to_c(kind) == type) return &grammar::family(kind);
  }
  return nullptr;
}

}  // namespace

spv_operand_type_t to_c(OperandKind kind) {
  using enum OperandKind;
  switch (kind) {
    case IdRef: return SPV_OPERAND_TYPE_ID;
    case IdScope: return SPV_OPERAND_TYPE_SCOPE_ID;
    case IdMemorySemantics: return SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
    case IdResultType: return SPV_OPERAND_TYPE_TYPE_ID;
    case IdResult: return SPV_OPERAND_TYPE_RESULT_ID;
    case ImageOperands: return SPV_OPERAND_TYPE_IMAGE;
    case FPFastMathMode: return SPV_OPERAND_TYPE_FP_FAST_MATH_MODE;
    case SelectionControl: return SPV_OPERAND_TYPE_SELECTION_CONTROL;
    case LoopControl: return SPV_OPERAND_TYPE_LOOP_CONTROL;
    case FunctionControl: return SPV_OPERAND_TYPE_FUNCTION_CONTROL;
    case MemorySemantics: return SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
    case MemoryAccess: return SPV_OPERAND_TYPE_MEMORY_ACCESS;
    case KernelProfilingInfo: return SPV_OPERAND_TYPE_KERNEL_PROFILING_INFO;
    case RayFlags: return SPV_OPERAND_TYPE_RAY_FLAGS;
    case FragmentShadingRate: return SPV_OPERAND_TYPE_FRAGMENT_SHADING_RATE;
    case RawAccessChainOperands: return SPV_OPERAND_TYPE_RAW_ACCESS_CHAIN_OPERANDS;
    case SourceLanguage: return SPV_OPERAND_TYPE_SOURCE_LANGUAGE;
    case ExecutionModel: return SPV_OPERAND_TYPE_EXECUTION_MODEL;
    case AddressingModel: return SPV_OPERAND_TYPE_ADDRESSING_MODEL;
    case MemoryModel: return SPV_OPERAND_TYPE_MEMORY_MODEL;
    case ExecutionMode: return SPV_OPERAND_TYPE_EXECUTION_MODE;
    case StorageClass: return SPV_OPERAND_TYPE_STORAGE_CLASS;
    case Dim: return SPV_OPERAND_TYPE_DIMENSIONALITY;
    case SamplerAddressingMode: return SPV_OPERAND_TYPE_SAMPLER_ADDRESSING_MODE;
    case SamplerFilterMode: return SPV_OPERAND_TYPE_SAMPLER_FILTER_MODE;
    case ImageFormat: return SPV_OPERAND_TYPE_SAMPLER_IMAGE_FORMAT;
    case ImageChannelOrder: return SPV_OPERAND_TYPE_IMAGE_CHANNEL_ORDER;
    case ImageChannelDataType: return SPV_OPERAND_TYPE_IMAGE_CHANNEL_DATA_TYPE;
    case FPRoundingMode: return SPV_OPERAND_TYPE_FP_ROUNDING_MODE;
    case FPDenormMode: return SPV_OPERAND_TYPE_FPDENORM_MODE;
    case QuantizationModes: return SPV_OPERAND_TYPE_QUANTIZATION_MODES;
    case FPOperationMode: return SPV_OPERAND_TYPE_FPOPERATION_MODE;
    case OverflowModes: return SPV_OPERAND_TYPE_OVERFLOW_MODES;
    case LinkageType: return SPV_OPERAND_TYPE_LINKAGE_TYPE;
    case AccessQualifier: return SPV_OPERAND_TYPE_ACCESS_QUALIFIER;
    case HostAccessQualifier: return SPV_OPERAND_TYPE_HOST_ACCESS_QUALIFIER;
    case FunctionParameterAttribute: return SPV_OPERAND_TYPE_FUNCTION_PARAMETER_ATTRIBUTE;
    case Decoration: return SPV_OPERAND_TYPE_DECORATION;
    case BuiltIn: return SPV_OPERAND_TYPE_BUILT_IN;
    case Scope: return SPV_OPERAND_TYPE_SCOPE_ID;
    case GroupOperation: return SPV_OPERAND_TYPE_GROUP_OPERATION;
    case KernelEnqueueFlags: return SPV_OPERAND_TYPE_KERNEL_ENQ_FLAGS;
    case Capability: return SPV_OPERAND_TYPE_CAPABILITY;
    case RayQueryIntersection: return SPV_OPERAND_TYPE_RAY_QUERY_INTERSECTION;
    case RayQueryCommittedIntersectionType:
      return SPV_OPERAND_TYPE_RAY_QUERY_COMMITTED_INTERSECTION_TYPE;
    case RayQueryCandidateIntersectionType:
      return SPV_OPERAND_TYPE_RAY_QUERY_CANDIDATE_INTERSECTION_TYPE;
    case PackedVectorFormat: return SPV_OPERAND_TYPE_PACKED_VECTOR_FORMAT;
    case CooperativeMatrixOperands: return SPV_OPERAND_TYPE_COOPERATIVE_MATRIX_OPERANDS;
    case CooperativeMatrixLayout: return SPV_OPERAND_TYPE_COOPERATIVE_MATRIX_LAYOUT;
    case CooperativeMatrixUse: return SPV_OPERAND_TYPE_COOPERATIVE_MATRIX_USE;
    case CooperativeMatrixReduce: return SPV_OPERAND_TYPE_COOPERATIVE_MATRIX_REDUCE;
    case TensorClampMode: return SPV_OPERAND_TYPE_TENSOR_CLAMP_MODE;
    case TensorAddressingOperands: return SPV_OPERAND_TYPE_TENSOR_ADDRESSING_OPERANDS;
    case InitializationModeQualifier: return SPV_OPERAND_TYPE_INITIALIZATION_MODE_QUALIFIER;
    case LoadCacheControl: return SPV_OPERAND_TYPE_LOAD_CACHE_CONTROL;
    case StoreCacheControl: return SPV_OPERAND_TYPE_STORE_CACHE_CONTROL;
    case NamedMaximumNumberOfRegisters: return SPV_OPERAND_TYPE_NAMED_MAXIMUM_NUMBER_OF_REGISTERS;
    case MatrixMultiplyAccumulateOperands:
      return SPV_OPERAND_TYPE_MATRIX_MULTIPLY_ACCUMULATE_OPERANDS;
    case FPEncoding: return SPV_OPERAND_TYPE_FPENCODING;
    case CooperativeVectorMatrixLayout: return SPV_OPERAND_TYPE_COOPERATIVE_VECTOR_MATRIX_LAYOUT;
    case ComponentType: return SPV_OPERAND_TYPE_COMPONENT_TYPE;
    case LiteralInteger: return SPV_OPERAND_TYPE_LITERAL_INTEGER;
    case LiteralString: return SPV_OPERAND_TYPE_LITERAL_STRING;
    case LiteralFloat: return SPV_OPERAND_TYPE_LITERAL_FLOAT;
    case LiteralContextDependentNumber: return SPV_OPERAND_TYPE_TYPED_LITERAL_NUMBER;
    case LiteralExtInstInteger: return SPV_OPERAND_TYPE_EXTENSION_INSTRUCTION_NUMBER;
    case LiteralSpecConstantOpInteger: return SPV_OPERAND_TYPE_SPEC_CONSTANT_OP_NUMBER;
    case TensorOperands: return SPV_OPERAND_TYPE_TENSOR_OPERANDS;
    case LegacyDebugInfoFlags: return SPV_OPERAND_TYPE_DEBUG_INFO_FLAGS;
    case LegacyDebugBaseTypeAttributeEncoding:
      return SPV_OPERAND_TYPE_DEBUG_BASE_TYPE_ATTRIBUTE_ENCODING;
    case LegacyDebugCompositeType: return SPV_OPERAND_TYPE_DEBUG_COMPOSITE_TYPE;
    case LegacyDebugTypeQualifier: return SPV_OPERAND_TYPE_DEBUG_TYPE_QUALIFIER;
    case LegacyDebugOperation: return SPV_OPERAND_TYPE_DEBUG_OPERATION;
    case OpenClDebugInfoFlags: return SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_INFO_FLAGS;
    case OpenClDebugBaseTypeAttributeEncoding:
      return SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_BASE_TYPE_ATTRIBUTE_ENCODING;
    case OpenClDebugCompositeType: return SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_COMPOSITE_TYPE;
    case OpenClDebugTypeQualifier: return SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_TYPE_QUALIFIER;
    case OpenClDebugOperation: return SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_OPERATION;
    case OpenClDebugImportedEntity: return SPV_OPERAND_TYPE_CLDEBUG100_DEBUG_IMPORTED_ENTITY;
    case ShaderDebugInfoFlags: return SPV_OPERAND_TYPE_SHDEBUG100_DEBUG_INFO_FLAGS;
    case ShaderDebugBuildIdentifierFlags: return SPV_OPERAND_TYPE_SHDEBUG100_BUILD_IDENTIFIER_FLAGS;
    case ShaderDebugBaseTypeAttributeEncoding:
      return SPV_OPERAND_TYPE_SHDEBUG100_DEBUG_BASE_TYPE_ATTRIBUTE_ENCODING;
    case ShaderDebugCompositeType: return SPV_OPERAND_TYPE_SHDEBUG100_DEBUG_COMPOSITE_TYPE;
    case ShaderDebugTypeQualifier: return SPV_OPERAND_TYPE_SHDEBUG100_DEBUG_TYPE_QUALIFIER;
    case ShaderDebugOperation: return SPV_OPERAND_TYPE_SHDEBUG100_DEBUG_OPERATION;
    case ShaderDebugImportedEntity: return SPV_OPERAND_TYPE_SHDEBUG100_DEBUG_IMPORTED_ENTITY;
    case ClspvReflectionKernelPropertyFlags: return SPV_OPERAND_TYPE_KERNEL_PROPERTY_FLAGS;
    default: return SPV_OPERAND_TYPE_NONE;
  }
}

spv_ext_inst_type_t to_c(ExtSet set) {
  using enum ExtSet;
  switch (set) {
    case Glsl: return SPV_EXT_INST_TYPE_GLSL_STD_450;
    case OpenCl: return SPV_EXT_INST_TYPE_OPENCL_STD;
    case AmdExplicitVertex: return SPV_EXT_INST_TYPE_SPV_AMD_SHADER_EXPLICIT_VERTEX_PARAMETER;
    case AmdTrinaryMinMax: return SPV_EXT_INST_TYPE_SPV_AMD_SHADER_TRINARY_MINMAX;
    case AmdGcn: return SPV_EXT_INST_TYPE_SPV_AMD_GCN_SHADER;
    case AmdBallot: return SPV_EXT_INST_TYPE_SPV_AMD_SHADER_BALLOT;
    case Tosa: return SPV_EXT_INST_TYPE_TOSA_001000_1;
    case MotionEngine: return SPV_EXT_INST_TYPE_ARM_MOTION_ENGINE_100;
    case MlOperations: return SPV_EXT_INST_TYPE_ARM_EXPERIMENTAL_ML_OPERATIONS;
    case GraphDebug: return SPV_EXT_INST_TYPE_NONSEMANTIC_GRAPH_DEBUGINFO;
    case LegacyDebug: return SPV_EXT_INST_TYPE_DEBUGINFO;
    case OpenClDebug: return SPV_EXT_INST_TYPE_OPENCL_DEBUGINFO_100;
    case ShaderDebug: return SPV_EXT_INST_TYPE_NONSEMANTIC_SHADER_DEBUGINFO_100;
    case ClspvReflection: return SPV_EXT_INST_TYPE_NONSEMANTIC_CLSPVREFLECTION;
    case VkspReflection: return SPV_EXT_INST_TYPE_NONSEMANTIC_VKSPREFLECTION;
    case DebugPrintf: return SPV_EXT_INST_TYPE_NONSEMANTIC_DEBUGPRINTF;
    default:
      return is_non_semantic(set) ? SPV_EXT_INST_TYPE_NONSEMANTIC_UNKNOWN : SPV_EXT_INST_TYPE_NONE;
  }
}

}  // namespace spur::compat

bool spvOperandIsConcrete(spv_operand_type_t type) {
  return spur::compat::family_of(type) != nullptr;
}

bool spvOperandIsConcreteMask(spv_operand_type_t type) {
  const spur::grammar::Family* family = spur::compat::family_of(type);
  return family && family->category == spur::grammar::Category::BitEnum;
}
