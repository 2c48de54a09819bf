// Hands each instruction to its chapter.
#include "validate/opcodes.hpp"
#include "validate/phases.hpp"
#include "validate/rules/chapters.hpp"

namespace spur::val {

void check_instruction(const Module& module, const Inst& inst) {
  switch (facts_of(inst.op).chapter) {
    case Chapter::None: return;
    case Chapter::Annotation: return check_annotation(module, inst);
    case Chapter::Arithmetic: return check_arithmetic(module, inst);
    case Chapter::Atomic: return check_atomic(module, inst);
    case Chapter::Composite: return check_composite(module, inst);
    case Chapter::Constant: return check_constant(module, inst);
    case Chapter::ControlFlow: return check_branch(module, inst);
    case Chapter::Conversion: return check_conversion(module, inst);
    case Chapter::Cooperative: return check_cooperative(module, inst);
    case Chapter::Debug: return check_debug(module, inst);
    case Chapter::Extended: return check_extended(module, inst);
    case Chapter::Function: return check_function(module, inst);
    case Chapter::Group: return check_group(module, inst);
    case Chapter::Image: return check_image(module, inst);
    case Chapter::Kernel: return check_kernel(module, inst);
    case Chapter::Logic: return check_logic(module, inst);
    case Chapter::Memory: return check_memory(module, inst);
    case Chapter::Mode: return check_mode(module, inst);
    case Chapter::RayTracing: return check_ray_tracing(module, inst);
    case Chapter::Stage: return check_stage_instruction(module, inst);
    case Chapter::Tensor: return check_tensor(module, inst);
    case Chapter::Types: return check_type(module, inst);
  }
}

void check_instructions(Module& module) {
  const bool has_exotic_floats =
      has_any(module.all_contents, Content::BFloat16, Content::Float8, Content::Microscaling);
  for (const Inst& inst : module.insts) {
    module.attempt([&] {
      check_instruction(module, inst);
      if (has_exotic_floats) check_exotic_floats(inst);
    });
  }
  check_unique_types(module);
  check_debug_lines(module);
  check_processing_textures(module);
}

}  // namespace spur::val
