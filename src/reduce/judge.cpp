#include "reduce/judge.hpp"

namespace spur::reduction {

Fingerprint fingerprint(std::span<const uint32_t> words) {
  const std::string_view bytes(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return {words.size(), std::hash<std::string_view>()(bytes)};
}

void Judge::start(Fingerprint key, std::span<const uint32_t> words) {
  const auto [place, is_new] = cases_.try_emplace(key);
  if (!is_new) return;
  const auto run = [this, copy = std::vector(words.begin(), words.end())] { return test_(copy); };
  try {
    place->second.running = std::async(launch_, run);
  } catch (const std::system_error&) {
    // There is no thread to be had, so the test runs when its verdict is wanted.
    place->second.running = std::async(std::launch::deferred, run);
  }
  started_.push_back(&place->second);
}

bool Judge::verdict(Fingerprint key) {
  Case& found = cases_.at(key);
  if (found.running.valid()) found.is_interesting = found.running.get();
  found.is_ruled_on = true;
  return found.is_interesting;
}

void Judge::drain() {
  for (Case* started : started_) {
    if (started->running.valid()) started->is_interesting = started->running.get();
  }
  started_.clear();
}

bool Judge::has_ruled_on(Fingerprint key) const {
  const auto found = cases_.find(key);
  return found != cases_.end() && found->second.is_ruled_on;
}

}  // namespace spur::reduction
