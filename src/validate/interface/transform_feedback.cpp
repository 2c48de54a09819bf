// Where the outputs that transform feedback captures lie in their buffers.
#include <algorithm>
#include <tuple>

#include "validate/phases.hpp"

namespace spur::val {
namespace {

using enum Decoration;

constexpr uint64_t kHuge = UINT32_MAX;

struct Extent {
  uint64_t size = 0;  // At least; specialization and padding may add to it.
  bool has_64_bits = false;
  bool has_other_widths = false;  // Neither 32 nor 64.
};

// A variable or a member, with the decorations that a member inherits.
struct Output {
  const Inst* variable;
  uint32_t buffer;
  std::optional<uint32_t> stride;
  std::optional<uint32_t> offset;
  uint32_t stream;
  uint64_t size;
};

class CaptureCheck {
 public:
  explicit CaptureCheck(const Module& module) : module_(module), listed_by_(module.globals.size()) {
    for (const TypeInfo& info : module.types) extents_.push_back(measure(*info.type));
  }

  void check(const EntryPoint& entry) {
    outputs_.clear();
    captures_ = static_cast<bool>(module_.find_mode(*entry.function, ExecutionMode::Xfb));
    for (const Inst* variable : entry.interface()) {
      if (variable->type().storage() == StorageClass::Output &&
          std::exchange(listed_by_[variable->slot], entry.inst) != entry.inst)
        add_variable(*variable);
    }
    std::ranges::sort(outputs_, {}, [](const Output& output) {
      return std::tuple(output.buffer, output.offset, output.variable);
    });
    for (const Output* first = outputs_.begin(); first != outputs_.end();) {
      const Output* end = first;
      while (end != outputs_.end() && end->buffer == first->buffer) ++end;
      check_buffer({std::exchange(first, end), end});
    }
  }

 private:
  Extent measure(const Type& type) const {
    Extent extent;
    const auto include = [&](const Type& part, uint64_t times) {
      if (part.index >= type.index) return;
      const Extent& inner = extents_[part.slot];
      extent.size = std::min(extent.size + inner.size * std::min(times, kHuge), kHuge);
      extent.has_64_bits |= inner.has_64_bits;
      extent.has_other_widths |= inner.has_other_widths;
    };
    if (type.is(kScalar)) return {type.width / 8U, type.width == 64, !one_of(type.width, 32, 64)};
    if (type.is(kVector | kMatrix)) include(type.element(), type.lanes);
    if (type.is(Op::TypeArray)) include(type.element(), type.length().value_or(1));
    for (const Type* member : type.members()) include(*member, 1);
    return extent;
  }

  void add_variable(const Inst& variable) {
    const Type& type = data_type(variable);
    add(variable, variable.decorations, type);
    // Each block of an array has a buffer of its own, so the first stands for them all.
    const Type& block = module_.innermost(type);
    if (!variable.has(Offset)) add_members(variable, block);
  }

  void add_members(const Inst& variable, const Type& block) {
    const uint32_t first = outputs_.size();
    std::optional<uint32_t> first_offset;
    bool has_64_bits = false;
    uint32_t number = 0;
    for (const Decorations& member : module_.members_of(block)) {
      const Type& type = block.member(number++);
      add(variable, member, type);
      if (!first_offset) first_offset = member.value(Offset);
      has_64_bits |= member.has(Offset) && extents_[type.slot].has_64_bits;
    }
    require(!has_64_bits || first_offset.value_or(0) % 8 == 0, variable,
            "[Offset-04690] has 64-bit numbers, so its first Offset must be a multiple of 8");
    for (const Output& member : std::span(outputs_).subspan(first)) {
      require(member.buffer == outputs_[first].buffer, variable,
              "[XfbBuffer-04697] has members in buffers {} and {}", outputs_[first].buffer,
              member.buffer);
      require(!has_64_bits || member.stride.value_or(0) % 8 == 0, variable,
              "[Offset-04689] has 64-bit numbers, so it must take a multiple of 8 bytes, but its "
              "XfbStride is {}",
              member.stride.value_or(0));
    }
  }

  void add(const Inst& variable, Decorations own, const Type& type) {
    const auto inherited = [&](Decoration kind) {
      return own.has(kind) ? own.value(kind) : variable.decorations.value(kind);
    };
    const std::optional<uint32_t> offset = own.value(Offset);
    const std::optional<uint32_t> buffer = inherited(XfbBuffer);
    const std::optional<uint32_t> stride = inherited(XfbStride);
    const Extent& extent = extents_[type.slot];
    if (offset && (buffer || captures_)) {
      require(buffer && stride, variable,
              "[Offset-04716] has an Offset, so it needs an XfbBuffer and an XfbStride");
      require(!extent.has_other_widths, variable,
              "[Offset-04692] is captured, so it can hold only 32- and 64-bit numbers");
      require(!extent.has_64_bits || *offset % 8 == 0, variable,
              "[Offset-04687] has 64-bit numbers at offset {}, which must be a multiple of 8",
              *offset);
      require(*offset % 4 == 0, variable,
              "[Offset-04691] is captured at offset {}, which must be a multiple of 4", *offset);
    }
    if (buffer)
      outputs_.push_back(
          {&variable, *buffer, stride, offset, inherited(Stream).value_or(0), extent.size});
  }

  // In order of offset, after those that have none and so are not captured.
  static void check_buffer(std::span<const Output> outputs) {
    const Output* strided = nullptr;
    const Output* previous = nullptr;
    for (const Output& output : outputs) {
      if (output.stride && !strided) strided = &output;
      if (output.stride) {
        require(output.stride == strided->stride, *output.variable,
                "[XfbBuffer-04693] shares buffer {} with {}, so it needs the same XfbStride",
                output.buffer, *strided->variable);
      }
      if (!output.offset) continue;
      const Output* before = std::exchange(previous, &output);
      if (!before) continue;
      require(output.stream == before->stream, *output.variable,
              "[Stream-04694] shares buffer {} with {}, so it must be in the same stream",
              output.buffer, *before->variable);
      require(before->offset.value_or(0) + before->size <= *output.offset, *output.variable,
              "[XfbBuffer-04696] overlaps {} at offset {} of buffer {}", *before->variable,
              *output.offset, output.buffer);
    }
  }

  const Module& module_;
  Vec<const Inst*, 32> listed_by_;
  Vec<Extent, 64> extents_;  // By type.
  Vec<Output> outputs_;
  bool captures_ = false;
};

}  // namespace

void check_transform_feedback(const Module& module) {
  if (!module.has(Capability::TransformFeedback)) return;
  CaptureCheck check(module);
  for (const EntryPoint& entry : module.entry_points)
    module.check_extra([&] { check.check(entry); });
}

}  // namespace spur::val
