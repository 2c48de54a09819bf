// Makes the validator's record of each instruction. Nothing is checked yet, so the loop needs no
// branch.
#include "validate/phases.hpp"

namespace spur::val {

void create_records(Module& module) {
  const std::span<const binary::InstView> sources = module.view.instructions();
  Inst* const nothing = module.by_index.extend(sources.size() + 1);
  *nothing = kNothing;
  module.insts = {nothing + 1, sources.size()};

  const uint32_t* links = module.view.ordinals().data() + binary::kHeaderWords;
  Inst* inst = nothing;
  uint32_t index = 0;
  for (const binary::InstView& source : sources) {
    const uint32_t word_count = source.word_count();
    // One by one, since a compiler would clear the whole before it filled in an initializer.
    (++inst)->op = source.op();
    inst->word_count = static_cast<uint16_t>(word_count);
    inst->first_operand = static_cast<uint8_t>(source.first_operand());
    inst->ext_set = source.ext_set();
    // Word 1 if there is a type, or else word 0.
    inst->type_link = nothing + links[(source.first_operand() + 1) / 4];
    inst->words = source.words().data();
    inst->links = links;
    inst->decorations = {};
    inst->roles = raw(Role::Ahead);
    inst->shape = inst->width = 0;
    inst->lanes = inst->block = inst->slot = 0;
    inst->contents = raw(Content::NoValues);
    inst->index = ++index;
    links += word_count;
  }
}

}  // namespace spur::val
