#pragma once

#include <string>

#include "corrie/realm_view.hpp"
#include "corrie/value.hpp"

namespace corrie {

// On one line, with the keys of `more` at its end. The ledgers are exact integers, however large.
std::string summary_json(const Summary& summary, const Value& more = {});

}  // namespace corrie
