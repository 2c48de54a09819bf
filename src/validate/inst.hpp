// An instruction as the rules see it: its ids resolved and, for a type, its properties worked out.
// Every accessor is total. What is absent reads as 0 or as kNothing, which matches no pattern, so
// a rule needs no bounds check to be safe on any input.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "grammar/grammar.hpp"

namespace spur::val {

struct Inst;
using Type = Inst;
extern const Inst kNothing;

// A type has exactly one shape.
enum class Shape : uint16_t {
  Void = 1 << 0,
  Bool = 1 << 1,
  Signed = 1 << 2,
  Unsigned = 1 << 3,
  Float = 1 << 4,
  BoolVector = 1 << 5,
  SignedVector = 1 << 6,
  UnsignedVector = 1 << 7,
  FloatVector = 1 << 8,
  SignedCooperative = 1 << 9,
  UnsignedCooperative = 1 << 10,
  FloatCooperative = 1 << 11,
  Matrix = 1 << 12,
  Pointer = 1 << 13,
  PointerVector = 1 << 14,
  Other = 1 << 15,
};

// What a type is or holds at any depth, not looking through pointers.
enum class Content : uint32_t {
  Bool = 1 << 0,
  Narrow8 = 1 << 1,   // 8-bit numbers, in a shader that may only store them.
  Narrow16 = 1 << 2,  // Likewise.
  BFloat16 = 1 << 3,
  Float8 = 1 << 4,
  Matrix = 1 << 5,
  RuntimeArray = 1 << 6,
  CooperativeMatrix = 1 << 7,
  IdSizedVector = 1 << 8,
  SpecSizedVector = 1 << 9,
  LongVector = 1 << 10,
  Opaque = 1 << 11,
  Descriptor = 1 << 12,
  OpaqueNonDescriptor = 1 << 13,
  PhysicalPointer = 1 << 14,
  LogicalPointer = 1 << 15,
  NoNullValue = 1 << 16,
  Block = 1 << 17,
  ExplicitLayout = 1 << 18,
  Microscaling = 1 << 19,  // Floats in one of the OCP Microscaling formats.
  SubByteFloat = 1 << 20,
  RayState = 1 << 21,  // A ray query or a hit object.
  ImageOrSampler = 1 << 22,
  SpecSizedArray = 1 << 23,
  MovableByArray = 1 << 24,  // A part that comes after such an array.
  NoValues = 1 << 25,        // A function type, or what has not been indexed as a type.
};

// What an id stands for. The roles up to LogicalPointer restrict who may use it.
enum class Role : uint16_t {
  TypeName = 1 << 0,
  Typeless = 1 << 1,  // Neither a type nor a value: a label, a string, an import or a group.
  NonSemantic = 1 << 2,
  Function = 1 << 3,
  SampledImage = 1 << 4,
  Narrow = 1 << 5,
  LogicalPointer = 1 << 6,

  GlobalVariable = 1 << 7,

  Constant = 1 << 8,  // Includes specialization constants.
  SpecConstant = 1 << 9,
  Derived = 1 << 10,  // An access chain or a copy.
  BuiltInBlock = 1 << 11,
  InvariantBlock = 1 << 12,  // A struct with an Invariant member.
  Faulty = 1 << 13,          // An error has been reported for it.

  // For the indexer.
  Ahead = 1 << 14,  // It has not come this far yet, so this is the only role.
  Watched =
      1 << 15,  // A use needs a note: of another block's id, or a function's first of a global.
};

// A set of types, and how an operand's type must relate to the result's.
struct Pattern {
  enum Demand : uint8_t {
    kType = 1 << 0,
    kLanes = 1 << 1,
    kWidth = 1 << 2,
    kComponent = 1 << 3,
    kConstant = 1 << 4,
    kPointee = 1 << 5,
  };

  uint16_t shapes = 0xFFFF;
  Op op = Op::Nop;    // Nop for any.
  uint8_t width = 0;  // 0 for any.
  uint8_t lanes = 0;  // 0 for any.
  uint16_t demands = 0;

