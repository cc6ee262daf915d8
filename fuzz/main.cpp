// The hooks that libFuzzer calls. It leaves the options that begin with two dashes to them:
//
//   corrie_fuzz --list
//   corrie_fuzz --parser=NAME [--seed=FOLDER] [LIBFUZZER'S OPTIONS] FOLDER|FILE...
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <span>

#include "core/binary.hpp"
#include "corrie/error.hpp"
#include "formats/document.hpp"
#include "mutation.hpp"
#include "parser.hpp"

namespace corrie::fuzz {
namespace {

// The hooks take no context.
Parser& chosen_parser() {
  static Parser parser;
  return parser;
}

std::optional<std::string> option(std::span<char*> arguments, std::string_view start) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(start)) return std::string(argument.substr(start.size()));
  }
  return std::nullopt;
}

void choose(std::span<char*> arguments) {
  const bool lists = option(arguments, "--list").has_value();
  for (const auto& family : {document_parsers, file_parsers, save_parsers, network_parsers}) {
    for (const Parser& parser : family()) {
      if (lists) fmt::print("{}\n", parser.name);
      if (parser.name == option(arguments, "--parser=")) chosen_parser() = parser;
    }
  }
  if (lists) std::exit(0);
  if (!chosen_parser().name.empty()) return;
  fmt::print(stderr, "give --parser=NAME, with a name from --list\n");
  std::exit(2);
}

void sow(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  int number = 0;
  for (const std::string& seed : chosen_parser().seeds()) {
    std::ofstream(folder / fmt::format("seed-{}", ++number), std::ios::binary) << seed;
  }
}

// Empty if the input holds no Value.
std::string mutated(std::string_view input, Form form, unsigned seed) try {
  Value value = form == Form::json ? parse_json(input, "") : decode_value(input);
  mutate(value, seed);
  if (form == Form::json) return to_json(value);
  std::string bytes;
  encode(value, bytes);
  return bytes;
} catch (const Error&) {
  return {};
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const std::span all(*arguments, *count);
  choose(all);
  if (const auto folder = option(all, "--seed=")) sow(*folder);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) try {
  chosen_parser().read({bytes, bytes + size});
  return 0;
} catch (const Error&) {
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size,
                                               std::size_t room, unsigned seed) {
  const Form form = chosen_parser().form;
  const std::string made = form == Form::bytes || seed % 16 == 0
                               ? ""
                               : mutated(std::string(bytes, bytes + size), form, seed);
  if (made.empty() || made.size() > room) return LLVMFuzzerMutate(bytes, size, room);
  std::ranges::copy(made, bytes);
  return made.size();
}

}  // namespace corrie::fuzz
