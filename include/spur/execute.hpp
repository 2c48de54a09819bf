// The interpreter: runs a module with no GPU or driver. Any number of threads may call it at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spur/diagnostic.hpp"
#include "spur/export.hpp"
#include "spur/target_env.hpp"
#include "spur/validate.hpp"

namespace spur {

// An input or an output, in words.
struct NamedValue {
  std::string place;  // As in "'lights' (set 0, binding 2), byte 16".
  std::string value;
};

struct CodePlace {
  std::string instruction;  // As assembly.
  std::optional<SourceLocation> source;
};

// Why a run ended before its time.
struct RunFault {
  enum class Kind : uint8_t { UndefinedBehaviour, OutOfSteps, Unsupported };

  Kind kind = Kind::Unsupported;
  std::string message;
  uint32_t invocation = 0;  // In the order in which they began.
  std::optional<CodePlace> place;
};

struct DescriptorSlot {
  uint32_t set = 0;
  uint32_t binding = 0;
  uint32_t element = 0;
};

// The run reads and writes the caller's memory. Buffers that begin at the same address are one.
struct BoundBuffer {
  DescriptorSlot slot;
  std::span<std::byte> bytes;
};

// The bits of red, green, blue and alpha as a shader sees them: of 32-bit floats or integers, or of
// 64-bit integers.
using Texel = std::array<uint64_t, 4>;

// An image of one layer, or a texel buffer. Images that begin at the same address are one.
struct BoundImage {
  std::array<uint32_t, 3> size_at(uint32_t level) const {
    const auto halved = [=](uint32_t side) { return side >> level != 0 ? side >> level : 1; };
    return {halved(size[0]), halved(size[1]), halved(size[2])};
  }

  DescriptorSlot slot;
  std::array<uint32_t, 3> size = {1, 1, 1};
  uint32_t levels = 1;  // At most 32.
  uint32_t samples = 1;
  // Level by level and row by row, with the samples of a texel side by side.
  std::span<Texel> texels;
  // What the format keeps of a texel that is written. Without it, everything.
  std::function<Texel(Texel)> rounded;
  // A depth is then compared with a reference from 0 to 1.
  bool is_unsigned_normalized = false;
};

// In the slot of an image, it makes that a combined image sampler.
struct BoundSampler {
  enum class Wrap : uint8_t {
    Repeat,
    MirroredRepeat,
    ClampToEdge,
    ClampToBorder,
    MirroredClampToEdge
  };
  // In the order of VkCompareOp.
  enum class Comparison : uint8_t {
    Never,
    Less,
    Equal,
    LessOrEqual,
    Greater,
    NotEqual,
    GreaterOrEqual,
    Always
  };

  DescriptorSlot slot;
  bool magnifies_linearly = false;
  bool minifies_linearly = false;
  bool is_normalized = true;
  std::array<Wrap, 3> wraps = {};
  std::array<uint8_t, 4> border = {};  // Each is 0 or 1.
  // The nearest level between these is taken.
  float min_lod = 0;
  float max_lod = 1;
  std::optional<Comparison> comparison;
};

struct RunOptions {
  TargetEnv env = kDefaultTargetEnv;
  ValidateOptions validation;
  std::string entry_point;  // Empty for the first.
  // The bits of specialization constants, by SpecId.
  std::map<uint32_t, uint64_t> specialization;

  std::array<uint32_t, 3> workgroups = {1, 1, 1};
  uint32_t subgroup_size = 32;  // A power of two from 4 to 128.
  uint64_t max_steps = 1'000'000'000;

  // A buffer or an image that is not given is drawn from the seed, and has no end; so is what only
  // a driver could know, such as what a ray hits. Without this, those are faults.
  bool draws_inputs = true;
  std::vector<BoundBuffer> buffers;
  std::vector<BoundImage> images;
  std::vector<BoundSampler> samplers;
  std::span<const std::byte> push_constants;
  uint64_t seed = 1;

  // Called with each line of DebugPrintf.
  std::function<void(uint32_t invocation, std::string_view line)> on_print;
  // Called with each instruction that `traced_invocation` runs, and its result.
  std::function<void(std::string_view instruction, std::string_view value)> on_trace;
  uint32_t traced_invocation = 0;
};

struct RunReport {
  // What it wrote, other than to the buffers and images that were given.
  std::vector<NamedValue> outputs;
  // The places in those buffers where it left an undefined value.
  std::vector<std::string> undefined;
  std::optional<RunFault> fault;
  uint64_t steps = 0;  // About one for each instruction.
};

// Fails if the module is invalid or an option is wrong. A fault of the shader is in the report.
SPUR_API Result<RunReport> run(std::span<const uint32_t> module, const RunOptions& options = {});

}  // namespace spur
