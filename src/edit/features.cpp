#include "edit/features.hpp"

#include "ir/preamble.hpp"

namespace spur::ir {
namespace {

// Which they are depends on the capabilities and the extensions.
void find_storage_only_types(Module& module) {
  for (const Type type : module.section<Type>(Section::Globals)) {
    if (!is_type(type.op())) continue;
    type.edit().traits &= ~raw(Trait::StorageOnly);
    module.derive_type_traits(type);
  }
}

}  // namespace

void require(Module& module, Capability capability) {
  if (module.features.has(capability)) return;
  module.add(Section::Capabilities, Op::Capability, {}, {literal(capability)});
  grammar::declare(module.features.capabilities, capability);
  if (one_of(capability, Capability::Float16, Capability::Int16, Capability::Int8))
    find_storage_only_types(module);
}

void require(Module& module, Extension extension) {
  if (module.features.has(extension)) return;
  module.add(Section::Extensions, Op::Extension, {}, string_operands(grammar::name(extension)));
  module.features.extensions.insert(extension);
}

bool remove_extension(Module& module, Extension extension) {
  if (!module.features.has(extension)) return false;
  module.features.extensions = {};
  for (const Inst declaration : module.section(Section::Extensions)) {
    if (!declaration.is(Op::Extension)) continue;
    const std::optional<Extension> known = grammar::find_extension(Text(declaration).text());
    if (known == extension) {
      declaration.erase();
    } else if (known) {
      module.features.extensions.insert(*known);
    }
  }
  if (one_of(extension, Extension::SPV_AMD_gpu_shader_int16,
             Extension::SPV_AMD_gpu_shader_half_float))
    find_storage_only_types(module);
  return true;
}

void remove_capabilities(Module& module, const CapabilitySet& removed) {
  module.features.capabilities = {};
  for (const Inst declaration : module.section(Section::Capabilities)) {
    if (!declaration.is(Op::Capability)) continue;
    const auto capability = CapabilityDeclaration(declaration).capability();
    if (removed.contains(capability)) {
      declaration.erase();
    } else {
      grammar::declare(module.features.capabilities, capability);
    }
  }
  find_storage_only_types(module);
}

}  // namespace spur::ir
