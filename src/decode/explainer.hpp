// Puts one record into words, with the help of the module that wrote it.
#pragma once

#include "binary/view.hpp"
#include "ir/module.hpp"
#include "spur/instrument.hpp"

namespace spur::decode {

class Explainer {
 public:
  // Throws a Failure if the module cannot be loaded.
  explicit Explainer(std::span<const uint32_t> module);

  // `record` has a payload. Nothing if it is neither an error nor a printf of this module.
  std::optional<ShaderRecord> explain(std::span<const uint32_t> record);

 private:
  // Null unless that is an instruction of a function, in a module that is not yet instrumented.
  ir::Inst instruction_at(uint32_t position);
  std::optional<std::string> print_by_format(std::span<const uint32_t> payload);

  binary::View view_;
  ir::Module module_;
  bool writes_errors_ = false;
  bool writes_printf_ = false;
};

}  // namespace spur::decode
