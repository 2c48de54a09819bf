// Tells from its first bytes what a file holds, so that the wrong kind is refused by name.
#pragma once

#include <string_view>

namespace spur::text {

std::string_view without_byte_order_mark(std::string_view text);

bool is_utf16(std::string_view contents);

// Whether `contents` begins with the magic number in either byte order, or is a piece of it.
bool is_binary(std::string_view contents);

// Whether `contents` begins like assembly, a hexadecimal dump or a shader's source code, or is
// UTF-16. The rest need not be right.
bool is_source_text(std::string_view contents);

// Throws a Failure for a binary, for UTF-16 and for a shader's source code.
void reject_unless_assembly(std::string_view contents);

}  // namespace spur::text
