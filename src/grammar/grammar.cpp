#include "grammar/grammar.hpp"

#include <bit>
#include <cstring>

#include "grammar/forms.hpp"

namespace spur::grammar {

namespace tables {
struct NameSlot {
  uint32_t first;  // In kText.
  uint16_t size;
  uint16_t number;
};
#include "grammar/tables.inc"
}  // namespace tables

namespace {

static_assert(std::endian::native == std::endian::little, "strings are read in place from words");

constexpr size_t kSlotCount = std::size(tables::kNameSlots);
constexpr size_t kValueSlotCount = std::size(tables::kValueSlots);

template <typename Chunk>
uint64_t load(const char* bytes) {
  Chunk chunk = 0;
  std::memcpy(&chunk, bytes, sizeof chunk);
  return chunk;
}

// The first and the last few characters of a name, which are the whole of most names.
struct Ends {
  uint64_t head = 0;
  uint64_t tail = 0;

  explicit Ends(std::string_view name) {
    const char* const end = name.data() + name.size();
    if (name.size() >= 8) {
      head = load<uint64_t>(name.data());
      tail = load<uint64_t>(end - 8);
    } else if (name.size() >= 4) {
      head = load<uint32_t>(name.data());
      tail = load<uint32_t>(end - 4);
    } else if (name.size() >= 2) {
      head = load<uint16_t>(name.data());
      tail = load<uint16_t>(end - 2);
    } else if (!name.empty()) {
      head = tail = load<uint8_t>(name.data());
    }
  }
  bool operator==(const Ends&) const = default;
};

// What lies between the ends of two names of one size.
bool same_middle(std::string_view a, const char* b) {
  for (size_t at = 8; at + 8 < a.size(); at += 8) {
    if (load<uint64_t>(a.data() + at) != load<uint64_t>(b + at)) return false;
  }
  return true;
}

// Must match name_hash() in tools/grammar/tables.py.
size_t name_hash(uint64_t first_number, Ends ends, size_t size) {
  const uint64_t state =
      (ends.head + first_number) * 0x9E3779B97F4A7C15 + (ends.tail + size) * 0xD6E8FEB86659FD93;
  return state / (UINT64_MAX / kSlotCount + 1);
}

// Must match value_hash() in tools/grammar/tables.py.
size_t value_hash(uint32_t first_number, uint32_t value) {
  return ((first_number << 16) + value) * 0x9E3779B1 / (UINT32_MAX / kValueSlotCount + 1);
}

bool includes(Run numbers, uint32_t number) { return number - numbers.first < numbers.count; }

// The number among `numbers` that has the name, or kAbsent. Those of extensions follow the
// entries'.
[[gnu::always_inline]] inline uint16_t find_name(Run numbers, std::string_view name) {
  const Ends ends(name);
  for (size_t at = name_hash(numbers.first, ends, name.size());; at = (at + 1) % kSlotCount) {
    const tables::NameSlot& slot = tables::kNameSlots[at];
    if (slot.number == tables::kAbsent) return tables::kAbsent;
    if (!includes(numbers, slot.number) || slot.size != name.size()) continue;
    const char* const known = tables::kText + slot.first;
    if (Ends({known, name.size()}) == ends && same_middle(name, known)) return slot.number;
  }
}

std::string_view name_or_empty(const Entry* entry) { return entry ? entry->name() : ""; }

}  // namespace

const Entry* Family::search(uint32_t value) const {
  for (size_t at = value_hash(entry_run.first, value);; at = (at + 1) % kValueSlotCount) {
    const uint16_t number = tables::kValueSlots[at];
    if (number == tables::kAbsent) return nullptr;
    if (includes(entry_run, number) && tables::kEntries[number].value == value)
      return &tables::kEntries[number];
  }
}

const Entry* Family::find(std::string_view name) const {
  const uint16_t number = find_name(entry_run, name);
  return number != tables::kAbsent ? &tables::kEntries[number] : nullptr;
}

std::string_view name(Op op) {
  if (raw(op) >= kFirstDebugOp)
    return name_or_empty(family(ExtSet::ShaderDebug)->find(raw(op) - kFirstDebugOp));
  if (raw(op) >= kFirstGlslOp)
    return name_or_empty(family(ExtSet::Glsl)->find(raw(op) - kFirstGlslOp));
  return name_or_empty(find(op));
}

std::string_view name(OperandKind kind, uint32_t value) {
  return name_or_empty(family(kind).find(value));
}

std::string_view name(Extension extension) {
  return tables::kExtensionNames[raw(extension)].view();
}

std::string_view generator_name(uint32_t tool) {
  return tool < std::size(tables::kGeneratorNames) ? tables::kGeneratorNames[tool].view() : "";
}

ExtSet find_set(std::string_view import_name) {
  for (uint32_t number = 0; number < tables::kKnownSetCount; ++number) {
    const auto set = static_cast<ExtSet>(number);
    const std::string_view known = family(set)->name();
    if (known.ends_with('.') ? import_name.starts_with(known) : import_name == known) return set;
  }
  return import_name.starts_with("NonSemantic.") ? ExtSet::OtherNonSemantic : ExtSet::Unknown;
}

std::optional<Extension> find_extension(std::string_view name) {
  const uint16_t number = find_name({kEntryCount, kExtensionCount}, name);
  if (number == tables::kAbsent) return std::nullopt;
  return static_cast<Extension>(number - kEntryCount);
}

void declare(CapabilitySet& set, Capability capability) {
  if (set.contains(capability)) return;
  set.insert(capability);
  if (const Entry* entry = family(OperandKind::Capability).find(raw(capability))) {
    for (const Capability implied : entry->capabilities()) declare(set, implied);
  }
}

}  // namespace spur::grammar
