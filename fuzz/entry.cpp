// What libFuzzer calls. It leaves arguments with two dashes to us:
//
//   biotope-fuzz --list
//   biotope-fuzz --target=NAME --seeds=FOLDER       writes the target's seeds
//   biotope-fuzz --target=NAME [OPTION|CORPUS|INPUT]...
//
// The product's input is written to the working folder, where it can be found after a crash.
#include <algorithm>
#include <cstdlib>
#include <optional>

#include <fmt/format.h>

#include "fuzz/targets.hpp"
#include "host/cpu/host_memory.hpp"

namespace biotope {

/// Linked in place of the real one, so that the product itself refuses a world that would be slow.
size_t free_host_bytes() { return 2 << 20; }

namespace fuzz {
namespace {

const Target* chosen = nullptr;

std::optional<std::string_view> option(std::span<char*> arguments, std::string_view start) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(start)) return argument.substr(start.size());
  }
  return std::nullopt;
}

/// An exit code, unless libFuzzer should go on.
std::optional<int> start(std::span<char*> arguments) {
  if (option(arguments, "--list")) {
    for (const Target& target : targets()) fmt::print("{}\n", target.name);
    return 0;
  }
  const auto found = std::ranges::find(targets(), option(arguments, "--target="), &Target::name);
  if (found == targets().end()) {
    fmt::print(stderr, "give --target=NAME, with a name from --list\n");
    return 2;
  }
  chosen = &*found;
  const auto folder = option(arguments, "--seeds=");
  if (!folder) return std::nullopt;
  for (size_t number = 0; const std::string& seed : chosen->seeds(".")) {
    write_file(Path(*folder) / fmt::format("seed-{}", ++number), seed);
  }
  return 0;
}

}  // namespace
}  // namespace fuzz
}  // namespace biotope

// NOLINTBEGIN(readability-identifier-naming): these are libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  if (const auto code = biotope::fuzz::start({*arguments, static_cast<size_t>(*count)})) {
    std::exit(*code);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  biotope::fuzz::chosen->refusal_of({reinterpret_cast<const char*>(bytes), size}, ".");
  return 0;
}
// NOLINTEND(readability-identifier-naming)
