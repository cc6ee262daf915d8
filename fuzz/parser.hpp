// What is fuzzed. A parser may refuse its input with an Error. Any other exception is a finding, as
// is a crash, a sanitizer's report, a hang, or a result that breaks one of its laws.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "corrie/error.hpp"
#include "seeds.hpp"

namespace corrie::fuzz {

// An input that holds a Value is mostly mutated as one, and so gets past its syntax.
enum class Form : std::uint8_t { bytes, json, binary_value };

struct Parser {
  std::string name;
  void (*read)(const std::string& input);
  Seeds (*seeds)();
  Form form = Form::bytes;
};

std::vector<Parser> document_parsers();
std::vector<Parser> file_parsers();
std::vector<Parser> network_parsers();
std::vector<Parser> save_parsers();

inline void insist(bool holds, const std::string& law) {
  if (!holds) throw std::logic_error(law);
}

// For what must work once an input has been accepted: an Error is then no fair refusal.
auto without_refusal(const auto& job) {
  try {
    return job();
  } catch (const Error& error) {
    throw std::logic_error(error.what());
  }
}

}  // namespace corrie::fuzz
