// Makes the validator's record of each instruction, with its ids linked to their definitions.
// Nothing is checked yet, so these loops need hardly a branch.
#include "support/vectors.hpp"
#include "validate/opcodes.hpp"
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
    *inst++ = {.words = source.words().data(),
               .links = links,
               .type_link = links[source.type_id() != 0 ? 1 : 0],
               .op = source.op(),
               .word_count = static_cast<uint16_t>(source.word_count()),
               .first_operand = static_cast<uint8_t>(source.first_operand()),
               .ext_set = source.ext_set(),
               .roles = facts_of(source.op()).roles,
               .index = ++index};
    links += source.word_count();
  }
}

}  // namespace spur::val
