#include "reduce/workbench.hpp"

#include <algorithm>

#include "ir/loader.hpp"
#include "ir/preamble.hpp"
#include "ir/writer.hpp"
#include "support/failure.hpp"

namespace spur::reduction {

using namespace ir;

Listing& Workbench::listing() { return listing_ ? *listing_ : listing_.emplace(view_); }

bool Workbench::load() {
  if (loaded_) return true;
  if (std::ranges::any_of(view_.instructions(), &binary::InstView::is_unknown)) return false;
  auto loaded = std::make_unique<Loaded>();
  try {
    ir::load(view_, loaded->module);
  } catch (const Failure&) {
    return false;
  }
  loaded->fillers.emplace(loaded->module);
  loaded->undef_guard.emplace(loaded->module, !allows_undef_);
  loaded_ = std::move(loaded);
  detach_group_targets();
  return true;
}

void Workbench::detach_group_targets() {
  for (const Inst inst : module().section(Section::Decorations)) {
    if (!inst.is(Op::GroupDecorate)) continue;
    loaded_->group_targets.emplace_back(inst, GroupDecoration(inst).targets());
    inst.set_operands({GroupDecoration(inst).group()});
  }
}

void Workbench::restore_group_targets() {
  for (const auto& [inst, targets] : std::exchange(loaded_->group_targets, {})) {
    for (const Operand target : targets) {
      if (!module().at(target.value).is_erased()) inst.append_operand(target);
    }
  }
}

CfgEditor& Workbench::cfg_editor(Function function) {
  if (cfg_editor_ && cfg_editor_->cfg().function() != function) commit_cfg_edits();
  return cfg_editor_ ? *cfg_editor_ : cfg_editor_.emplace(function);
}

void Workbench::commit_cfg_edits() {
  if (cfg_editor_) cfg_editor_->commit();
  cfg_editor_.reset();
}

void Workbench::defer(Inst subject, std::function<void()> repair) {
  if (loaded_->deferred_subjects.insert(subject)) repairs_.push_back(std::move(repair));
}

std::optional<std::vector<uint32_t>> Workbench::finish() {
  if (!loaded_ || !module().edited) return listing().write();
  commit_cfg_edits();
  for (const std::function<void()>& repair : repairs_) repair();
  restore_group_targets();
  if (!keeps_new_undefs_ && !loaded_->undef_guard->settle(fillers())) return std::nullopt;
  // Renumbering would lose the target function, so the id limit is left to the validator.
  std::vector<uint32_t> words = write(module(), UINT32_MAX);
  if (must_shrink_ && words.size() >= view_.words().size()) return std::nullopt;
  return words;
}

}  // namespace spur::reduction