  constexpr Pattern bits(uint8_t count) const { return {shapes, op, count, lanes, demands}; }
  constexpr Pattern of(uint8_t count) const { return {shapes, op, width, count, demands}; }
  constexpr Pattern same_lanes() const { return demanding(kLanes); }
  constexpr Pattern same_width() const { return demanding(kWidth); }
  constexpr Pattern same_size() const { return same_lanes().same_width(); }
  constexpr Pattern same_component() const { return demanding(kComponent); }
  constexpr Pattern constant() const { return demanding(kConstant); }
  constexpr Pattern behind_pointer() const { return demanding(kPointee); }
  constexpr Pattern operator|(Pattern other) const {
    return {static_cast<uint16_t>(shapes | other.shapes), op, width, lanes, demands};
  }
  constexpr Pattern demanding(Demand demand) const {
    return {shapes, op, width, lanes, static_cast<uint16_t>(demands | demand)};
  }
};

template <typename... Shapes>
constexpr Pattern shaped(Shapes... shapes) {
  return {static_cast<uint16_t>((raw(shapes) | ...))};
}
constexpr Pattern declared_by(Op op) { return {.op = op}; }

// A singular name is a scalar; a plural one is a scalar or a vector.
inline constexpr Pattern kAnyType;
inline constexpr Pattern kSame = kAnyType.demanding(Pattern::kType);
inline constexpr Pattern kVoid = shaped(Shape::Void);
inline constexpr Pattern kBool = shaped(Shape::Bool);
inline constexpr Pattern kUint = shaped(Shape::Unsigned);
inline constexpr Pattern kInt = shaped(Shape::Signed, Shape::Unsigned);
inline constexpr Pattern kFloat = shaped(Shape::Float);
inline constexpr Pattern kNumber = kInt | kFloat;
inline constexpr Pattern kScalar = kNumber | kBool;
inline constexpr Pattern kBoolVector = shaped(Shape::BoolVector);
inline constexpr Pattern kUintVector = shaped(Shape::UnsignedVector);
inline constexpr Pattern kIntVector = shaped(Shape::SignedVector, Shape::UnsignedVector);
inline constexpr Pattern kFloatVector = shaped(Shape::FloatVector);
inline constexpr Pattern kNumberVector = kIntVector | kFloatVector;
inline constexpr Pattern kVector = kNumberVector | kBoolVector | shaped(Shape::PointerVector);
inline constexpr Pattern kBools = kBool | kBoolVector;
inline constexpr Pattern kUints = kUint | kUintVector;
inline constexpr Pattern kInts = kInt | kIntVector;
inline constexpr Pattern kFloats = kFloat | kFloatVector;
inline constexpr Pattern kNumbers = kInts | kFloats;
inline constexpr Pattern kScalars = kNumbers | kBools;
inline constexpr Pattern kUintCooperative = shaped(Shape::UnsignedCooperative);
inline constexpr Pattern kIntCooperative = kUintCooperative | shaped(Shape::SignedCooperative);
inline constexpr Pattern kFloatCooperative = shaped(Shape::FloatCooperative);
inline constexpr Pattern kCooperative = kIntCooperative | kFloatCooperative;
inline constexpr Pattern kMatrix = shaped(Shape::Matrix);
inline constexpr Pattern kPointer = shaped(Shape::Pointer);
inline constexpr Pattern kInt32 = kInt.bits(32);
inline constexpr Pattern kUint32 = kUint.bits(32);
inline constexpr Pattern kFloat32 = kFloat.bits(32);

// Each of the core's decorations has a bit of its own, and the others share the last.
inline constexpr uint32_t kSharedBit = 63;
constexpr uint32_t bit_number(Decoration kind) { return std::min(raw(kind), kSharedBit); }
constexpr uint64_t bit_of(Decoration kind) { return uint64_t{1} << bit_number(kind); }

// One decoration of one target.
struct Annotation {
  Decoration kind;
  uint32_t first_word;  // Of its parameters, in `source`.
  const Inst* source;
  const Annotation* next;
  uint64_t kinds;  // The bit_of() this and all the next.

  uint32_t value() const;
  const Inst& id() const;
};

// The decorations of an id or a member. A kind is listed once, so the list is short.
struct Decorations {
  const Annotation* first;

