#pragma once

#include <map>
#include <string_view>

#include "ir/module.hpp"
#include "text/numbers.hpp"

namespace spur::passes {

// Of an integer or a floating-point type.
text::NumberType number_type_of(ir::Type type);

// Of a scalar specialization constant. Bits beyond its width are dropped.
bool set_default(ir::Inst constant, uint64_t bits);

// By SpecId. A value is a number as in assembly, true or false, or a bit pattern: "!" and its
// 32-bit words, low first, with commas between them.
using DefaultValues = std::map<uint32_t, std::string_view>;

// `text` holds <id>:<value> pairs with white space between them. Throws a Failure otherwise.
DefaultValues parse_default_values(std::string_view text);

// Those of `values` that no constant of the module has.
std::vector<uint32_t> absent_spec_ids(ir::Module& module, DefaultValues values);

// Ids that the module lacks are passed over. Throws a Failure if a value does not suit its type.
bool set_default_values(ir::Module& module, const DefaultValues& values);

}  // namespace spur::passes
