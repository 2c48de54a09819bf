#include "text/standard_names.hpp"

namespace spur::text {
namespace {

void print_integer_name(uint32_t width, bool is_signed, TextBuffer& out) {
  if (!is_signed) out.put('u');
  switch (width) {
    case 8: return out.put("char");
    case 16: return out.put("short");
    case 32: return out.put("int");
    case 64: return out.put("long");
    default:
      if (is_signed) out.put('i');
      out.put_number(width);
  }
}

void print_float_name(const binary::InstView& type, TextBuffer& out) {
  if (type.word_count() > 3) {
    const auto encoding = static_cast<FPEncoding>(type.word(3));
    if (encoding == FPEncoding::BFloat16KHR) return out.put("bfloat16");
    if (encoding == FPEncoding::Float8E4M3EXT) return out.put("fp8e4m3");
    if (encoding == FPEncoding::Float8E5M2EXT) return out.put("fp8e5m2");
    if (encoding == FPEncoding::Float6E2M3EXT) return out.put("fp6e2m3");
    if (encoding == FPEncoding::Float6E3M2EXT) return out.put("fp6e3m2");
    if (encoding == FPEncoding::Float4E2M1EXT) return out.put("fp4e2m1");
    if (encoding == FPEncoding::Float8UnsignedE8M0EXT) return out.put("fp8e8m0");
    if (encoding == FPEncoding::MXInt8EXT) return out.put("mxint8");
  }
  switch (type.word(2)) {
    case 16: return out.put("half");
    case 32: return out.put("float");
    case 64: return out.put("double");
    default: out.put("fp"); out.put_number(type.word(2));
  }
}

}  // namespace

std::string_view built_in_name(BuiltIn built_in) {
  using enum BuiltIn;
  switch (built_in) {
    case Position: return "gl_Position";
    case PointSize: return "gl_PointSize";
    case ClipDistance: return "gl_ClipDistance";
    case CullDistance: return "gl_CullDistance";
    case VertexId: return "gl_VertexID";
    case InstanceId: return "gl_InstanceID";
    case PrimitiveId: return "gl_PrimitiveID";
    case InvocationId: return "gl_InvocationID";
    case Layer: return "gl_Layer";
    case ViewportIndex: return "gl_ViewportIndex";
    case TessLevelOuter: return "gl_TessLevelOuter";
    case TessLevelInner: return "gl_TessLevelInner";
    case TessCoord: return "gl_TessCoord";
    case PatchVertices: return "gl_PatchVertices";
    case FragCoord: return "gl_FragCoord";
    case PointCoord: return "gl_PointCoord";
    case FrontFacing: return "gl_FrontFacing";
    case SampleId: return "gl_SampleID";
    case SamplePosition: return "gl_SamplePosition";
    case SampleMask: return "gl_SampleMask";
    case FragDepth: return "gl_FragDepth";
    case HelperInvocation: return "gl_HelperInvocation";
    case NumWorkgroups: return "gl_NumWorkGroups";
    case WorkgroupSize: return "gl_WorkGroupSize";
    case WorkgroupId: return "gl_WorkGroupID";
    case LocalInvocationId: return "gl_LocalInvocationID";
    case GlobalInvocationId: return "gl_GlobalInvocationID";
    case LocalInvocationIndex: return "gl_LocalInvocationIndex";
    case VertexIndex: return "gl_VertexIndex";
    case InstanceIndex: return "gl_InstanceIndex";
    case BaseInstance: return "gl_BaseInstance";
    case SubgroupEqMask: return "SubgroupEqMaskKHR";
    case SubgroupGeMask: return "SubgroupGeMaskKHR";
    case SubgroupGtMask: return "SubgroupGtMaskKHR";
    case SubgroupLeMask: return "SubgroupLeMaskKHR";
    case SubgroupLtMask: return "SubgroupLtMaskKHR";
    case WorkDim:
    case GlobalSize:
    case EnqueuedWorkgroupSize:
    case GlobalOffset:
    case GlobalLinearId:
    case SubgroupSize:
    case SubgroupMaxSize:
    case NumSubgroups:
    case NumEnqueuedSubgroups:
    case SubgroupId:
    case SubgroupLocalInvocationId: return grammar::name(OperandKind::BuiltIn, raw(built_in));
    default: return {};
  }
}

void print_simple_type_name(const binary::InstView& inst, TextBuffer& out) {
  switch (inst.op()) {
    case Op::TypeVoid: return out.put("void");
    case Op::TypeBool: return out.put("bool");
    case Op::TypeInt: return print_integer_name(inst.word(2), inst.word(3) != 0, out);
    case Op::TypeFloat: return print_float_name(inst, out);
    case Op::TypeEvent: return out.put("Event");
    case Op::TypeDeviceEvent: return out.put("DeviceEvent");
    case Op::TypeReserveId: return out.put("ReserveId");
    case Op::TypeQueue: return out.put("Queue");
    case Op::TypePipeStorage: return out.put("PipeStorage");
    case Op::TypeNamedBarrier: return out.put("NamedBarrier");
    case Op::TypePipe:
      out.put("Pipe");
      return out.put(grammar::name(OperandKind::AccessQualifier, inst.word(2)));
    default: return;
  }
}

}  // namespace spur::text
