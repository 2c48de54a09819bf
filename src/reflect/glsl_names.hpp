// Types, formats and stages as GLSL and its tools spell them.
#pragma once

#include "reflect/module_index.hpp"

namespace spur::reflection {

// Of a type that is no array and no pointer.
std::string glsl_name(const ModuleIndex& module, const InstView& type);

// Empty for Unknown.
std::string glsl_name(ImageFormat format);

// The usual extension of its files.
std::string_view glsl_name(ExecutionModel model);

}  // namespace spur::reflection
