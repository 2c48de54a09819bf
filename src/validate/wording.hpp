// Words for the things that messages mention.
#pragma once

#include <string>

#include "binary/view.hpp"
#include "validate/inst.hpp"
#include "validate/stages.hpp"

namespace spur::val {

std::string with_article(const std::string& noun);
// As in "a 3-component vector of 32-bit floats".
std::string in_words(Pattern pattern);
// As in "Fragment or GLCompute".
std::string in_words(Stages stages);
// The opcode, or the name of the extended instruction.
std::string_view instruction_name(const binary::InstView& inst);
// What the grammar calls the operand at word `position`.
std::string_view operand_name(const binary::View& view, const binary::InstView& inst,
                              uint32_t position);

}  // namespace spur::val
