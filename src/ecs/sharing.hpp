// Marks a thread as being inside the function of a system's parallel query, where whatever belongs
// to the system as a whole is out of bounds. That holds however few rows or threads there are, so
// that a mistake shows in the smallest test.
#pragma once

#include <string_view>
#include <utility>

#include "ecs/turn.hpp"

namespace corrie::detail {

class Sharing {
 public:
  explicit Sharing(const Turn* turn) : outer_(std::exchange(current(), turn)) {}
  Sharing(const Sharing&) = delete;
  Sharing& operator=(const Sharing&) = delete;
  ~Sharing() { current() = outer_; }

  [[nodiscard]] static bool within(const Turn& turn) { return current() == &turn; }

  static void forbid(const Turn& turn, std::string_view deed, std::string_view remedy) {
    if (within(turn)) refuse(deed, remedy);
  }
  static void forbid_drawing(const Dice& dice) {
    if (current() == nullptr || &current()->dice != &dice) return;
    refuse("draws from its dice", "draw from dice().keyed(key)");
  }

 private:
  static const Turn*& current() {
    thread_local const Turn* turn = nullptr;
    return turn;
  }
  [[noreturn]] static void refuse(std::string_view deed, std::string_view remedy);

  const Turn* outer_;
};

}  // namespace corrie::detail
