// The linker's C++ interface.
#include "spirv-tools/linker.hpp"

#include "adapter.hpp"
#include "spur/link.hpp"

namespace spvtools {
namespace {

spur::LinkOptions convert(const LinkerOptions& options, const MessageConsumer& consumer) {
  return {
      .create_library = options.GetCreateLibrary(),
      .allow_partial_linkage = options.GetAllowPartialLinkage(),
      .allow_pointer_mismatch = options.GetAllowPtrTypeMismatch(),
      .use_highest_version = options.GetUseHighestVersion(),
      .verify_ids = options.GetVerifyIds(),
      .variants = {options.GetFnVarTargetsCsv(), options.GetFnVarArchitecturesCsv(),
                   options.GetHasFnVarCapabilities()},
      .on_warning = spur::compat::warnings_to(consumer),
  };
}

spv_result_t to_result(spur::ErrorKind kind) {
  switch (kind) {
    case spur::ErrorKind::InvalidModule: return SPV_ERROR_INVALID_BINARY;
    case spur::ErrorKind::InvalidArgument: return SPV_ERROR_FNVAR;
    default: return spur::compat::to_c(kind);
  }
}

spv_result_t link(spv_const_context context, std::vector<spur::LinkInput> inputs,
                  std::vector<uint32_t>* linked_binary, const LinkerOptions& options) {
  if (!context || !linked_binary) return SPV_ERROR_INVALID_POINTER;
  const std::vector<std::string> names = options.GetInFiles();
  for (size_t i = 0; i < std::min(inputs.size(), names.size()); ++i) inputs[i].name = names[i];
  auto result = spur::link(inputs, convert(options, context->consumer));
  if (!result) {
    spur::compat::tell(context->consumer, result.error());
    return to_result(result.error().kind);
  }
  *linked_binary = std::move(*result);
  return SPV_SUCCESS;
}

}  // namespace

spv_result_t Link(const Context& context, const std::vector<std::vector<uint32_t>>& binaries,
                  std::vector<uint32_t>* linked_binary, const LinkerOptions& options) {
  std::vector<spur::LinkInput> inputs;
  for (const std::vector<uint32_t>& binary : binaries) inputs.push_back({binary});
  return link(context.CContext(), std::move(inputs), linked_binary, options);
}

spv_result_t Link(const Context& context, const uint32_t* const* binaries,
                  const size_t* binary_sizes, size_t num_binaries,
                  std::vector<uint32_t>* linked_binary, const LinkerOptions& options) {
  std::vector<spur::LinkInput> inputs;
  for (size_t i = 0; i < num_binaries; ++i) inputs.push_back({{binaries[i], binary_sizes[i]}});
  return link(context.CContext(), std::move(inputs), linked_binary, options);
}

}  // namespace spvtools
