// The draft as the built-in finders know it. It offers the module in two forms, the IR and the
// listing, and makes each only when it is asked for.
#pragma once

#include "edit/cfg_editor.hpp"
#include "reduce/listing.hpp"
#include "reduce/undef_guard.hpp"

namespace spur::reduction {

class Workbench final : public Draft {
 public:
  Workbench(const binary::View& view, bool allows_undef)
      : view_(view), allows_undef_(allows_undef) {}

  std::list<Instruction>& instructions() override { return listing().instructions(); }
  Instruction* definition(uint32_t id) override { return listing().definition(id); }
  uint32_t new_id() override { return listing().new_id(); }

  const binary::View& view() const { return view_; }
  bool allows_undef() const { return allows_undef_; }

  // False if the loader refuses the module. The rest of this class needs it to be true.
  bool load();
  ir::Module& module() { return loaded_->module; }
  const Fillers& fillers() { return *loaded_->fillers; }

  // Repairs cost a walk of the function or the module, so a chunk's edits share them.
  // The editor is committed when that of another function is asked for.
  ir::CfgEditor& cfg_editor(ir::Function function);
  // Runs `repair` after the last edit. Later calls for the same `subject` are ignored.
  void defer(ir::Inst subject, std::function<void()> repair);

  // Until this is called, which finish() does, OpGroupDecorate has no targets. So a group neither
  // keeps a value alive nor passes to the one that replaces it.
  void restore_group_targets();

  // Otherwise the OpUndef that an edit brings in becomes a constant, where its type has one.
  void keep_new_undefs() { keeps_new_undefs_ = true; }
  void discard_unless_smaller() { must_shrink_ = true; }

  // The IR if that was edited, and else the listing. Nothing if the result is to be discarded.
  std::optional<std::vector<uint32_t>> finish();

 private:
  struct Loaded {
    ir::Module module;
    std::optional<Fillers> fillers;
    std::optional<UndefGuard> undef_guard;
    ir::InstSet deferred_subjects{module};
    std::vector<std::pair<ir::Inst, ir::OperandList>> group_targets;
  };

  Listing& listing();
  void detach_group_targets();
  void commit_cfg_edits();

  const binary::View& view_;
  bool allows_undef_;
  bool keeps_new_undefs_ = false;
  bool must_shrink_ = false;
  std::optional<Listing> listing_;
  std::unique_ptr<Loaded> loaded_;
  std::optional<ir::CfgEditor> cfg_editor_;
  std::vector<std::function<void()>> repairs_;
};

}  // namespace spur::reduction
