// Look-ups in the SPIR-V grammar: instructions, extended instructions and enumerants.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "grammar/enums.hpp"
#include "support/bits.hpp"

namespace spur {

using CapabilitySet = EnumSet<Capability, kCapabilityLimit>;
using ExtensionSet = EnumSet<Extension, kExtensionCount>;
using OpSet = EnumSet<Op, kOpLimit>;

constexpr bool is_id(OperandKind kind) { return kind <= OperandKind::IdResult; }
// An id that is neither the result nor its type.
constexpr bool is_id_use(OperandKind kind) { return kind < OperandKind::IdResultType; }

constexpr bool is_non_semantic(ExtSet set) {
  return set >= ExtSet::ShaderDebug && set <= ExtSet::OtherNonSemantic;
}
constexpr bool is_debug_info(ExtSet set) {
  return set >= ExtSet::LegacyDebug && set <= ExtSet::ShaderDebug;
}

}  // namespace spur

namespace spur::grammar {

// The tables refer to each other by position, so loading the library relocates nothing.
struct Text {
  uint32_t first;
  uint32_t count;
  std::string_view view() const;
};

struct Run {
  uint16_t first;
  uint16_t count;
};

enum class Quantifier : uint8_t { One, Optional, Any };
enum class Category : uint8_t { Id, Literal, Composite, ValueEnum, BitEnum, Set };

struct OperandSpec {
  OperandKind kind;
  Quantifier quantifier;
  Text name;  // As in the specification; may be empty.
};

inline constexpr uint8_t kNoVersion = 0xFF;

// An instruction, an extended instruction or an enumerant.
struct Entry {
  uint32_t value;
  Text name_text;
  Run operand_run;
  Run capability_run;
  Run extension_run;
  uint8_t first_minor;  // Core from SPIR-V 1.<first_minor>; kNoVersion if never.
  uint8_t last_minor;   // kNoVersion unless it was removed.
  OpClass op_class;
  bool is_universal;  // In every version, and with no capability.
  bool has_type;
  bool has_result;
  // How many words may follow if all its operands are ids, or for an enumerant literal integers.
  // With other operands, the least is above the most.
  uint8_t least_plain_words;
  uint8_t most_plain_words;

  // A core instruction's name begins with "Op".
  std::string_view name() const { return name_text.view(); }
  std::span<const OperandSpec> operands() const;
  // Any one of them enables the entry. For a capability: those that it implicitly declares.
  std::span<const Capability> capabilities() const;
  std::span<const Extension> extensions() const;
  bool takes_plain_words(uint32_t count) const {
    return least_plain_words <= count && count <= most_plain_words;
  }
};

// An instruction set or an operand kind.
struct Family {
  Text name_text;
  Run entry_run;
  Category category;
  // The place in entries() of each small value, or kSmallValues if there is none.
  static constexpr uint32_t kSmallValues = 128;
  uint8_t places[kSmallValues];

  std::string_view name() const { return name_text.view(); }
  // In order of value.
  std::span<const Entry> entries() const;
  const Entry* find(uint32_t value) const;
  // Also knows the aliases.
  const Entry* find(std::string_view name) const;
  const Entry* search(uint32_t value) const;
};

namespace tables {
extern const char kText[];
extern const Entry kEntries[];
extern const Family kFamilies[];
extern const OperandSpec kOperands[];
extern const Capability kCapabilities[];
extern const Extension kExtensions[];
extern const uint16_t kEntryOfOpcode[];
extern const uint32_t kOpcodeCount;
inline constexpr uint16_t kAbsent = 0xFFFF;
inline constexpr uint32_t kKnownSetCount = raw(ExtSet::OtherNonSemantic);
}  // namespace tables

inline std::string_view Text::view() const { return {tables::kText + first, count}; }
inline std::span<const OperandSpec> Entry::operands() const {
  return {tables::kOperands + operand_run.first, operand_run.count};
}
inline std::span<const Capability> Entry::capabilities() const {
  return {tables::kCapabilities + capability_run.first, capability_run.count};
}
inline std::span<const Extension> Entry::extensions() const {
  return {tables::kExtensions + extension_run.first, extension_run.count};
}
inline std::span<const Entry> Family::entries() const {
  return {tables::kEntries + entry_run.first, entry_run.count};
}

inline const Entry* Family::find(uint32_t value) const {
  if (value >= kSmallValues) return search(value);
  return places[value] != kSmallValues ? &entries()[places[value]] : nullptr;
}

inline const Family& core() { return tables::kFamilies[0]; }

inline const Family& family(OperandKind kind) {
  return tables::kFamilies[1 + tables::kKnownSetCount + raw(kind)];
}

// Null for a set whose grammar is not known.
inline const Family* family(ExtSet set) {
  return raw(set) < tables::kKnownSetCount ? &tables::kFamilies[1 + raw(set)] : nullptr;
}

// Null unless `op` is a core opcode.
inline const Entry* find(Op op) {
  if (raw(op) >= tables::kOpcodeCount) return nullptr;
  const uint16_t index = tables::kEntryOfOpcode[raw(op)];
  return index == tables::kAbsent ? nullptr : &tables::kEntries[index];
}

// For messages. Also names the extended instructions that have a value in Op.
std::string_view name(Op op);
// For messages. Empty if `kind` has no such enumerant.
std::string_view name(OperandKind kind, uint32_t value);
std::string_view name(Extension extension);
// The tool that the upper half of a header's generator word stands for; empty if unregistered.
std::string_view generator_name(uint32_t tool);

ExtSet find_set(std::string_view import_name);
std::optional<Extension> find_extension(std::string_view name);

// Adds `capability` and all that it implicitly declares.
void declare(CapabilitySet& set, Capability capability);

}  // namespace spur::grammar
