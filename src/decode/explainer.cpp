#include "decode/explainer.hpp"

#include <fmt/core.h>

#include <bit>

#include "edit/declarations.hpp"
#include "ir/loader.hpp"
#include "passes/instrument/protocol.hpp"
#include "text/printf_format.hpp"

namespace spur::decode {
namespace {

using namespace ir;
using namespace instrument;
using Words = std::span<const uint32_t>;

// The module's text must not be able to steer a terminal.
std::string escape_controls(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const auto byte = static_cast<uint8_t>(c);
    const bool is_control = (byte < ' ' || byte == 0x7F) && !one_of(c, '\t', '\n');
    escaped += is_control ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return escaped;
}

std::string describe_invocation(uint32_t stage, uint32_t x, uint32_t y, uint32_t z) {
  using enum ExecutionModel;
  const auto real = [](uint32_t bits) { return std::bit_cast<float>(bits); };
  const auto in_grid = [&](std::string_view name) {
    return fmt::format("{} invocation ({}, {}, {})", name, x, y, z);
  };
  switch (static_cast<ExecutionModel>(stage)) {
    case Vertex: return fmt::format("vertex {} of instance {}", x, y);
    case TessellationControl:
      return fmt::format("tessellation control invocation {} of primitive {}", x, y);
    case TessellationEvaluation:
      return fmt::format("tessellation evaluation at ({}, {}) of primitive {}", real(y), real(z),
                         x);
    case Geometry: return fmt::format("geometry invocation {} of primitive {}", y, x);
    case Fragment: return fmt::format("fragment at ({}, {})", real(x), real(y));
    case GLCompute: return in_grid("compute");
    case TaskNV:
    case TaskEXT: return in_grid("task");
    case MeshNV:
    case MeshEXT: return in_grid("mesh");
    case RayGenerationKHR: return in_grid("ray generation");
    case IntersectionKHR: return in_grid("intersection");
    case AnyHitKHR: return in_grid("any-hit");
    case ClosestHitKHR: return in_grid("closest-hit");
    case MissKHR: return in_grid("miss");
    case CallableKHR: return in_grid("callable");
    default: return in_grid(fmt::format("stage {}", stage));
  }
}

std::optional<std::string> describe_error(Words payload) {
  if (!one_of(payload.size(), 3U, 4U)) return std::nullopt;
  const auto past_end = [&](std::string_view unit,
                            std::string_view buffer) -> std::optional<std::string> {
    if (payload.size() != 4) return std::nullopt;
    return fmt::format("{0} {1}{2} is out of bounds for a {3} of {4} {0}s, at descriptor index {5}",
                       unit, payload[2], payload[2] == UINT32_MAX ? " or beyond" : "", buffer,
                       payload[3], payload[1]);
  };
  switch (static_cast<ErrorCode>(payload[0])) {
    case ErrorCode::DescriptorIndex:
      return fmt::format("descriptor index {} is out of bounds for an array of {}", payload[1],
                         payload[2]);
    case ErrorCode::Uninitialized:
      return fmt::format("the descriptor at index {} was never written", payload[1]);
    case ErrorCode::Address:
      return fmt::format("the access at device address {:#x} is not inside any buffer",
                         uint64_t{payload[2]} << 32 | payload[1]);
    case ErrorCode::UniformBuffer: return past_end("byte", "uniform buffer");
    case ErrorCode::StorageBuffer: return past_end("byte", "storage buffer");
    case ErrorCode::UniformTexelBuffer: return past_end("texel", "uniform texel buffer");
    case ErrorCode::StorageTexelBuffer: return past_end("texel", "storage texel buffer");
  }
  return std::nullopt;
}

std::optional<std::string> print(std::string_view format, std::span<const text::ArgumentType> types,
                                 Words payload) {
  if (text::word_count(types) != payload.size() - 1) return std::nullopt;
  return escape_controls(text::expand_format(format, types, payload.subspan(1)));
}

std::optional<std::string> print_as(Printf call, Words payload) {
  if (!call.format().is(Op::String) || call.format().id() != payload[0]) return std::nullopt;
  Vec<text::ArgumentType> types;
  for (uint32_t i = 0; i < call.argument_count(); ++i) {
    const Type type = call.argument(i).type();
    const Type lane = type.lane_type();
    const uint32_t width = type.is_pointer() || lane.width() > 32 ? 64
                           : lane.is_int()                        ? lane.width()
                                                                  : 32;
    types.push_back({type.lanes(), width, lane.is_signed()});
  }
  return print(call.format().string(0), types, payload);
}

void add_source_line(Inst inst, ShaderRecord& record) {
  const Inst marker = inst.at(inst.module().locations[inst.location()].line);
  Inst file;
  if (marker.is(Op::Line)) {
    file = marker.operand(0);
    record.line = marker.word(1);
  } else if (marker.is(Op::DebugLine) && marker.operand_count() >= 2) {
    const Inst source = marker.operand(0);
    if (source.is(Op::DebugSource) && source.operand_count() >= 1) file = source.operand(0);
    record.line = index_value(marker.operand(1)).value_or(0);
  }
  if (file.is(Op::String)) record.file = escape_controls(file.string(0));
}

}  // namespace

Explainer::Explainer(Words module) : view_(module) {
  load(view_, module_);
  for (const Variable variable : global_variables(module_)) {
    const std::string name = name_of(variable);
    writes_errors_ |= name == kBufferNames[raw(Binding::Errors)];
    writes_printf_ |= name == kBufferNames[raw(Binding::Printf)];
  }
}

Inst Explainer::instruction_at(uint32_t position) {
  if (writes_errors_ || writes_printf_ || position >= view_.instructions().size()) return {};
  const Inst inst = module_.at(handle_of_ordinal(position + 1));
  return inst.is_global() ? Inst() : inst;
}

std::optional<std::string> Explainer::print_by_format(Words payload) {
  const binary::InstView* format = view_.definition(payload[0]);
  if (!format || format->op() != Op::String) return std::nullopt;
  return print(format->string(2), text::implied_types(format->string(2)), payload);
}

std::optional<ShaderRecord> Explainer::explain(Words words) {
  const Words payload = words.subspan(kPayload);
  Inst source = instruction_at(words[kPosition]);
  const Printf call = Printf::of(source);

  // A small id of a format looks like an error code, so the module has to tell them apart.
  std::optional<std::string> printed = call ? print_as(call, payload) : std::nullopt;
  const bool may_be_error = !printed && (writes_errors_ || !writes_printf_);
  const std::optional<std::string> error = may_be_error ? describe_error(payload) : std::nullopt;
  if (!printed && !error) {
    printed = print_by_format(payload);
    source = {};
    if (!printed) return std::nullopt;
  }

  ShaderRecord record{
      .kind = printed ? ShaderRecord::Kind::Printf : ShaderRecord::Kind::Error,
      .text = printed ? *printed : *error,
      .shader_id = words[kShaderId],
      .instruction = words[kPosition],
      .invocation = describe_invocation(words[kStage], words[kInvocation], words[kInvocation + 1],
                                        words[kInvocation + 2])};
  if (source) add_source_line(source, record);
  return record;
}

}  // namespace spur::decode
