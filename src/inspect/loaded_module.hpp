// A module in the IR that can still speak of its instructions as the input has them.
#pragma once

#include <string>

#include "ir/debug_info.hpp"
#include "ir/module.hpp"
#include "support/failure.hpp"
#include "text/friendly_names.hpp"

namespace spur::inspect {

class LoadedModule {
 public:
  // `words` must outlive it.
  explicit LoadedModule(std::span<const uint32_t> words);

  ir::Module& module() { return module_; }
  std::span<const uint32_t> words() const { return view_.words(); }

  // The instruction's place in the input. Nothing if it was made since.
  std::optional<size_t> index_of(ir::Inst inst) const;
  // Empty if it was made since.
  std::string assembly_of(ir::Inst inst) const;
  // As in "%main".
  std::string name_of(ir::Inst inst) const;

 private:
  binary::View view_;
  text::FriendlyNames names_;
  ir::Module module_;
};

// Fails with the validator's first error, if it has one.
void require_valid(std::span<const uint32_t> words);

// The module need not be valid. Only if `work` stumbles is the validator asked for the cause.
template <typename Work>
auto with_loaded_module(std::span<const uint32_t> words, Work&& work) {
  return catch_failures([&] {
    try {
      LoadedModule input(words);
      return work(input);
    } catch (const Failure& failure) {
      if (failure.diagnostic.kind == ErrorKind::Internal) require_valid(words);
      throw;
    }
  });
}

}  // namespace spur::inspect
