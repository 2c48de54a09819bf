#include "optimize/recipes.hpp"

#include "analysis/call_graph.hpp"
#include "analysis/cfg.hpp"
#include "analysis/inst_effects.hpp"
#include "analysis/unresolved_resources.hpp"
#include "edit/returns.hpp"
#include "optimize/inline_policies.hpp"
#include "optimize/observer.hpp"
#include "optimize/size_estimates.hpp"
#include "passes/control/interlock.hpp"
#include "passes/control/wrap_kills.hpp"
#include "passes/interface/flatten_descriptors.hpp"
#include "passes/interface/interface_variables.hpp"
#include "passes/interface/interpolation.hpp"
#include "passes/memory/block_loads.hpp"
#include "passes/memory/call_arguments.hpp"
#include "passes/memory/pointer_operands.hpp"
#include "passes/memory/pointer_types.hpp"
#include "passes/memory/private_to_local.hpp"
#include "passes/memory/resource_phis.hpp"
#include "passes/memory/unread_globals.hpp"
#include "passes/memory/value_parameters.hpp"
#include "passes/module/compact_constants.hpp"
#include "passes/module/dead_globals.hpp"
#include "passes/module/dead_members.hpp"
#include "passes/module/duplicates.hpp"
#include "passes/module/forward_references.hpp"
#include "passes/module/needless_words.hpp"
#include "passes/module/null_zeros.hpp"
#include "passes/module/trim_capabilities.hpp"
#include "passes/scalar/contraction.hpp"

namespace spur {
namespace {

using namespace passes;

// The stages that recipes are made of.
class Recipe {
 public:
  explicit Recipe(PassContext& context) : context_(context), module_(context.module) {
    step("dead functions", remove_dead_functions);
  }

  bool changed() const { return changed_; }

  template <typename Work>
  bool step(std::string_view name, Work&& work) {
    return note(context_.observer.step(name, module_, [&] { return work(module_); }));
  }

  void inline_calls(Inlining inlining, CleanerPolicy cleaning) {
    if (!module_.may_contain(Op::FunctionCall)) return;
    step("wrap kills", wrap_kills);
    step("inline", [&](ir::Module&) { return inline_and_clean(context_, inlining, cleaning); });
    step("dead functions", remove_dead_functions);
  }

  void localize_globals() {
    step("unread globals", remove_stores_to_unread_globals);
    step("private to local",
         [&](ir::Module& module) { return localize_private_variables(module, context_.settings); });
  }

  void clean_functions(CleanerPolicy policy) {
    FunctionCleaner cleaner(context_, policy);
    for (const ir::Function function : module_.functions()) {
      if (!function.entry()) continue;
      note(cleaner.clean(function));
      if (policy.finishes) ir::Cfg::discard(function);
    }
  }

  void sweep() {
    step("dead functions", remove_dead_functions);
    step("dead globals",
         [&](ir::Module& module) { return remove_dead_globals(module, context_.settings); });
  }

 private:
  // A later step may write the module.
  bool note(bool changed) {
    changed_ |= changed;
    module_.edited |= changed;
    return changed;
  }

