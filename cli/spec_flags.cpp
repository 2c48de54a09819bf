#include "spec_flags.hpp"

#include "support/failure.hpp"
#include "text/lines.hpp"

namespace spur::cli {

void declare_specialize(Options& options, std::string_view help,
                        std::vector<SpecChoices>& choices) {
  options.value("--specialize", "NAME=VALUE", help, [&choices](const std::string& text) {
    // A name may hold any character, but a value has no '='.
    const size_t equals = text.rfind('=');
    if (equals == std::string::npos || equals == 0)
      fail(ErrorKind::InvalidArgument, "'{}' is not of the form NAME=VALUE", text);
    SpecChoices& choice = choices.emplace_back(SpecChoices{text.substr(0, equals)});
    for (size_t comma = equals; comma != std::string::npos;) {
      const size_t first = comma + 1;
      comma = text.find(',', first);
      choice.values.emplace_back(
          text::trimmed(std::string_view(text).substr(first, comma - first)));
    }
  });
}

}  // namespace spur::cli
