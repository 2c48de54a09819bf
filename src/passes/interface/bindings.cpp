#include "passes/interface/bindings.hpp"

#include <algorithm>
#include <tuple>

#include "analysis/static_use.hpp"
#include "edit/declarations.hpp"
#include "ir/ops.hpp"
#include "support/failure.hpp"

namespace spur::passes {

using namespace ir;

bool switch_descriptor_set(Module& module, uint32_t from, uint32_t to) {
  bool changed = false;
  for (const auto decoration : module.section<Annotation>(Section::Decorations)) {
    if (!decoration.is(Op::Decorate) ||
        Annotation(decoration).kind() != Decoration::DescriptorSet || decoration.value() != from)
      continue;
    decoration.set_value(to);
    changed = from != to;
  }
  return changed;
}

bool resolve_binding_conflicts(Module& module) {
  struct Claim {
    uint32_t set, binding;
    bool is_sampler;
    Handle variable;
    uint32_t entry_point;
  };
  Vec<Claim> claims;
  uint32_t entry_count = 0;
  for (const EntryPointUses& uses : variables_of_entry_points(module)) {
    for (const Inst used : uses.variables) {
      const auto set = decoration_value(used, Decoration::DescriptorSet);
      const auto binding = decoration_value(used, Decoration::Binding);
      const bool is_sampler = used.type().pointee().without_arrays().is(Op::TypeSampler);
      if (set && binding)
        claims.push_back({*set, *binding, is_sampler, used.handle(), entry_count});
    }
    ++entry_count;
  }
  std::ranges::sort(claims, {}, [](const Claim& claim) {
    return std::tuple(claim.set, claim.binding, claim.is_sampler, claim.variable);
  });

  // For each entry point, the set in the upper half and its first free binding in the lower.
  Vec<uint64_t> first_free(entry_count, 0);
  bool changed = false;
  for (const Claim* first = claims.begin(); first != claims.end();) {
    const Inst variable = module.at(first->variable);
    const Claim* last = first;
    uint64_t place = uint64_t{first->set} << 32 | first->binding;
    for (; last != claims.end() && last->variable == first->variable; ++last)
      place = std::max(place, first_free[last->entry_point]);
    if (place >> 32 != first->set)
      fail(ErrorKind::LimitExceeded, "no binding is left for {}", describe(variable));
    changed |= static_cast<uint32_t>(place) != first->binding;
    set_decoration_value(variable, Decoration::Binding, static_cast<uint32_t>(place));
    for (; first != last; ++first) first_free[first->entry_point] = place + 1;
  }
  return changed;
}

}  // namespace spur::passes
