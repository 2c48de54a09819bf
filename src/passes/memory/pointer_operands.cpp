#include "passes/memory/pointer_operands.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/memory.hpp"
#include "edit/pointers.hpp"
#include "edit/values.hpp"
#include "ir/images.hpp"
#include "semantics/obligations.hpp"

namespace spur::passes {
namespace {

using namespace ir;

bool load_operand(Unary inst) {
  const Inst pointer = inst.input();
  if (!pointer.type().pointee() || !root_of(pointer).is(Op::Variable) ||
      !is_internal(pointer.type().storage()))
    return false;
  const Inst value = Builder::before(inst).load(pointer);
  copy_value_decorations(pointer, value);
  inst.set_input(value);
  return true;
}

bool fix_texel_pointer(TexelPointer texel) {
  const Inst image = texel.image();
  if (image.type().is_pointer()) return false;
  const Builder builder = Builder::before(texel);
  Inst pointer = pointer_behind(image, StorageClass::UniformConstant, builder);
  if (!pointer) {
    pointer = add_variable(texel.block().function(), image.type());
    builder.store(pointer, image);
  }
  texel.set_image(pointer);
  erase_if_unused(image);
  return true;
}

}  // namespace

bool load_pointer_operands(Module& module) {
  using enum Op;
  if (!module.may_contain(ImageTexelPointer, GlslInterpolateAtCentroid, GlslInterpolateAtSample,
                          GlslInterpolateAtOffset))
    return false;
  return rewrite_each_inst(module, [](Inst inst) {
    return (inst.is(ImageTexelPointer) || is_interpolation(inst.op())) && load_operand(Unary(inst));
  });
}

bool fix_texel_pointers(Module& module) {
  return module.may_contain(Op::ImageTexelPointer) && rewrite_each_inst(module, [](Inst inst) {
           return inst.is(Op::ImageTexelPointer) && fix_texel_pointer(TexelPointer(inst));
         });
}

}  // namespace spur::passes
