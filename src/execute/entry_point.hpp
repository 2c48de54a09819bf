// Where a run can begin, and what its execution modes say.
#pragma once

#include <array>

#include "execute/declarations.hpp"

namespace spur::execute {

struct EntryPoint {
  bool has_workgroups() const;
  // Its invocations write one set of outputs between them.
  bool shares_outputs() const;

  std::string name;
  // An exported function counts as a kernel.
  ExecutionModel model = ExecutionModel::Kernel;
  uint32_t function = 0;
  std::span<const uint32_t> interface;
};

// The entry points; in a library, which has none, the exported functions.
std::vector<EntryPoint> entry_points_of(const binary::View& view, const Annotations& annotations);

class Modes {
 public:
  Modes(Declarations& declarations, const EntryPoint& entry_point);

  // For a tessellation control shader, its patch.
  std::array<uint32_t, 3> workgroup_size() const { return workgroup_size_; }
  // Whether using an input makes the shader run for each sample.
  bool shades_samples() const { return shades_samples_; }
  FloatLicence licence_of(const Instruction& inst, uint32_t result_id) const;

 private:
  struct Controls {
    FloatLicence licence;
    std::optional<uint32_t> default_flags;
  };

  void read_mode(Declarations& declarations, const binary::InstView& mode);

  const Annotations& annotations_;
  std::array<uint32_t, 3> workgroup_size_ = {1, 1, 1};
  Controls controls_[3];  // For 16, 32 and 64 bits.
  bool has_default_flags_ = false;
  bool shades_samples_ = false;
};

}  // namespace spur::execute
