// Reaches what the public classes keep from users. They name this as their friend, and the folder
// that implements one offers the plain way in: state_of(world), store_of(entities) and so on.
#pragma once

#include <utility>

#include "corrie/detail/inside.hpp"

namespace corrie::detail {

struct Inside {
  template <class T, class Argument>
  static T make(Argument&& argument) {
    return T(std::forward<Argument>(argument));
  }

  static auto& state(auto& world) { return *world.state_; }
  static auto& store(auto& entities) { return *entities.store_; }
  static auto& catalogue(auto& flavours) { return *flavours.catalogue_; }
  static void walk(const auto& query, const auto&... arguments) { query.walk(arguments...); }
};

}  // namespace corrie::detail
