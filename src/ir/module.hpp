// A SPIR-V module that can be edited: its sections, its globals and its annotations.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ir/inst.hpp"
#include "support/hash_index.hpp"

namespace spur::ir {

class Constant;

// What the module declares about itself.
struct Features {
  uint32_t version = 0;
  CapabilitySet capabilities;  // With those that are implied.
  ExtensionSet extensions;
  bool has_unmodelled_extension = false;  // See is_understood().
  bool has_volatile_decoration = false;
  bool has_coherent_decoration = false;
  bool has_invariant_decoration = false;
  bool has_fragment_shader = false;
  bool has_debug_info = false;  // Imports one of the sets with scopes and variables.
  // Merges and call returns are then observable through subgroup operations.
  bool reconverges_maximally = false;
  // In a kernel a merge instruction is only a hint, except while this is set: each OpLoopMerge then
  // describes its loop exactly.
  bool has_exact_loops = false;
  AddressingModel addressing = AddressingModel::Logical;

  bool has(Capability capability) const { return capabilities.contains(capability); }
  bool has(Extension extension) const { return extensions.contains(extension); }
  bool is_at_least(uint32_t minor) const { return version >= (1U << 16 | minor << 8); }
  // Shaders must have structured control flow; kernels need not.
  bool is_structured() const { return has(Capability::Shader); }
};

// Something derived from the module and kept with it, by a layer that the IR does not know.
struct Attachment {
  virtual ~Attachment() = default;
};

// The storage of one SideTable, kept for the next.
struct SideStorage {
  // Of this size, so that a handle is also its cell's offset in bytes.
#pragma pack(push, 2)
  struct Cell {
    uint16_t epoch;
    uint32_t value;
  };
#pragma pack(pop)
  static_assert(sizeof(Cell) == kHandleStep);

  // Holds the keys beyond `cells`, until so many have been stored that more cells are cheaper.
  struct Overflow {
    struct Entry {
      Handle key;
      uint32_t value;
    };
    HashIndex index;
    Vec<Entry> entries;
    uint16_t epoch = 0;
    uint32_t stores = 0;
  };

  Vec<Cell, 640> cells;
  std::unique_ptr<Overflow> overflow;
  uint16_t epoch = 0;
  SideStorage* next_free = nullptr;
};

// What only saves time. A copy of a module starts without it.
struct Caches {
  Caches() {
    for (SideStorage& storage : first_side_storage)
      storage.next_free = std::exchange(free_side_storage, &storage);
  }
  Caches(const Caches&) = delete;
  Caches& operator=(const Caches& other) {
    if (this != &other) cfgs.clear();
    return *this;
  }

  std::vector<std::unique_ptr<Attachment>> cfgs;
  // Few passes need more than these at once.
  SideStorage first_side_storage[10];
  std::vector<std::unique_ptr<SideStorage>> more_side_storage;
  SideStorage* free_side_storage = nullptr;
};

// A rewrite that was asked for and would pass a limit. The user is told if `subject`, which is in a
// function, lasts to the end of the run.
struct Refusal {
  Inst subject;
  std::string message;
};

class Module : public Graph {
 public:
  // Becomes a copy of `other`, at the cost of copying its arrays. Handles name the same
  // instructions in both. No Cfg of this module may be in use.
  void assign(const Module& other);

  Inst at(Handle handle) { return {this, handle}; }
  template <typename Cursor = Inst>
  Children<Cursor> section(Section section) {
    return {this, body(section).first};
  }
  Children<Inst> globals() { return section(Section::Globals); }
  Children<Function> functions() { return section<Function>(Section::Functions); }
  // False only if there is certainly none of them.
  template <typename... Ops>
  bool may_contain(Ops... ops) const {
    return (opcodes.contains(ops) || ...);
  }

  // False only if no pointer of that class has been declared.
  bool may_point_to(StorageClass storage) const {
    return raw(storage) >= kCoreStorageClasses || storage_classes_.contains(storage);
  }

  // Appends an instruction to a section.
  Inst add(Section section, Op op, Type type, Operands operands);
  // A function with no parameters and no blocks yet.
  Function add_function(Type signature, uint32_t control = 0);
  // Finds the import of GLSL.std.450 or another known set, or adds one.
  Inst import(ExtSet set);

  // Finds an undecorated type, constant or OpUndef with these operands, or adds one. Not for
  // structs and arrays that need an identity of their own.
  Inst intern(Op op, Type type, Operands operands);
  Type void_type();
  Type bool_type();
  Type int_type(uint32_t width, bool is_signed);
  Type float_type(uint32_t width);
  // With one lane, the component itself.
  Type vector_type(Type component, uint32_t lanes);
  Type matrix_type(Type column, uint32_t columns);
  Type pointer_type(StorageClass storage, Type pointee);
  // A scalar; `bits` beyond its width are dropped. For a vector, that value in every lane.
  Constant constant(Type type, uint64_t bits);
  Constant bool_constant(bool value);
  Constant uint_constant(uint32_t value);
  Constant composite_constant(Type type, Operands elements);
  Constant zero(Type type);
  Inst undef(Type type);

  // `op` is a name or a decoration, and `operands` are those after the target.
  Inst annotate(Inst target, Op op, Operands operands);
  void decorate(Inst target, Decoration kind, Operands arguments = {});
  void copy_decorations(Inst from, Inst to);
  void copy_name(Inst from, Inst to);
  Inst target_of(Inst annotation) { return at(annotation.record().extra); }

  // For the loader and for Inst::erase().
  void attach_annotation(Inst annotation, Inst target);
  void detach_annotation(Inst annotation);
  void derive_type_traits(Type type);

  Features features;
  uint32_t generator = 0;
  uint32_t schema = 0;
  uint32_t declared_bound = 0;
  uint32_t next_id = 1;
  // Until a pass reports a change, the writer repeats the input's bound and its markers exactly.
  bool edited = false;
  Handle loaded_end = 0;  // One past the last handle that came from the input.
  std::vector<Refusal> refusals;
  // For limit_debug_copies().
  uint32_t debug_copies = 0;
  bool has_too_many_debug_copies = false;

  uint32_t cfg_count = 0;
  Caches caches;

 private:
  Module& operator=(const Module&) = default;
  void index_globals();
  template <typename Words>
  uint32_t& interned_cell(Op op, Type type, const Words& operands);

  static constexpr uint32_t kCoreStorageClasses = 64;

  EnumSet<StorageClass, kCoreStorageClasses> storage_classes_;
  HashIndex interned_;
  bool globals_are_indexed_ = false;
};

inline Module& Inst::module() const { return static_cast<Module&>(graph()); }

// The words of a literal string.
OperandList string_operands(std::string_view text);

}  // namespace spur::ir
