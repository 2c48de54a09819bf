// A valid module that is to be run, and how its instructions are shown to people.
#pragma once

#include "execute/entry_point.hpp"
#include "execute/inputs.hpp"
#include "spur/execute.hpp"
#include "text/friendly_names.hpp"

namespace spur::execute {

class Subject {
 public:
  // Throws a Failure if the module is invalid. `words` must outlive this.
  Subject(std::span<const uint32_t> words, TargetEnv env, const ValidateOptions& validation);

  const binary::View& view() const { return view_; }
  const Annotations& annotations() const { return annotations_; }
  std::span<const EntryPoint> entry_points() const { return entry_points_; }
  void keep_only_entry_point(ExecutionModel model, std::string_view name) {
    std::erase_if(entry_points_,
                  [&](const EntryPoint& each) { return each.model != model || each.name != name; });
  }
  Dictionary dictionary() const;

  // Instructions are named by their index.
  std::string text_of(uint32_t instruction) const;
  // Nothing for UINT32_MAX.
  std::optional<CodePlace> place_of(uint32_t instruction) const;
  RunFault fault_of(const Halt& halt) const;

 private:
  binary::View view_;
  Annotations annotations_;
  std::vector<EntryPoint> entry_points_;
  mutable std::optional<text::FriendlyNames> names_;
};

}  // namespace spur::execute
