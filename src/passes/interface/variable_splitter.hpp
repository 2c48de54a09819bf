// Turns an aggregate that the pipeline sees into a variable for each element.
#pragma once

#include <map>
#include <string>

#include "ir/ops.hpp"

namespace spur::passes {

class VariableSplitter {
 public:
  // A per-vertex array stays around each element.
  VariableSplitter(ir::Variable whole, bool is_per_vertex);

  // Moves every access to the parts. Fails on an index that is not constant.
  void redirect_accesses();

  // Made on first request, with the decorations of the whole.
  ir::Variable part(uint32_t index);
  const std::map<uint32_t, ir::Variable>& parts() const { return parts_; }
  // Appends `suffix` to the name of the whole, if that has one.
  void name(ir::Variable part, const std::string& suffix) const;

 private:
  [[noreturn]] void refuse(std::string_view reason) const;
  [[noreturn]] void refuse_whole_use(ir::Inst user) const;
  void redirect(ir::Inst user);
  void redirect_chain(ir::AccessChain chain);
  void redirect_at_vertex(ir::Inst user, ir::Inst vertex);
  void access_each_vertex(ir::Inst access);
  void redirect_access(ir::Inst access, ir::Inst vertex);
  template <typename PointerTo>
  void access_each(ir::Inst access, uint32_t count, PointerTo&& pointer_to);

  ir::Module& module_;
  ir::Variable whole_;
  uint32_t level_;  // Which index of an access chain selects the part.
  ir::Type type_;
  std::map<uint32_t, ir::Variable> parts_;
};

}  // namespace spur::passes
