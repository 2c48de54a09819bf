// The record of an instruction, and the one array that holds them all.
#pragma once

#include <algorithm>
#include <cstddef>

#include "semantics/effects.hpp"
#include "semantics/sections.hpp"
#include "support/vec.hpp"

namespace spur::ir {

// Names a record; 0 is none. A handle is never reused, later ones are greater, and it is not a
// SPIR-V id.
using Handle = uint32_t;

enum class Trait : uint32_t {
  Erased = 1 << 0,
  HasResult = 1 << 1,
  Untracked = 1 << 2,    // Types, plain constants and OpUndef outside functions keep no use list.
  DebugInfo = 1 << 3,    // Its uses are weak: they keep nothing alive and hinder no rewrite.
  ForwardRefs = 1 << 4,  // Written as OpExtInstWithForwardRefsKHR.

  // Decorations. A type has Volatile or Coherent if anything inside it does.
  NonUniform = 1 << 5,
  NoContraction = 1 << 6,
  RelaxedPrecision = 1 << 7,
  Volatile = 1 << 8,
  Coherent = 1 << 9,
  Aliased = 1 << 10,
  BuiltIn = 1 << 11,
  Block = 1 << 12,
  BufferBlock = 1 << 13,
  FastMathMode = 1 << 14,
  Linkage = 1 << 15,          // Or another way to reach it from outside the module.
  OtherDecoration = 1 << 16,  // Any other that may bear on meaning.

  // Types, by what they are or contain.
  Opaque = 1 << 17,          // An image, a sampler, a ray query and the like.
  LogicalPointer = 1 << 18,  // A pointer that is not an address.
  StorageOnly = 1 << 19,     // A narrow number that may be loaded and stored, but little else.

  // It is new, was changed or has lost a user. Only RecentEdits clears it, and uses the other two.
  Edited = 1 << 20,
  JustEdited = 1 << 21,
  UsesEdit = 1 << 22,

  // Structs, by the decorations of any member. Many variables may ask, and the members are many.
  MemberOffset = 1 << 23,
  MemberPerPatch = 1 << 24,
  MemberPerSample = 1 << 25,

  DebugUses = 1 << 26,  // It may have weak uses, which are in a list of their own.
};

inline constexpr uint32_t kDecorationTraits =
    (raw(Trait::OtherDecoration) << 1) - raw(Trait::NonUniform);

struct Record {
  Op op;
  uint16_t operand_count;
  uint32_t traits;
  Handle type;
  uint32_t first_slot;
  uint32_t first_use;
  Handle previous;
  Handle next;
  Handle parent;
  // A section, function or block: its Body. An annotation: its target. An extended instruction with
  // an opcode of its own: the import of its set.
  uint32_t extra;
  uint32_t id;        // 0 until the writer assigns one.
  Handle annotation;  // The first; an annotation's own field names the next.
  uint32_t location;
};

// A handle is a record's distance from the first, in the largest unit that a processor can scale
// an address by. Following one then takes no arithmetic.
inline constexpr size_t kHandleUnit = 8;
inline constexpr Handle kHandleStep = sizeof(Record) / kHandleUnit;
static_assert(sizeof(Record) % kHandleUnit == 0);

constexpr Handle handle_at(uint32_t number) { return number * kHandleStep; }
constexpr uint32_t number_of(Handle handle) { return handle / kHandleStep; }

// The first records hold the sections' instructions. Functions holds declarations too, and the
// non-semantic instructions and graphs that follow the first function.
constexpr Handle handle_of(Section section) { return handle_at(raw(section)); }
inline constexpr Handle kLastSection = handle_of(Section::Functions);

// The input's instructions follow in order, so an id can be resolved before its definition has
// been read. An ordinal counts from 1.
constexpr Handle handle_of_ordinal(uint32_t ordinal) { return kLastSection + handle_at(ordinal); }
constexpr uint32_t index_in_input(Handle handle) {
  return number_of(handle - handle_of_ordinal(1));
}

// Where the records are now. Handles come from the graph's own links and never from the input, so
// they are not checked.
class RecordFinder {
 public:
  constexpr explicit RecordFinder(Record* first) : first_(first) {}

  Record& record(size_t handle) const {
    return *reinterpret_cast<Record*>(reinterpret_cast<std::byte*>(first_) + handle * kHandleUnit);
  }

 private:
  Record* first_;
};

// What a null cursor reads, so that no cursor has to test for null first.
inline constexpr Record kNoRecord = {};
inline constexpr RecordFinder kNoRecords(const_cast<Record*>(&kNoRecord));

// Of records or of slots, so many that memory counts for more than the time to allocate it.
inline constexpr size_t kLargeCount = 1 << 14;

// Room that is never used costs only addresses, whereas an array that moves leaves a hole behind.
// But a small module should stay within few large pages.
constexpr size_t with_room_to_grow(size_t records) {
  constexpr size_t kMostAhead = 1 << 18;  // glibc never reuses a block of over 32 MB.
  return records + std::min(records < kLargeCount ? records : records * 7, kMostAhead);
}

class Records : public RecordFinder {
 public:
  Records() : RecordFinder(nullptr) {}
  Records(const Records&) = delete;

  uint32_t record_count() const { return all_.size(); }
  // That of the next record to be made.
  Handle end_handle() const { return handle_at(all_.size()); }
  std::span<Record> all_records() { return all_; }

  bool has_room_for_record() const { return all_.room() != 0; }
  void reserve_records(size_t count) {
    all_.reserve(count);
    follow();
  }
  // For the caller to fill in. There must be room.
  Record* add_records(uint32_t count) { return all_.extend_within_capacity(count); }

 protected:
  Records& operator=(const Records& other) {
    if (this != &other) all_ = other.all_;
    follow();
    return *this;
  }

 private:
  void follow() { RecordFinder::operator=(RecordFinder(all_.data())); }

  // A typical shader fits, so that a module is a single allocation.
  Vec<Record, 512> all_;
};

}  // namespace spur::ir