  uint64_t kinds() const { return first ? first->kinds : 0; }
  const Annotation* find(Decoration kind) const {
    if ((kinds() & bit_of(kind)) == 0) return nullptr;
    const Annotation* at = first;
    while (at && at->kind != kind) at = at->next;
    return at;
  }
  template <typename... Kinds>
  [[gnu::always_inline]] bool has(Kinds... wanted) const {
    const uint64_t found = kinds() & (bit_of(wanted) | ...);
    if (found != uint64_t{1} << kSharedBit) return found != 0;
    return (find(wanted) || ...);
  }
  std::optional<uint32_t> value(Decoration kind) const {
    const Annotation* found = find(kind);
    return found ? std::optional(found->value()) : std::nullopt;
  }
};

// A word of an instruction. Messages call it by its name in the specification.
struct Operand {
  const Inst* user;
  const Inst* def;
  uint32_t position;

  explicit operator bool() const;
  const Inst& operator*() const { return *def; }
  const Inst* operator->() const { return def; }
  const Type& type() const;
  uint32_t literal() const;
  template <typename Enum>
  Enum as() const {
    return static_cast<Enum>(literal());
  }
  Operand next() const;
  // How many words there are from this one on.
  uint32_t remaining() const;
};

// The definitions of consecutive words.
class Links {
 public:
  class Iterator {
   public:
    using value_type = const Inst*;
    using difference_type = ptrdiff_t;

    Iterator() = default;
    Iterator(const Inst* origin, const uint32_t* at) : origin_(origin), at_(at) {}
    bool operator==(const Iterator& other) const { return at_ == other.at_; }
    const Inst* operator*() const;
    Iterator& operator++() { return ++at_, *this; }
    Iterator operator++(int) { return {origin_, at_++}; }

   private:
    const Inst* origin_ = nullptr;
    const uint32_t* at_ = nullptr;
  };

  Links(const Inst* origin, std::span<const uint32_t> indexes)
      : origin_(origin), indexes_(indexes) {}

  Iterator begin() const { return {origin_, indexes_.data()}; }
  Iterator end() const { return {origin_, indexes_.data() + size()}; }
  size_t size() const { return indexes_.size(); }
  Links first(size_t count) const { return {origin_, indexes_.first(count)}; }
  Links after(size_t count) const { return {origin_, indexes_.subspan(count)}; }

 private:
  const Inst* origin_;
  std::span<const uint32_t> indexes_;
};

// All of a module's stand in one array, by index, and find each other from their own place in it.
// The first is a copy of kNothing.
struct Inst {
  const uint32_t* words;
  const uint32_t* links;  // For each word that is an id, the index of its definition; otherwise 0.
  const Type* type_link;
  Decorations decorations;
  Op op;
  uint16_t word_count;
  uint8_t first_operand;  // After the result, and after the set and number of an OpExtInst.
  ExtSet ext_set;
  uint16_t roles;
  // For a type. A matrix has a lane per column and a struct one per member; `lanes` is 0 if
  // specialization decides it.
  uint16_t shape;
  uint16_t width;
  uint32_t lanes;
  uint32_t contents;
  uint32_t block;  // 0 outside functions.
  // The number of a type, a function or a global variable; the root's index if it is Derived.
  uint32_t slot;
  uint32_t index;  // From 1.

  bool operator==(const Inst& other) const { return index == other.index; }
  explicit operator bool() const { return index != 0; }

  uint32_t word(uint32_t at) const { return at < word_count ? words[at] : 0; }
  const Inst& link(uint32_t at) const { return at < word_count ? linked(at) : kNothing; }
  // Where there is certainly such a word.
  const Inst& linked(size_t at) const { return this[int64_t{links[at]} - index]; }
  std::string_view string(uint32_t at) const { return reinterpret_cast<const char*>(words + at); }
  const Type& type() const { return *type_link; }

  Operand result() const { return {this, this, 1}; }
  Operand at(uint32_t position) const { return {this, &link(position), position}; }
  Operand operand(uint32_t number) const { return at(first_operand + number); }
  uint32_t operand_count() const { return word_count - first_operand; }
  // For structured bindings, which name them. Each must take one word.
  template <uint32_t kCount>
  std::array<Operand, kCount> operands() const {
    return [this]<uint32_t... kNumber>(std::integer_sequence<uint32_t, kNumber...>) {
      return std::array<Operand, kCount>{operand(kNumber)...};
    }
    (std::make_integer_sequence<uint32_t, kCount>());
  }
  // The definitions of the words from `position` on.
  Links links_from(uint32_t position) const {
    return {this - index, {links + std::min<uint32_t>(position, word_count), links + word_count}};
  }

