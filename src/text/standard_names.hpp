// The friendly names that depend on nothing else in the module.
#pragma once

#include "binary/view.hpp"
#include "text/text_buffer.hpp"

namespace spur::text {

// Empty for a built-in that gives its variable no name.
std::string_view built_in_name(BuiltIn built_in);

// Writes nothing unless `inst` declares a type that is made of no other.
void print_simple_type_name(const binary::InstView& inst, TextBuffer& out);

}  // namespace spur::text