  PassContext& context_;
  ir::Module& module_;
  bool changed_ = false;
};

std::unique_ptr<ir::Module> copy_of(const ir::Module& module) {
  auto copy = std::make_unique_for_overwrite<ir::Module>();
  copy->assign(module);
  return copy;
}

bool has_calls(ir::Module& module) {
  for (const ir::Function function : module.functions()) {
    if (ir::count_calls(function) > 0) return true;
  }
  return false;
}

// How much of a callee folds away, once its arguments and the Private variables are known, shows
// only by trying.
bool inline_the_rest_if_smaller(PassContext& context, CleanerPolicy cleaning) {
  constexpr uint32_t kMostGrowth = 16;
  ir::Module& module = context.module;
  if (!has_calls(module) || !inlines_within(module, kMostGrowth)) return false;
  const std::unique_ptr<ir::Module> with_calls = copy_of(module);
  Recipe trial(context);
  trial.inline_calls(Inlining::Everything, cleaning);
  trial.localize_globals();
  trial.clean_functions(cleaning);
  trial.sweep();
  if (code_words(module) < code_words(*with_calls)) return true;
  module.assign(*with_calls);
  return false;
}

bool may_return_one_of_several_resources(ir::Module& module) {
  for (const ir::Function function : module.functions()) {
    if (function.entry() && !ir::can_join_in_phi(function.return_type()) &&
        ir::has_early_return(function))
      return true;
  }
  return false;
}

bool legalize(PassContext& context, bool merges_returned_resources) {
  const CleanerPolicy cleaning{.unrolling = Unrolling::Legalizing,
                               .legalizes = true,
                               .merges_returned_resources = merges_returned_resources};
  Recipe recipe(context);
  Retyping pointers{.unsettled = true};
  const auto retype = [&](ir::Module& module) {
    return (pointers = fix_pointer_types(module)).changed;
  };
  const auto mend_pointers = [&] {
    const bool retyped = pointers.unsettled && recipe.step("pointer types", retype);
    return recipe.step("pointer operands", load_pointer_operands) || retyped;
  };
  recipe.inline_calls(Inlining::ForSpeed, cleaning);
  mend_pointers();
  recipe.localize_globals();
  if (context.module.may_contain(Op::FunctionCall)) recipe.step("arguments", fix_call_arguments);
  recipe.clean_functions(cleaning);
  // Promotion has put real resources where the front end had stand-ins.
  if (mend_pointers()) recipe.clean_functions(cleaning);
  recipe.step("texel pointers", fix_texel_pointers);
  recipe.step("descriptor arrays", [](ir::Module& module) {
    return flatten_descriptor_arrays(module, OnObstacle::Skip);
  });
  recipe.step("resource phis", spill_resource_phis);
  recipe.step("interpolants", fix_interpolants);
  recipe.step("interlocks", place_interlocks);
  if (!context.settings.preserve_interface) recipe.step("interfaces", prune_interfaces);
  recipe.sweep();
  recipe.step("forward references", fix_forward_references);
  return recipe.changed();
}

}  // namespace

bool optimize_for_speed(PassContext& context) {
  Recipe recipe(context);
  recipe.inline_calls(Inlining::ForSpeed, {});
  recipe.localize_globals();
  recipe.clean_functions({.finishes = true});
  recipe.sweep();
  return recipe.changed();
}

bool optimize_for_size(PassContext& context) {
  constexpr CleanerPolicy kCleaning{
      .unrolling = Unrolling::Shrinking, .saves_size = true, .finishes = true};
  Recipe recipe(context);
  const auto merge_duplicates = [&] {
    return recipe.step("duplicates", [](ir::Module& module) {
      return remove_duplicates(module, StructNames::Respected);
    });
  };
  merge_duplicates();
  recipe.inline_calls(Inlining::ForSize, kCleaning);
  // A callee may now shrink to less than its calls.
  if (recipe.step("value parameters", pass_parameters_by_value))
    recipe.inline_calls(Inlining::ForSize, kCleaning);
  recipe.localize_globals();
  recipe.clean_functions(kCleaning);
  recipe.sweep();
  const bool inlined = inline_the_rest_if_smaller(context, kCleaning);
  const auto remove_members = [](ir::Module& module) {
    return remove_dead_members(module, NestedStructs::KeepTheirLayout);
  };
  if (recipe.step("dead members", remove_members)) recipe.sweep();
  recipe.step("layouts", remove_unused_layouts);
  // Each of these may make values equal, or cheap enough to run unconditionally.
  bool exposed = merge_duplicates();
  exposed |= recipe.step("block loads", load_blocks_whole);
  if (exposed) recipe.sweep();
  if (recipe.step("constants", compact_constants) || exposed) {
    recipe.clean_functions(kCleaning);
    recipe.sweep();
    if (recipe.step("constants", compact_constants)) recipe.sweep();
  }
  recipe.step("contraction", [&](ir::Module& module) {
    return contract_products(module, fold::Folder(module, context.settings.strict_float));
  });
  recipe.step("default operands", remove_default_operands);
  recipe.step("null constants", shorten_zeros);
  recipe.step("capabilities", trim_capabilities);
  recipe.step("extensions", remove_core_extensions);
  recipe.step("dead imports", remove_dead_imports);
  return recipe.changed() || inlined;
}

bool legalize_hlsl(PassContext& context) {
  ir::Module& module = context.module;
  if (!may_return_one_of_several_resources(module)) return legalize(context, true);
  // As a call, that choice is valid. Inlined, it is only if it turns out to be no choice.
  const std::unique_ptr<ir::Module> original = copy_of(module);
  const bool changed = legalize(context, true);
  if (!ir::find_unresolved_resource(module)) return changed;
  module.assign(*original);
  return legalize(context, false);
}

}  // namespace spur
