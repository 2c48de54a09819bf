// The flags that fit a module to what a device offers or demands.
#include "optimize/pass_table.hpp"
#include "optimize/table/adapters.hpp"
#include "passes/module/amd_extensions.hpp"
#include "passes/module/memory_model.hpp"
#include "passes/module/precision.hpp"
#include "passes/module/robust_access.hpp"

namespace spur {
namespace {

using namespace passes;

constexpr PassInfo kPortabilityRows[] = {
    demanded({"--amd-ext-to-khr",
              "Replace AMD's ballot, GCN and trinary min-max instructions by portable ones.",
              on_module<replace_amd_extensions>}),
    demanded({"--convert-relaxed-to-half",
              "Do RelaxedPrecision scalar and vector arithmetic in 16 bits.",
              on_module<convert_relaxed_to_half>}),
    demanded({"--graphics-robust-access",
              "Clamp indexes and texel pointer coordinates to their bounds.",
              on_module<clamp_accesses>}),
    demanded({"--relax-float-ops", "Decorate operations on 32-bit floats with RelaxedPrecision.",
              on_functions<relax_float_operations>}),
    demanded({"--upgrade-memory-model",
              "Move from the Logical GLSL450 memory model to the Vulkan one.",
              on_module<upgrade_memory_model>}),
};

}  // namespace

std::span<const PassInfo> portability_rows() { return kPortabilityRows; }

}  // namespace spur
