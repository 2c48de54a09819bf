// Hands each instruction to its chapter.
#include "validate/opcodes.hpp"
#include "validate/phases.hpp"
#include "validate/rules/chapters.hpp"

namespace spur::val {
namespace {

[[gnu::always_inline]] inline void dispatch(const Module& module, const Inst& inst,
                                            Chapter chapter) {
  switch (chapter) {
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
    case Chapter::AccessChain: return check_plain_access_chain(module, inst);
    case Chapter::Decorate: return check_decorate(module, inst);
    case Chapter::Extract: return check_extract(inst);
    case Chapter::Jump: return check_plain_branch(module, inst);
    case Chapter::Load: return check_load(module, inst);
    case Chapter::MemberDecorate: return check_member_decorate(module, inst);
    case Chapter::MemberName: return check_member_name(inst);
    case Chapter::Number: return check_number(inst);
    case Chapter::PointerType: return check_pointer_type(module, inst);
    case Chapter::Store: return check_store(module, inst);
    case Chapter::Variable: return check_variable(module, inst);
  }
}

// There is at least the memory model.
void dispatch_all(Module& module) {
  const std::span<const Inst> insts = module.insts;
  Chapter next = facts_of(insts.front().op).chapter;
  for (const Inst& inst : insts.first(insts.size() - 1)) {
    // A processor often guesses the next chapter wrong, and recovers sooner if it is at hand.
    const Chapter chapter = std::exchange(next, facts_of((&inst + 1)->op).chapter);
    module.attempt([&] { dispatch(module, inst, chapter); });
  }
  module.attempt([&] { check_instruction(module, insts.back()); });
}

}  // namespace

void check_instruction(const Module& module, const Inst& inst) {
  dispatch(module, inst, facts_of(inst.op).chapter);
}

void check_instructions(Module& module) {
  if (has_any(module.all_contents, Content::BFloat16, Content::Float8, Content::Microscaling)) {
    for (const Inst& inst : module.insts) {
      module.attempt([&] {
        check_instruction(module, inst);
        check_exotic_floats(inst);
      });
    }
  } else {
    dispatch_all(module);
  }
  check_unique_types(module);
  check_debug_lines(module);
  check_processing_textures(module);
}

}  // namespace spur::val
