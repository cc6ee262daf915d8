// Reading a realm's constants and climate through the table that describes them.
#pragma once

#include <type_traits>

#include "water/tuning.hpp"

namespace corrie::editor {

inline bool is_of_climate(const Tunable& key) {
  return std::holds_alternative<double Climate::*>(key.member);
}

inline bool is_a_switch(const Tunable& key) {
  return std::holds_alternative<bool Constants::*>(key.member);
}

inline double tuned_value(const Tunable& key, const Constants& constants, const Climate& climate) {
  return std::visit(
      [&]<class T, class Owner>(T Owner::*member) -> double {
        if constexpr (std::is_same_v<Owner, Climate>) {
          return climate.*member;
        } else {
          return constants.*member;
        }
      },
      key.member);
}

}  // namespace corrie::editor
