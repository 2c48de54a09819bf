#include "passes/scalar/contraction.hpp"

#include "analysis/call_graph.hpp"

namespace spur::passes {
namespace {

using namespace ir;

// So many pay for the import of GLSL.std.450.
constexpr uint32_t kFewestForImport = 4;

bool can_absorb(Inst sum, Inst product, const fold::Folder& folder) {
  const uint32_t traits = sum.record().traits & kDecorationTraits;
  return product.is(Op::FMul) && product.has_one_use() && product.block() == sum.block() &&
         (traits & ~raw(Trait::RelaxedPrecision)) == 0 &&
         (product.record().traits & kDecorationTraits) == traits &&
         folder.grants(sum, fold::Freedom::Contract);
}

}  // namespace

bool contract_products(Module& module, const fold::Folder& folder) {
  if (!module.features.is_structured()) return false;
  struct Pair {
    Binary sum;
    uint32_t product;  // Which operand.
  };
  Vec<Pair> pairs;
  bool needs_import = true;
  for (const Function function : module.functions()) {
    for_each_inst(function, [&](Inst inst) {
      needs_import &= !is_glsl(inst.op());
      if (!inst.is(Op::FAdd) || !inst.type().lane_type().is_ieee_float()) return;
      for (const uint32_t side : {0, 1}) {
        if (can_absorb(inst, inst.operand(side), folder))
          return pairs.push_back({Binary(inst), side});
      }
    });
  }
  if (needs_import && pairs.size() < kFewestForImport) return false;
  for (const auto [sum, side] : pairs) {
    const Binary product(sum.operand(side));
    sum.rewrite(Op::GlslFma, {product.left(), product.right(), sum.operand(1 - side)});
    product.erase();
  }
  return !pairs.empty();
}

}  // namespace spur::passes
