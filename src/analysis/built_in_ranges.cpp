#include "analysis/built_in_ranges.hpp"

#include <algorithm>

#include "ir/side_table.hpp"

namespace spur::ir {
namespace {

// Larger ones count as unknown, so that a product of three cannot overflow.
constexpr uint64_t kMaxExtent = 1 << 20;

uint64_t known_extent(uint64_t extent) { return extent <= kMaxExtent ? extent : 0; }
uint64_t known_extent(Inst value) { return known_extent(index_value(value).value_or(0)); }

bool has_workgroups(ExecutionModel model) {
  using enum ExecutionModel;
  return one_of(model, GLCompute, Kernel, TaskNV, MeshNV, TaskEXT, MeshEXT);
}

}  // namespace

uint64_t BuiltInRanges::greatest(Load load, uint32_t lane) {
  Inst variable = load.pointer();
  if (const auto chain = variable.as<AccessChain>()) {
    if (chain.index_count() != 1) return UINT64_MAX;
    variable = chain.base();
    lane = index_value(chain.index(0)).value_or(UINT32_MAX);
  }
  const bool is_built_in = variable.is(Op::Variable) && variable.has(Trait::BuiltIn) &&
                           Variable(variable).storage() == StorageClass::Input;
  const Annotation decoration =
      is_built_in ? variable.decoration(Decoration::BuiltIn) : Annotation();
  if (!decoration || !decoration.has_argument()) return UINT64_MAX;
  // One less than an unknown size is no bound.
  switch (static_cast<BuiltIn>(decoration.value())) {
    case BuiltIn::LocalInvocationId: return lane < 3 ? workgroup_size()[lane] - 1 : UINT64_MAX;
    case BuiltIn::LocalInvocationIndex: {
      const Size& size = workgroup_size();
      return size[0] * size[1] * size[2] - 1;
    }
    default: return UINT64_MAX;
  }
}

// A WorkgroupSize constant overrides what the entry points declare. A module that is yet to be
// linked may get another of either.
const BuiltInRanges::Size& BuiltInRanges::workgroup_size() {
  if (workgroup_size_) return *workgroup_size_;
  Size& size = workgroup_size_.emplace();
  if (module_.features.has(Capability::Linkage)) return size;
  uint32_t overrides = 0;
  for (const Inst global : module_.globals()) {
    const Annotation decoration = global.has(Trait::BuiltIn) && !global.as<AnyVariable>()
                                      ? global.decoration(Decoration::BuiltIn)
                                      : Annotation();
    if (!decoration || decoration.is_of_member() ||
        decoration.value() != raw(BuiltIn::WorkgroupSize))
      continue;
    const bool is_listed = global.is(Op::ConstantComposite, Op::SpecConstantComposite) &&
                           global.operand_count() == size.size();
    for (uint32_t i = 0; i < size.size(); ++i)
      size[i] = is_listed && overrides == 0 ? known_extent(global.operand(i)) : 0;
    ++overrides;
  }
  if (overrides == 0) size = declared_size();
  return size;
}

BuiltInRanges::Size BuiltInRanges::declared_size() const {
  Size size = {1, 1, 1};
  InstSet sized(module_);
  for (const auto declaration : module_.section<ModeDeclaration>(Section::ExecutionModes)) {
    if (!one_of(declaration.mode(), ExecutionMode::LocalSize, ExecutionMode::LocalSizeId)) continue;
    sized.insert(declaration.function());
    for (uint32_t i = 0; i < size.size(); ++i) {
      const uint32_t at = ModeDeclaration::kFirstArgument + i;
      const uint64_t extent = declaration.is_id(at) ? known_extent(declaration.operand(at))
                                                    : known_extent(declaration.word(at));
      size[i] = size[i] == 0 || extent == 0 ? 0 : std::max(size[i], extent);
    }
  }
  for (const auto entry_point : module_.section<EntryPoint>(Section::EntryPoints)) {
    if (has_workgroups(entry_point.model()) && !sized.contains(entry_point.function())) return {};
  }
  return size;
}

}  // namespace spur::ir
