#include "text/inst_parser.hpp"

#include <algorithm>

#include "binary/view.hpp"
#include "text/lanes.hpp"

namespace spur::text {

using grammar::Entry;
using grammar::OperandSpec;
using grammar::Quantifier;
using Role = Symbol::Role;

namespace {

constexpr std::string_view kUnknownOpcode = "OpUnknown";
constexpr OperandSpec kAnyIds[] = {{OperandKind::IdRef, Quantifier::Any}};
constexpr OperandSpec kOneId[] = {{OperandKind::IdRef}};
constexpr OperandSpec kTwoIds[] = {{OperandKind::IdRef}, {OperandKind::IdRef}};
constexpr OperandSpec kIdAndInteger[] = {{OperandKind::IdRef}, {OperandKind::LiteralInteger}};

// No enumerant has a capital in third place after "Op": compare OpenCL and OptNone.
// The scanner's padding can be read past a short token.
bool is_opcode(std::string_view token) {
  const char* const c = token.data();
  return (token.size() > 2) & (c[0] == 'O') & (c[1] == 'p') & (c[2] >= 'A') & (c[2] <= 'Z');
}

bool is_unknown_opcode(std::string_view token) {
  return token.substr(0, token.find('(')) == kUnknownOpcode;
}

std::string describe(NumberType type) {
  constexpr std::string_view kKinds[] = {"", "unsigned integer", "signed integer", "float"};
  return fmt::format("a {}-bit {}", type.width, kKinds[raw(type.kind)]);
}

}  // namespace

InstParser::InstParser(std::string_view text, bool preserve_numeric_ids)
    : scanner_(text), symbols_(scanner_, preserve_numeric_ids), words_(binary::kHeaderWords) {
  words_.reserve(text.size() / 6);
}

[[gnu::always_inline]] inline void InstParser::emit_number(std::string_view token,
                                                           NumberType type) {
  const uint32_t small = type.is_integer() && type.width == 32 ? small_decimal(token) : kNotSmall;
  if (small == kNotSmall) return emit_any_number(token, type);
  words_.push_back(small);
}

[[gnu::always_inline]] inline uint32_t InstParser::emit_id(std::string_view token) {
  const uint32_t symbol = symbols_.find_or_add(token);
  const uint32_t id = symbols_[symbol].id;
  if (id == 0) waiting_words_.push_back(words_.size());
  words_.push_back(id != 0 ? id : symbol);
  return symbol;
}

// Gives 0, and takes nothing, unless the next token is an id that is not the next result.
[[gnu::always_inline]] inline uint32_t InstParser::take_id() {
  return scanner_.first() == '%' && scanner_.following() != '=' ? emit_id(scanner_.take()) : 0;
}

void InstParser::parse() {
  first_word_ = words_.size();
  type_ = first_id_operand_ = 0;
  is_raw_ = false;
  const std::string_view result_name = scanner_.first() == '%' ? take_result() : std::string_view();
  const Entry* const known = grammar::core().find(scanner_.peek());
  if (!known) return parse_without_grammar(result_name);
  const Entry& entry = *known;
  opcode_ = scanner_.take();
  if (entry.has_result == result_name.empty()) reject_result(result_name);

  words_.push_back(entry.value);
  if (entry.has_type) {
    type_ = take_id();
    if (type_ == 0) parse_operand(OperandKind::IdResultType);
  }
  const uint32_t result = entry.has_result ? emit_id(result_name) : 0;
  parse_own_operands(entry.operands().subspan(entry.has_type + entry.has_result));
  if (is_raw_) parse_raw_operands();

  const uint32_t size = words_.size() - first_word_;
  if (size > binary::kMaxInstructionWords)
    scanner_.reject(opcode_, "{} has {} words, and the most that fit is 65535", opcode_, size);
  words_[first_word_] |= size << 16;
  if (entry.has_type) {
    record_value(symbols_[result]);
  } else if (entry.op_class == OpClass::TypeDeclaration || entry.value == raw(Op::ExtInstImport)) {
    if (entry.has_result) record_declaration(static_cast<Op>(entry.value), symbols_[result]);
  }
}

std::span<const uint32_t> InstParser::finish(uint32_t version, uint32_t generator) {
  if (!waiting_words_.empty()) symbols_.number_the_rest();
  for (const uint32_t at : waiting_words_) words_[at] = symbols_[words_[at]].id;
  std::ranges::copy(std::array{binary::kMagic, version, generator, symbols_.bound()},
                    words_.data());
  return words_;
}

// Avoids branching on which way the next instruction begins.
inline bool InstParser::at_instruction_end() const {
  const std::string_view token = scanner_.peek();
  const char first = scanner_.first();
  const char following = scanner_.following();
  const bool is_result = (first == '%') & (following == '=');
  const bool begins_like_opcode = is_opcode(token);
  return token.empty() | is_result | begins_like_opcode;
}

void InstParser::reject_operand(std::string_view expected) const {
  if (at_instruction_end()) scanner_.reject(opcode_, "{} lacks an operand: {}", opcode_, expected);
  scanner_.reject(scanner_.peek(), "expected {}, found {}", expected, quoted(scanner_.peek()));
}

inline std::string_view InstParser::take_result() {
  const std::string_view result = scanner_.take();
  if (scanner_.take() != "=")
    scanner_.reject(result, "expected an instruction, but no ' = ' follows {}", quoted(result));
  return result;
}

void InstParser::reject_result(std::string_view result) const {
  if (!result.empty()) scanner_.reject(result, "{} has no result", opcode_);
  scanner_.reject(opcode_, "{0} needs a result, as in '%name = {0}'", opcode_);
}

// The literals of an OpSwitch have the type of its selector.
void InstParser::record_value(Symbol& symbol) {
  if (symbol.role != Role::Unknown) return;
  symbol.role = Role::Value;
  symbol.number_type = symbols_[type_].number_type;
}

// Later literals depend on types, and extended instructions on imports.
void InstParser::record_declaration(Op op, Symbol& symbol) {
  const std::span<const uint32_t> words(words_.data() + first_word_, words_.end());
  if (one_of(symbol.role, Role::Type, Role::Import))
    scanner_.reject(opcode_, "{} is defined more than once", symbol.token);

  if (op == Op::ExtInstImport && !is_raw_) {
    const std::string_view name = reinterpret_cast<const char*>(&words[2]);
    symbol.role = Role::Import;
    symbol.set = grammar::find_set(name);
    if (symbol.set == ExtSet::Unknown)
      scanner_.reject(opcode_, "unknown extended instruction set {}", quoted(name));
  } else {
    symbol.role = Role::Type;
    const bool is_number = op == Op::TypeInt ? words.size() > 3 : op == Op::TypeFloat;
    symbol.number_type = is_number ? NumberType::declared_by(words) : NumberType();
  }
}

[[gnu::always_inline]] inline void InstParser::parse_own_operands(
    std::span<const OperandSpec> specs) {
  if (is_raw_) return;
  for (const OperandSpec& spec : specs) {
    do {
      if (const uint32_t symbol = is_id(spec.kind) ? take_id() : 0) {
        first_id_operand_ = first_id_operand_ != 0 ? first_id_operand_ : symbol;
        continue;
      }
      if (spec.quantifier != Quantifier::One && at_instruction_end()) return;
      parse_operand(spec.kind);
      // An extended instruction's own operands stand for the rest.
      if (is_raw_ || spec.kind == OperandKind::LiteralExtInstInteger) return;
    } while (spec.quantifier == Quantifier::Any);
  }
}

void InstParser::parse_operands(std::span<const OperandSpec> specs) { parse_own_operands(specs); }

// For anything but a named id.
void InstParser::parse_operand(OperandKind kind) {
  using enum OperandKind;
  if (scanner_.first() == '!') {
    is_raw_ = true;
    return emit_immediate(scanner_.take());
  }
  if (is_id(kind)) reject_operand("an id");
  if (at_instruction_end()) reject_operand(grammar::family(kind).name());
  switch (kind) {
    case LiteralInteger: return emit_number(scanner_.take(), kUint32);
    case LiteralFloat: return emit_number(scanner_.take(), kFloat32);
    case LiteralString: return emit_string(scanner_.take());
    case LiteralContextDependentNumber: return parse_typed_literal();
    case LiteralExtInstInteger: return parse_extended_instruction();
    case LiteralSpecConstantOpInteger: return parse_specialized_operation();
    case PairLiteralIntegerIdRef: parse_case_literal(); return parse_operands(kOneId);
    case PairIdRefLiteralInteger: return parse_operands(kIdAndInteger);
    case PairIdRefIdRef: return parse_operands(kTwoIds);
    default: return parse_enumerants(grammar::family(kind));
  }
}

void InstParser::parse_case_literal() {
  const Symbol& selector = symbols_[first_id_operand_];
  if (selector.role != Role::Value || !selector.number_type.is_integer())
    scanner_.reject(opcode_, "the selector {} is not an integer defined earlier", selector.token);
  emit_number(scanner_.take(), selector.number_type);
}

void InstParser::parse_typed_literal() {
  const Symbol& type = symbols_[type_];
  if (type.role != Role::Type || type.number_type.kind == NumberType::Kind::None)
    scanner_.reject(opcode_, "{} is not a scalar numeric type defined earlier", type.token);
  emit_number(scanner_.take(), type.number_type);
}

void InstParser::parse_extended_instruction() {
  const Symbol import = symbols_[first_id_operand_];
  if (import.role != Role::Import)
    scanner_.reject(opcode_, "{} is not an instruction set imported earlier", import.token);
  const std::string_view name = scanner_.take();
  const grammar::Family* family = grammar::family(import.set);
  if (const Entry* entry = family ? family->find(name) : nullptr) {
    words_.push_back(entry->value);
    parse_operands(entry->operands());
  } else if (is_non_semantic(import.set) && is_digit(name[0])) {
    emit_number(name, kUint32);
  } else {
    scanner_.reject(name, "the set {} has no instruction {}", import.token, quoted(name));
  }
  // Non-semantic operands are all ids, so those of a later version of a set can be read too.
  if (is_non_semantic(import.set)) parse_operands(kAnyIds);
}

void InstParser::parse_specialized_operation() {
  const std::string_view name = scanner_.take();
  const Entry* entry = grammar::core().find("Op" + std::string(name));
  if (!entry || !binary::can_be_specialized(*entry))
    scanner_.reject(name, "OpSpecConstantOp cannot perform {}", quoted(name));
  words_.push_back(entry->value);
  parse_operands(entry->operands().subspan(2));
}

void InstParser::parse_enumerants(const grammar::Family& family) {
  const auto look_up = [&](std::string_view name) -> const Entry& {
    const Entry* entry = family.find(name);
    if (!entry) scanner_.reject(name, "unknown {} {}", family.name(), quoted(name));
    return *entry;
  };
  std::string_view names = scanner_.take();
  if (family.category == grammar::Category::ValueEnum) {
    const Entry& entry = look_up(names);
    words_.push_back(entry.value);
    if (!entry.operands().empty()) parse_operands(entry.operands());
    return;
  }
  uint32_t mask = 0;
  for (size_t bar = 0; bar != std::string_view::npos; names.remove_prefix(bar + 1)) {
    bar = names.find('|');
    mask |= look_up(names.substr(0, bar)).value;
  }
  words_.push_back(mask);
  // Parameters follow in order of bit, whatever the order of the names.
  for (; mask != 0; mask &= mask - 1) {
    if (const Entry* bit = family.find(mask & -mask)) parse_operands(bit->operands());
  }
}

void InstParser::parse_without_grammar(std::string_view result) {
  opcode_ = scanner_.peek();
  if (result.empty() && opcode_[0] == '!') return parse_raw_operands();
  if (is_unknown_opcode(opcode_)) {
    if (result.empty()) return parse_unknown();
    scanner_.reject(result, "OpUnknown takes its result as an operand, not before '='");
  }
  if (is_opcode(opcode_)) scanner_.reject(opcode_, "unknown opcode {}", quoted(opcode_));
  scanner_.reject(opcode_, "expected an instruction, found {}", quoted(opcode_));
}

// OpUnknown(<opcode>, <word count>) <operands>
void InstParser::parse_unknown() {
  opcode_ = scanner_.take_prefix(kUnknownOpcode.size());
  const uint32_t opcode = parse_unknown_field('(', "an opcode");
  const uint32_t size = parse_unknown_field(',', "a word count");
  if (!scanner_.peek().starts_with(')')) reject_operand("')'");
  scanner_.take_prefix(1);
  if (size == 0) scanner_.reject(opcode_, "the word count includes the opcode, so it cannot be 0");
  words_.push_back(size << 16 | opcode);
  for (uint32_t operand = 1; operand < size; ++operand) parse_raw_operand();
}

uint32_t InstParser::parse_unknown_field(char opener, std::string_view meaning) {
  if (!scanner_.peek().starts_with(opener)) reject_operand(quoted({&opener, 1}));
  scanner_.take_prefix(1);
  const std::string_view digits = scanner_.peek().substr(0, scanner_.peek().find_first_of(",)"));
  const std::optional<uint64_t> value =
      parse_number(digits, {.kind = NumberType::Kind::Unsigned, .width = 16});
  if (!value) reject_operand(fmt::format("{} up to 65535", meaning));
  scanner_.take_prefix(digits.size());
  return static_cast<uint32_t>(*value);
}

void InstParser::parse_raw_operands() {
  while (!at_instruction_end()) parse_raw_operand();
}

void InstParser::parse_raw_operand() {
  const std::string_view token = scanner_.peek();
  if (at_instruction_end() ||
      !(is_digit(token[0]) || one_of(token[0], '%', '!', '"', '-', '+', '.')))
    reject_operand("an id, a number, a string or an immediate");
  scanner_.take();
  switch (token[0]) {
    case '%': emit_id(token); return;
    case '!': return emit_immediate(token);
    case '"': return emit_string(token);
    default:
      if (token.find('.') != std::string_view::npos) return emit_number(token, kFloat32);
      return emit_number(token, token[0] == '-' ? kInt32 : kUint32);
  }
}

void InstParser::emit_immediate(std::string_view token) { emit_number(token.substr(1), kUint32); }

void InstParser::emit_any_number(std::string_view token, NumberType type) {
  if (!type.has_notation())
    scanner_.reject(token, "{} can only be written as '!' immediates", describe(type));
  const std::optional<uint64_t> bits = parse_number(token, type);
  if (!bits) scanner_.reject(token, "{} is not {}", quoted(token), describe(type));
  words_.push_back(static_cast<uint32_t>(*bits));
  if (type.width > 32) words_.push_back(static_cast<uint32_t>(*bits >> 32));
}

void InstParser::emit_string(std::string_view token) {
  const std::string_view text = token.substr(1, token.size() - 2);
  const auto is_plain = [](auto c) { return (c != '"') & (c != '\\') & (c != '\0'); };
  if (token[0] != '"' || token.back() != '"' || !all_lanes(text, is_plain))
    return emit_escaped_string(token);
  uint32_t* const words = words_.extend(text.size() / 4 + 1);
  words[text.size() / 4] = 0;
  std::memcpy(words, text.data(), text.size());
}

// Also for a token that is no string.
void InstParser::emit_escaped_string(std::string_view token) {
  const auto reject = [&] { scanner_.reject(token, "expected a string, found {}", quoted(token)); };
  if (token[0] != '"' || token.back() != '"') reject();
  if (token.find('\0') != std::string_view::npos)
    scanner_.reject(token, "a string cannot hold a null character");
  std::string_view rest = token.substr(1, token.size() - 2);

  const uint32_t first = words_.size();
  words_.resize(first + rest.size() / 4 + 1);
  char* const bytes = reinterpret_cast<char*>(&words_[first]);
  size_t size = 0;
  // A backslash makes the next character ordinary, whatever it is.
  for (size_t escaped = 0;; escaped = 1) {
    const std::string_view run = rest.substr(0, rest.find('\\', escaped));
    if (run.find('"', escaped) != std::string_view::npos) reject();
    size += run.copy(bytes + size, run.size());
    if (run.size() == rest.size()) break;
    rest.remove_prefix(run.size() + 1);
  }
  words_.resize(first + size / 4 + 1);
}

}  // namespace spur::text
