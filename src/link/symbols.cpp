// Matches imports to exports.
#include <algorithm>

#include "link/signatures.hpp"
#include "link/steps.hpp"
#include "support/failure.hpp"

namespace spur::linking {
namespace {

struct Symbol {
  std::string name;
  std::vector<Id> imports = {};
  std::vector<Id> exports = {};
  std::vector<Id> link_once = {};
  std::vector<Id> weak = {};
};

LinkageType linkage_of(const Program& program, Id decoration) {
  return static_cast<LinkageType>(program.words(decoration).back());
}

// In order of first mention, so that messages do not depend on hashes.
std::vector<Symbol> collect_symbols(const Program& program, const Decorations& decorations) {
  std::vector<Symbol> symbols;
  std::unordered_map<std::string_view, size_t> index_of;
  std::vector<bool> has_linkage(program.size());
  for (const Id inst : program.section(Section::Decorations)) {
    if (!decorates_with(program, inst, Decoration::LinkageAttributes) || !program.is_live(inst))
      continue;
    const Id target = program.operand(inst, 1);
    const std::string_view name = program.string(inst, 3);
    const bool is_global_variable =
        is_variable(program.op(target)) && program.section_of(target) == Section::Globals;
    if (program.op(target) != Op::Function && !is_global_variable) {
      fail(ErrorKind::InvalidModule,
           "{}: the symbol '{}' is neither a function nor a global variable",
           program.unit_name(inst), name);
    }
    if (has_linkage[target]) {
      fail(ErrorKind::InvalidModule, "{}: the symbol '{}' has linkage twice",
           program.unit_name(inst), name);
    }
    has_linkage[target] = true;
    // The device defines these.
    if (decorations.has(target, Decoration::BuiltIn)) continue;

    const size_t index = index_of.try_emplace(name, symbols.size()).first->second;
    if (index == symbols.size()) symbols.push_back({std::string(name)});
    switch (linkage_of(program, inst)) {
      case LinkageType::Import: symbols[index].imports.push_back(target); break;
      case LinkageType::Export: symbols[index].exports.push_back(target); break;
      case LinkageType::LinkOnceODR: symbols[index].link_once.push_back(target); break;
      case LinkageType::WeakAMD: symbols[index].weak.push_back(target); break;
    }
  }
  return symbols;
}

class Resolver {
 public:
  Resolver(Program& program, const LinkOptions& options, bool allow_alternatives)
      : program_(program),
        options_(options),
        allow_alternatives_(allow_alternatives),
        decorations_(program) {}

  // Reports every faulty symbol at once, a line for each.
  Alternatives run() && {
    for (const Symbol& symbol : collect_symbols(program_, decorations_)) resolve(symbol);
    if (!errors_.empty()) fail(ErrorKind::InvalidModule, "{}", errors_);
    if (needs_casts_) cast_arguments();
    return std::move(alternatives_);
  }

 private:
  template <typename... Args>
  void complain(fmt::format_string<Args...> format, Args&&... args) {
    if (!errors_.empty()) errors_ += '\n';
    errors_ += fmt::format(format, std::forward<Args>(args)...);
  }

  void resolve(const Symbol& symbol) {
    std::vector<Id> definitions = symbol.exports;
    definitions.insert(definitions.end(), symbol.link_once.begin(), symbol.link_once.end());
    if (definitions.empty() && !symbol.weak.empty()) definitions.push_back(symbol.weak[0]);
    if (definitions.empty()) return leave_unresolved(symbol);
    if (definitions.size() > 1 && !symbol.exports.empty()) {
      if (are_alternatives(definitions)) {
        std::ranges::sort(definitions);
        alternatives_.push_back(definitions);
      } else {
        return complain("duplicate symbol '{}', defined in {} and in {}", symbol.name,
                        program_.unit_name(definitions[0]), program_.unit_name(definitions[1]));
      }
    } else {
      for (const Id copy : std::span(definitions).subspan(1)) bind(symbol, copy, definitions[0]);
    }
    for (const Id weak : symbol.weak) {
      if (weak != definitions[0]) bind(symbol, weak, definitions[0]);
    }
    for (const Id import : symbol.imports) bind(symbol, import, definitions[0]);
  }

  bool are_alternatives(std::span<const Id> definitions) const {
    return allow_alternatives_ &&
           std::ranges::all_of(definitions, [&](Id id) { return program_.op(id) == Op::Function; });
  }

  void leave_unresolved(const Symbol& symbol) {
    const Id first = symbol.imports[0];
    if (!options_.allow_partial_linkage)
      return complain("unresolved symbol '{}', imported by {}", symbol.name,
                      program_.unit_name(first));
    for (const Id import : symbol.imports) {
      if (have_same_type(import, first) && have_same_decorations(import, first))
        program_.replace(import, first);
    }
  }

