#include "reflect/glsl_names.hpp"

#include <fmt/core.h>

namespace spur::reflection {
namespace {

// The name of a scalar, and what it puts before "vec".
struct ScalarNames {
  std::string alone;
  std::string prefix;
};

ScalarNames names_of_float(const InstView& type) {
  const uint32_t width = type.word(2);
  if (type.word_count() > 3) {
    switch (static_cast<FPEncoding>(type.word(3))) {
      case FPEncoding::BFloat16KHR: return {"bfloat16_t", "bf16"};
      case FPEncoding::Float8E4M3EXT: return {"floate4m3_t", "fe4m3"};
      case FPEncoding::Float8E5M2EXT: return {"floate5m2_t", "fe5m2"};
      default: break;
    }
  }
  if (width == 32) return {"float", ""};
  if (width == 64) return {"double", "d"};
  return {fmt::format("float{}_t", width), fmt::format("f{}", width)};
}

ScalarNames names_of_scalar(const InstView& type) {
  if (type.op() == Op::TypeFloat) return names_of_float(type);
  if (type.op() == Op::TypeBool) return {"bool", "b"};
  if (type.op() != Op::TypeInt) return {};
  const bool is_signed = type.word(3) != 0;
  ScalarNames names{is_signed ? "int" : "uint", is_signed ? "i" : "u"};
  if (type.word(2) == 32) return names;
  return {fmt::format("{}{}_t", names.alone, type.word(2)),
          names.prefix + std::to_string(type.word(2))};
}

std::string_view shape_of(Dim dim) {
  switch (dim) {
    case Dim::k1D: return "1D";
    case Dim::k3D: return "3D";
    case Dim::Cube: return "Cube";
    case Dim::Rect: return "2DRect";
    case Dim::Buffer: return "Buffer";
    default: return "2D";
  }
}

std::string name_of_image(const ModuleIndex& module, const InstView& image, bool has_sampler) {
  const std::string prefix = names_of_scalar(module.operand(image, 2)).prefix;
  const auto dim = static_cast<Dim>(image.word(3));
  const std::string_view samples = image.word(6) != 0 ? "MS" : "";
  if (dim == Dim::SubpassData) return fmt::format("{}subpassInput{}", prefix, samples);
  if (dim == Dim::TileImageDataEXT) return prefix + "attachmentEXT";
  const bool is_storage = image.word(7) == 2;
  // SPIRV-Cross calls a uniform texel buffer a sampler, though it has none.
  const std::string_view kind = has_sampler || (dim == Dim::Buffer && !is_storage) ? "sampler"
                                : is_storage                                       ? "image"
                                                                                   : "texture";
  return fmt::format("{}{}{}{}{}{}", prefix, kind, shape_of(dim), samples,
                     image.word(5) != 0 ? "Array" : "",
                     has_sampler && image.word(4) == 1 ? "Shadow" : "");
}

std::string name_of_tensor(const ModuleIndex& module, const InstView& tensor) {
  const std::string element = names_of_scalar(module.operand(tensor, 2)).alone;
  const auto rank = tensor.word_count() > 3 ? module.value_of(tensor.word(3)) : std::nullopt;
  return rank ? fmt::format("tensorARM<{}, {}u>", element, *rank)
              : fmt::format("tensorARM<{}>", element);
}

}  // namespace

std::string glsl_name(const ModuleIndex& module, const InstView& type) {
  switch (type.op()) {
    case Op::TypeBool:
    case Op::TypeInt:
    case Op::TypeFloat: return names_of_scalar(type).alone;
    case Op::TypeVector:
      return fmt::format("{}vec{}", names_of_scalar(module.operand(type, 2)).prefix, type.word(3));
    case Op::TypeMatrix: {
      const InstView& column = module.operand(type, 2);
      if (column.op() != Op::TypeVector) break;
      return fmt::format("{}mat{}{}", names_of_scalar(module.operand(column, 2)).prefix,
                         type.word(3),
                         column.word(3) == type.word(3) ? "" : fmt::format("x{}", column.word(3)));
    }
    case Op::TypeStruct: return module.label_of(type.result_id());
    case Op::TypeImage: return name_of_image(module, type, false);
    case Op::TypeSampledImage:
      if (module.operand(type, 2).op() != Op::TypeImage) break;
      return name_of_image(module, module.operand(type, 2), true);
    case Op::TypeSampler: return "sampler";
    case Op::TypeAccelerationStructureKHR: return "accelerationStructureNV";
    case Op::TypeRayQueryKHR: return "rayQueryEXT";
    case Op::TypeTensorARM: return name_of_tensor(module, type);
    default: break;
  }
  return std::string(grammar::name(type.op()));
}

std::string glsl_name(ImageFormat format) {
  switch (format) {
    case ImageFormat::Unknown: return "";
    case ImageFormat::R11fG11fB10f: return "r11f_g11f_b10f";
    case ImageFormat::Rgb10A2: return "rgb10_a2";
    case ImageFormat::Rgb10a2ui: return "rgb10_a2ui";
    default: break;
  }
  std::string name;
  for (const char letter : grammar::name(OperandKind::ImageFormat, raw(format)))
    name += letter == 'R' ? "r" : letter == 'S' ? "_s" : std::string(1, letter);
  return name;
}

std::string_view glsl_name(ExecutionModel model) {
  using enum ExecutionModel;
  switch (model) {
    case Vertex: return "vert";
    case TessellationControl: return "tesc";
    case TessellationEvaluation: return "tese";
    case Geometry: return "geom";
    case Fragment: return "frag";
    case GLCompute: return "comp";
    case Kernel: return "kernel";
    case TaskNV:
    case TaskEXT: return "task";
    case MeshNV:
    case MeshEXT: return "mesh";
    case RayGenerationKHR: return "rgen";
    case IntersectionKHR: return "rint";
    case AnyHitKHR: return "rahit";
    case ClosestHitKHR: return "rchit";
    case MissKHR: return "rmiss";
    case CallableKHR: return "rcall";
  }
  return grammar::name(OperandKind::ExecutionModel, raw(model));
}

}  // namespace spur::reflection
