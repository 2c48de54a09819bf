// Describes the global variables that are resources.
#pragma once

#include "reflect/types.hpp"

namespace spur::reflection {

struct FoundResource {
  const InstView* variable;
  const InstView* type;  // Of its contents.
  Reflection::Resource resource;
};

// In the order of the module.
std::vector<FoundResource> find_resources(const ModuleIndex& module, const Types& types);

// Whether a shader can write such a resource at all.
bool is_writable(Reflection::Resource::Kind kind);

}  // namespace spur::reflection
