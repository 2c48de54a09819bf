#include "optimize/size_guard.hpp"

#include <algorithm>

#include "analysis/call_graph.hpp"
#include "ir/debug_info.hpp"
#include "ir/loader.hpp"
#include "ir/writer.hpp"

namespace spur {

SizeGuard::SizeGuard(ir::Module& module, std::span<const uint32_t> words)
    : module_(module), first_made_(module.end_handle()), before_(words) {
  if (words.empty()) before_ = written_ = ir::write(module, UINT32_MAX);
}

size_t SizeGuard::excess_words() const {
  return std::max(ir::write(module_, UINT32_MAX).size(), before_.size()) - before_.size();
}

// A variable loses all its values or none, since a debugger would show a stale one.
void SizeGuard::shed_debug_values(size_t words) const {
  constexpr uint32_t kLeadingWords = 5;
  struct Described {
    std::vector<ir::Inst> bindings;
    bool has_new_binding = false;
  };
  std::vector<Described> variables;
  ir::SideTable<uint32_t> ordinal(module_);
  for (const ir::Function function : module_.functions()) {
    ir::for_each_inst(function, [&](ir::Inst inst) {
      const auto binding = inst.as<ir::DebugBinding>();
      if (!binding) return;
      if (ordinal[binding.variable()] == 0) {
        variables.emplace_back();
        ordinal.set(binding.variable(), variables.size());
      }
      Described& variable = variables[ordinal[binding.variable()] - 1];
      variable.bindings.push_back(binding);
      variable.has_new_binding |= binding.handle() >= first_made_;
    });
  }
  std::ranges::stable_sort(variables, std::greater(),
                           [](const Described& variable) { return variable.bindings.size(); });
  size_t shed = 0;
  for (const Described& variable : variables) {
    if (shed >= words || !variable.has_new_binding) continue;
    for (const ir::Inst binding : variable.bindings) {
      shed += kLeadingWords + binding.operand_count();
      binding.erase();
    }
  }
}

void SizeGuard::undo_growth() {
  const size_t excess = excess_words();
  if (excess == 0) return;
  shed_debug_values(excess);
  if (excess_words() == 0) return;
  std::destroy_at(&module_);
  std::construct_at(&module_);
  ir::load(binary::View(before_), module_);
}

}  // namespace spur
