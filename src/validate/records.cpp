// Makes the validator's record of each instruction, with its ids linked to their definitions.
// Nothing is checked yet, so these loops need hardly a branch.
#include "support/vectors.hpp"
#include "validate/phases.hpp"

namespace spur::val {
namespace {

void link_ids(std::span<const uint32_t> ordinals, const Inst* insts, const Inst** links) {
  run_vectorized([=] {
    for (size_t at = 0; at < ordinals.size(); ++at)
      links[at] = ordinals[at] != 0 ? insts + (size_t{ordinals[at]} - 1) : &kNothing;
  });
}

}  // namespace

void create_records(Module& module) {
  const std::span<const binary::InstView> sources = module.view.instructions();
  const std::span<const uint32_t> ordinals = module.view.ordinals();
  Inst* inst = module.insts.extend(sources.size());
  const Inst** links = module.links.extend(ordinals.size());
  link_ids(ordinals, inst, links);

  links += binary::kHeaderWords;
  uint32_t index = 0;
  for (const binary::InstView& source : sources) {
    const uint32_t word_count = source.word_count();
    // One by one, since a compiler would clear the whole before it filled in an initializer.
    inst->op = source.op();
    inst->word_count = static_cast<uint16_t>(word_count);
    inst->first_operand = static_cast<uint8_t>(source.first_operand());
    inst->ext_set = source.ext_set();
    inst->type_link =
        links[(source.first_operand() + 1) / 4];  // Word 1 if there is a type, or else 0.
    inst->words = source.words().data();
    inst->links = links;
    inst->decorations = {};
    inst->roles = raw(Role::Ahead);
    inst->shape = inst->width = 0;
    inst->lanes = inst->block = inst->slot = 0;
    inst->contents = raw(Content::NoValues);
    inst->index = ++index;
    ++inst;
    links += word_count;
  }
}

}  // namespace spur::val
