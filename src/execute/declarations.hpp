// A module's types, constants and global variables, with its specialization constants fixed. It
// also deals out the registers: SPIR-V has no recursion, so each value has one place for a run.
#pragma once

#include <deque>
#include <map>

#include "execute/annotations.hpp"
#include "execute/instruction.hpp"

namespace spur::execute {

// The bits of each constant that does not keep its default, by SpecId.
using Specialization = std::map<uint32_t, uint64_t>;

struct Variable {
  uint32_t id;
  StorageClass storage;
  const Type* type;  // Of its contents. Null if it is untyped and does not say.
  Register pointer;
  const binary::InstView* initializer;
};

// All its functions throw a Halt for what the interpreter cannot hold.
class Declarations {
 public:
  // The module must be valid, and outlive this.
  Declarations(const binary::View& view, const Annotations& annotations,
               const Specialization& specialization);

  const binary::View& view() const { return view_; }
  const Annotations& annotations() const { return annotations_; }
  bool has(Capability capability) const { return capabilities_.contains(capability); }
  std::span<const Variable> global_variables() const { return variables_; }
  // The constants that can be computed only once the variables have their addresses.
  std::span<const Instruction> address_constants() const { return address_constants_; }
  // As every invocation starts: with the constants in place.
  const std::vector<Cell>& registers() const { return registers_; }

  // Whether Function and Private variables are cells among the registers, and pointers to them
  // numbers of registers. Otherwise they are bytes, like all other memory.
  bool is_in_registers(StorageClass storage) const;
  uint32_t pointer_width() const { return pointer_width_; }
  // An address is an object's number above this many bits of offset.
  uint32_t offset_bits() const { return pointer_width_ == 32 ? 20 : 40; }

  // Null unless `id` is a type.
  const Type* type(uint32_t id) const;
  // The value's type and registers, which it gets when it is first asked for.
  Operand value(uint32_t id);
  // Of a value that has been asked for.
  Register register_of(uint32_t id) const { return definitions_[view_.ordinal_of(id)].first; }
  Register allocate(uint32_t cells);
  Register add_constant(uint64_t bits);
  uint64_t constant(uint32_t id) { return registers_[value(id).first].bits; }
  Variable variable(const binary::InstView& inst);
  // Leaves out the operands that are labels, functions, strings or sets.
  Instruction resolve(const binary::InstView& inst);

 private:
  struct Definition {
    Type* type = nullptr;  // For a type, itself.
    Register first = 0;
    bool is_address = false;  // A global variable, or a constant that is made from one.
  };

  Definition& definition(uint32_t id) { return definitions_[view_.ordinal_of(id)]; }
  Type& type_slot(uint32_t id);
  void declare_type(const binary::InstView& inst);
  void declare_sequence(Type& type, uint32_t element_id, uint64_t count);
  void declare_struct(Type& type, const binary::InstView& inst);
  std::optional<uint64_t> distance(uint32_t target, Decoration literal, Decoration id,
                                   uint32_t member = Annotations::kWhole);
  void declare_constant(const binary::InstView& inst, const Specialization& specialization);
  bool names_address(const binary::InstView& inst);
  void choose_local_memory();

  const binary::View& view_;
  const Annotations& annotations_;
  CapabilitySet capabilities_;
  uint32_t pointer_width_ = 64;
  bool has_addresses_ = false;
  bool keeps_locals_in_registers_ = true;
  std::deque<Type> types_;
  std::vector<Definition> definitions_;  // By ordinal.
  std::vector<Cell> registers_ = {kUndefinedCell};
  std::vector<Variable> variables_;
  std::vector<Instruction> address_constants_;
};

}  // namespace spur::execute
