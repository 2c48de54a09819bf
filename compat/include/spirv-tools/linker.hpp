// The linker's C++ interface of SPIRV-Tools 2026.4, as Spur provides it.
#ifndef INCLUDE_SPIRV_TOOLS_LINKER_HPP_
#define INCLUDE_SPIRV_TOOLS_LINKER_HPP_

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "libspirv.hpp"

namespace spvtools {

// Each option matches a flag of spirv-link. Clients compile the layout in, so it is fixed.
class SPIRV_TOOLS_EXPORT LinkerOptions {
 public:
  bool GetCreateLibrary() const { return create_library_; }
  void SetCreateLibrary(bool on) { create_library_ = on; }

  bool GetVerifyIds() const { return verify_ids_; }
  void SetVerifyIds(bool on) { verify_ids_ = on; }

  bool GetAllowPartialLinkage() const { return allow_partial_linkage_; }
  void SetAllowPartialLinkage(bool on) { allow_partial_linkage_ = on; }

  bool GetUseHighestVersion() const { return use_highest_version_; }
  void SetUseHighestVersion(bool on) { use_highest_version_ = on; }

  bool GetAllowPtrTypeMismatch() const { return allow_pointer_mismatch_; }
  void SetAllowPtrTypeMismatch(bool on) { allow_pointer_mismatch_ = on; }

  // The tables' contents, not their paths.
  std::string GetFnVarTargetsCsv() const { return targets_; }
  void SetFnVarTargetsCsv(std::string csv) { targets_ = std::move(csv); }
  std::string GetFnVarArchitecturesCsv() const { return architectures_; }
  void SetFnVarArchitecturesCsv(std::string csv) { architectures_ = std::move(csv); }

  bool GetHasFnVarCapabilities() const { return require_capabilities_; }
  void SetHasFnVarCapabilities(bool on) { require_capabilities_ = on; }

  // The modules' names, for the tables and for messages.
  std::vector<std::string> GetInFiles() const { return names_; }
  void SetInFiles(std::vector<std::string> names) { names_ = std::move(names); }

 private:
  bool create_library_ = false;
  bool verify_ids_ = false;
  bool allow_partial_linkage_ = false;
  bool use_highest_version_ = false;
  bool allow_pointer_mismatch_ = false;
  std::string targets_;
  std::string architectures_;
  bool require_capabilities_ = false;
  std::vector<std::string> names_ = std::vector<std::string>(1);
};

// Errors and warnings go to the context's message consumer. The modules need not be valid.
SPIRV_TOOLS_EXPORT spv_result_t Link(const Context& context,
                                     const std::vector<std::vector<uint32_t>>& binaries,
                                     std::vector<uint32_t>* linked_binary,
                                     const LinkerOptions& options = LinkerOptions());
SPIRV_TOOLS_EXPORT spv_result_t Link(const Context& context, const uint32_t* const* binaries,
                                     const size_t* binary_sizes, size_t num_binaries,
                                     std::vector<uint32_t>* linked_binary,
                                     const LinkerOptions& options = LinkerOptions());

}  // namespace spvtools

#endif  // INCLUDE_SPIRV_TOOLS_LINKER_HPP_