  template <typename... More>
  bool is(Op first, More... more) const {
    return one_of(op, first, more...);
  }
  template <typename... More>
  bool is(Role first, More... more) const {
    return has_any(roles, first, more...);
  }
  template <typename... Kinds>
  [[gnu::always_inline]] bool has(Decoration first, Kinds... more) const {
    return decorations.has(first, more...);
  }
  bool is_variable() const { return is(Op::Variable, Op::UntypedVariableKHR); }

  // The value of an integer constant that specialization cannot change.
  std::optional<uint64_t> integer() const {
    if (!is_known_integer()) return std::nullopt;
    return bits();
  }
  std::optional<int64_t> signed_integer() const {
    if (!is_known_integer()) return std::nullopt;
    return signed_bits();
  }
  bool is_known_integer() const { return is(Op::Constant, Op::ConstantNull) && type().is(kInt); }
  // For such a constant.
  uint64_t bits() const { return uint64_t{word(4)} << 32 | word(3); }
  int64_t signed_bits() const {
    return type().width > 32 ? static_cast<int64_t>(bits()) : static_cast<int32_t>(word(3));
  }

  // The rest is for types. This ignores the pattern's demands.
  bool is(Pattern pattern) const {
    return (shape & pattern.shapes) != 0 && (pattern.op == Op::Nop || op == pattern.op) &&
           (pattern.width == 0 || width == pattern.width) &&
           (pattern.lanes == 0 || lanes == pattern.lanes);
  }
  template <typename... Some>
  bool holds(Some... some) const {
    return has_any(contents, some...);
  }
  bool is_array() const { return is(Op::TypeArray, Op::TypeRuntimeArray); }
  bool is_block() const { return has(Decoration::Block, Decoration::BufferBlock); }
  // Of an array, a vector or a cooperative matrix; a matrix's column.
  const Type& element() const { return link(2); }
  // The scalar of a vector or a matrix; any other type itself.
  const Type& component() const {
    if (is(kMatrix)) return element().element();
    return is(kVector | kCooperative) ? element() : *this;
  }
  const Type& without_array() const { return is_array() ? element() : *this; }
  std::optional<uint64_t> length() const {
    return is(Op::TypeArray) ? link(3).integer() : std::nullopt;
  }
  const Type& pointee() const { return is(Op::TypePointer) ? linked(3) : kNothing; }
  // Not a storage class unless this is a pointer.
  StorageClass storage() const { return static_cast<StorageClass>(is(kPointer) ? words[2] : ~0U); }
  uint32_t member_count() const { return is(Op::TypeStruct) ? lanes : 0; }
  // With those of a struct's continuations, which have no words in it.
  Links members() const {
    return {this - index, is(Op::TypeStruct) ? std::span(links + 2, lanes) : std::span(links, 0)};
  }
  const Type& member(uint64_t number) const {
    return number < member_count() ? linked(2 + number) : kNothing;
  }
};

// The type of the object that a variable allocates.
inline const Type& data_type(const Inst& variable) {
  return variable.is(Op::UntypedVariableKHR) ? variable.link(4) : variable.type().pointee();
}

inline bool same_lanes(const Type& a, const Type& b) {
  return a.lanes == b.lanes ||
         (a.is(kVector) && b.is(kVector) &&
          (a.holds(Content::SpecSizedVector) || b.holds(Content::SpecSizedVector)));
}

// Whether both are known, and differ.
inline bool known_to_differ(std::optional<uint64_t> a, std::optional<uint64_t> b) {
  return a && b && *a != *b;
}

inline const Inst* Links::Iterator::operator*() const { return origin_ + *at_; }

inline uint32_t Annotation::value() const { return source->word(first_word); }
inline const Inst& Annotation::id() const { return source->link(first_word); }

inline Operand::operator bool() const { return position < user->word_count; }
inline const Type& Operand::type() const { return def->type(); }
inline uint32_t Operand::literal() const { return user->word(position); }
inline Operand Operand::next() const { return user->at(position + 1); }
inline uint32_t Operand::remaining() const { return *this ? user->word_count - position : 0; }

}  // namespace spur::val