  void bind(const Symbol& symbol, Id user, Id definition) {
    const bool is_exact = have_same_type(user, definition);
    const bool fits =
        is_exact || (options_.allow_pointer_mismatch && differ_in_pointers(user, definition));
    if (!fits || !have_same_decorations(user, definition)) {
      return complain("the symbol '{}' has {} in {} than in {}", symbol.name,
                      fits ? "other decorations" : "another type", program_.unit_name(user),
                      program_.unit_name(definition));
    }
    needs_casts_ |= !is_exact;
    program_.replace(user, definition);
  }

  Id type_of(Id symbol) const {
    return program_.operand(symbol,
                            program_.op(symbol) == Op::Function ? kFunctionTypeWord : kTypeWord);
  }

  bool have_same_type(Id a, Id b) const {
    return program_.op(a) == program_.op(b) && type_of(a) == type_of(b);
  }

  bool have_same_decorations(Id a, Id b) const {
    return decorations_.signature(a, std::identity()) == decorations_.signature(b, std::identity());
  }

  // OpTypeFunction has its return type in word 2, and then the parameters.
  static constexpr uint32_t kFirstParameterWord = 3;

  bool differ_in_pointers(Id a, Id b) const {
    if (program_.op(a) != Op::Function || program_.op(b) != Op::Function) return false;
    const Id first = type_of(a);
    const Id second = type_of(b);
    if (program_.op(first) != Op::TypeFunction || program_.op(second) != Op::TypeFunction ||
        program_.words(first).size() != program_.words(second).size())
      return false;
    for (uint32_t at = 2; at < program_.words(first).size(); ++at) {
      const Id from = program_.operand(first, at);
      const Id to = program_.operand(second, at);
      if (from != to && (at < kFirstParameterWord || !can_cast(from, to))) return false;
    }
    return true;
  }

  // OpBitcast cannot change a pointer's storage class.
  bool can_cast(Id from, Id to) const {
    const auto is_pointer = [&](Id type) {
      return one_of(program_.op(type), Op::TypePointer, Op::TypeUntypedPointerKHR);
    };
    return is_pointer(from) && is_pointer(to) && program_.words(from)[2] == program_.words(to)[2];
  }

  void cast_arguments() {
    for (const Id inst : std::exchange(program_.section(Section::Functions), {})) {
      if (program_.op(inst) == Op::FunctionCall && program_.is_live(inst)) cast_arguments_of(inst);
      program_.section(Section::Functions).push_back(inst);
    }
  }

  void cast_arguments_of(Id call) {
    const Id declared = program_.words(call)[kCalleeWord];
    const Id callee = program_.resolve(declared);
    if (!differ_in_pointers(declared, callee)) return;
    for (uint32_t at = kFirstArgumentWord; at < program_.words(call).size(); ++at) {
      const uint32_t parameter = at - kFirstArgumentWord + kFirstParameterWord;
      if (parameter == program_.words(type_of(callee)).size()) return;
      const Id wanted = program_.operand(type_of(callee), parameter);
      if (wanted == program_.operand(type_of(declared), parameter)) continue;
      const Id cast = program_.add(Section::Functions, program_.unit_of(call),
                                   Draft(Op::Bitcast, wanted).id(program_.operand(call, at)));
      program_.set_word(call, at, cast);
    }
  }

  Program& program_;
  const LinkOptions& options_;
  const bool allow_alternatives_;
  const Decorations decorations_;
  Alternatives alternatives_;
  std::string errors_;
  bool needs_casts_ = false;
};

}  // namespace

Alternatives resolve_symbols(Program& program, const LinkOptions& options,
                             bool allow_alternatives) {
  return Resolver(program, options, allow_alternatives).run();
}

void remove_needless_linkage(Program& program, const LinkOptions& options) {
  for (const Id inst : program.section(Section::Decorations)) {
    if (!decorates_with(program, inst, Decoration::LinkageAttributes)) continue;
    const bool is_import = linkage_of(program, inst) == LinkageType::Import;
    if (!(is_import ? options.allow_partial_linkage : options.create_library)) program.remove(inst);
  }
  if (options.create_library || options.allow_partial_linkage) return;
  for (const Id inst : program.section(Section::Capabilities)) {
    if (program.words(inst).back() == raw(Capability::Linkage)) program.remove(inst);
  }
  for (const Id inst : program.section(Section::Extensions)) {
    if (program.op(inst) == Op::Extension && program.string(inst, 1) == "SPV_KHR_linkonce_odr")
      program.remove(inst);
  }
}

}  // namespace spur::linking
