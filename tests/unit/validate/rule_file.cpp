#include "rule_file.hpp"

#include <fmt/core.h>

#include <fstream>
#include <map>

#include "sketch.hpp"

namespace spur::test {
namespace {

using Options = ValidateOptions;

void set_option(Options& options, const std::string& name, uint32_t value) {
  static const std::map<std::string, bool Options::*> kFlags = {
      {"relax-struct-store", &Options::relax_struct_store},
      {"relax-logical-pointer", &Options::relax_logical_pointer},
      {"before-hlsl-legalization", &Options::before_hlsl_legalization},
      {"scalar-block-layout", &Options::scalar_block_layout},
      {"skip-block-layout", &Options::skip_block_layout}};
  const std::map<std::string, uint32_t*> numbers = {
      {"max-errors", &options.max_errors},
      {"max-struct-members", &options.limits.struct_members},
      {"max-struct-depth", &options.limits.struct_depth},
      {"max-local-variables", &options.limits.local_variables},
      {"max-global-variables", &options.limits.global_variables},
      {"max-switch-branches", &options.limits.switch_branches},
      {"max-function-args", &options.limits.function_arguments},
      {"max-control-flow-nesting-depth", &options.limits.control_flow_nesting},
      {"max-access-chain-indexes", &options.limits.access_chain_indexes},
      {"max-id-bound", &options.limits.id_bound}};
  if (kFlags.contains(name)) {
    options.*kFlags.at(name) = true;
  } else if (name == "descriptor-size") {
    options.buffer_descriptor = options.image_descriptor = options.sampler_descriptor =
        options.tensor_descriptor = {value, value};
  } else {
    *numbers.at(name) = value;
  }
}

bool is_word_character(char c) { return std::isalnum(c) != 0 || c == '_'; }

// Wherever `old` stands without cutting a word.
void replace(std::string& sketch, const std::string& old, const std::string& text) {
  bool is_found = false;
  for (size_t at = sketch.find(old); at != std::string::npos; at = sketch.find(old, at)) {
    const bool cuts = (at > 0 && is_word_character(sketch[at - 1]) && is_word_character(old[0])) ||
                      (is_word_character(sketch[at + old.size()]) && is_word_character(old.back()));
    if (!cuts) sketch.replace(at, old.size(), text);
    is_found |= !cuts;
    at += cuts ? 1 : text.size();
  }
  if (!is_found) throw std::runtime_error(fmt::format("the module has no '{}'", old));
}

class Reader {
 public:
  std::vector<RuleCase> read(const std::filesystem::path& path) {
    std::ifstream file(path);
    int number = 0;
    for (std::string line; std::getline(file, line);) {
      try {
        read_line(line, ++number);
      } catch (const std::exception& error) {
        throw std::runtime_error(fmt::format("{}:{}: {}", path.string(), number, error.what()));
      }
    }
    end_module();
    return std::exchange(cases_, {});
  }

 private:
  void read_line(const std::string& line, int number) {
    if (line.empty() || line.starts_with('#')) return;
    if (line.starts_with(' ') && open_) return void(*open_ += expand(line));
    end_module();
    if (line == "module") {
      base_.clear();
      open_ = &base_;
      base_line_ = number;
    } else if (line.starts_with("part ")) {
      open_ = &parts_[words_of(line).at(1)];
    } else {
      const size_t bar = line.find(" | ");
      if (bar == std::string::npos) throw std::runtime_error("expected 'edits | message'");
      add_case(number, edited(line.substr(0, bar)), line.substr(bar + 3));
    }
  }

  void end_module() {
    if (std::exchange(open_, nullptr) == &base_) add_case(base_line_, base_, "valid");
  }

  std::string expand(const std::string& text) const {
    std::string sketch;
    for (const std::string& statement : statements_of(text))
      sketch += statement.starts_with("use ") ? parts_.at(statement.substr(4)) : statement + "; ";
    return sketch;
  }

  std::string edited(std::string edits) const {
    std::string sketch = base_;
    for (edits += " && "; !edits.empty(); edits.erase(0, edits.find(" && ") + 4)) {
      const std::string edit = edits.substr(0, edits.find(" && "));
      if (edit.starts_with("+ ")) {
        sketch.insert(std::min(sketch.find("---"), sketch.size()), expand(edit.substr(2)));
      } else if (edit.starts_with("- ")) {
        replace(sketch, edit.substr(2), "");
      } else {
        const size_t arrow = edit.find(" => ");
        if (arrow == std::string::npos) throw std::runtime_error("an edit has '+', '-' or '=>'");
        replace(sketch, edit.substr(0, arrow), edit.substr(arrow + 4));
      }
    }
    return sketch;
  }

  void add_case(int number, const std::string& sketch, const std::string& expected) {
    RuleCase& added = cases_.emplace_back(RuleCase{.line = number, .expected = expected});
    for (const std::string& statement : statements_of(sketch)) {
      if (statement.starts_with("env ")) {
        const std::optional<TargetEnv> env = parse_target_env(statement.substr(4));
        if (!env) throw std::runtime_error("there is no such environment");
        added.env = *env;
      } else if (statement.starts_with("option ")) {
        const std::vector<std::string> words = words_of(statement);
        set_option(added.options, words.at(1), words.size() > 2 ? std::stoul(words[2]) : 0);
      } else {
        added.sketch += statement + '\n';
      }
    }
  }

  std::map<std::string, std::string> parts_;
  std::string base_;
  int base_line_ = 0;
  std::string* open_ = nullptr;  // The module or the part that indented lines belong to.
  std::vector<RuleCase> cases_;
};

}  // namespace

std::vector<RuleCase> read_rule_file(const std::filesystem::path& path) {
  Reader reader;
  reader.read(path.parent_path() / "common.parts");
  return reader.read(path);
}

}  // namespace spur::test
