// Checks the logical layout of a module, an instruction at a time, and finds its functions, blocks,
// entry points and global variables.
#pragma once

#include "validate/module.hpp"
#include "validate/opcodes.hpp"

namespace spur::val {

class Placer {
 public:
  explicit Placer(Module& module);

  // Whether such an instruction may come next and changes nothing here, so that it needs no
  // place().
  bool is_plain(const OpcodeFacts& facts) const { return facts.plain_place == plain_place_; }
  void place(Inst& inst, const OpcodeFacts& facts);
  void finish();

  Section section() const { return section_; }
  // 0 outside functions.
  uint32_t block() const { return block_; }

 private:
  bool is_in_block() const { return plain_place_ == Section::Functions; }
  bool has_body() const { return block_ != function_->blocks.begin; }
  bool is_in_first_block() const { return block_ == function_->blocks.begin + 1; }

  void enter(Section section, const Inst& inst);
  void place_memory_model(const Inst& inst);
  void place_entry_point(const Inst& inst);
  void place_mode(const Inst& inst);

  void enter_globals_at_least(const Inst& inst);
  void place_anywhere(const Inst& inst);
  bool extends_prologue(const Inst& inst);
  void place_line(const Inst& inst);
  void place_global(Inst& variable);
  void place_local(const Inst& variable);
  void place_extended(Inst& inst);

  void require_block(const Inst& inst) const;
  void require_no_block(const Inst& inst) const;
  void require_gap(const Inst& inst) const;
  void place_stray_code(const Inst& inst) const;
  void place_phi(const Inst& phi);
  void place_call(const Inst& call);

  void begin_function(Inst& inst);
  void place_parameter(const Inst& parameter) const;
  void add_block(const Inst& label);
  void begin_block(Inst& label);
  void end_block(const Inst& terminator);
  void end_function(const Inst& inst);

  Module& module_;
  Section section_ = Section::Capabilities;
  // The section, except that among functions it is none between blocks.
  Section plain_place_ = Section::Capabilities;
  Function* function_ = nullptr;
  uint32_t block_ = 0;
  Inst* label_ = nullptr;  // The latest.
  const Inst* after_prologue_ = nullptr;
  uint32_t first_global_use_ = 0;  // Of this function.
  uint32_t local_variables_ = 0;
  bool has_memory_model_ = false;
};

}  // namespace spur::val
