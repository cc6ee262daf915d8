// A realm's constants and climate, reached by name through the table that describes them.
#pragma once

#include <string_view>

#include "core/archive.hpp"
#include "core/hash.hpp"
#include "corrie/commands.hpp"
#include "corrie/constants.hpp"

namespace corrie {

struct Settings {
  Constants constants;
  Climate climate;
  UnknownSections unknown;  // constants in a save that this Corrie does not have

  // Each throws if a name is unknown or a value is out of its range.
  void check() const;
  [[nodiscard]] Settings tuned(const Tune& tune) const;

  void hash_into(Hasher& hasher) const;
};

}  // namespace corrie
