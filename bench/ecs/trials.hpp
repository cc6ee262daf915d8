// The same work, on a million entities, for Corrie and for EnTT.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "corrie/schema.hpp"

namespace corrie::bench {

inline constexpr std::size_t population = 1'000'000;
inline constexpr int marks = 6;  // which make 64 archetypes

template <int Number>
struct Mark {
  std::int32_t value = 0;

  static auto describe() {
    return Record<Mark>("mark" + std::to_string(Number)).field("value", &Mark::value);
  }
};

// Calls visit(Mark<N>{}) for each bit N that is set.
template <class Visit>
void for_each_mark(std::size_t bits, Visit visit) {
  [&]<int... Number>(std::integer_sequence<int, Number...>) {
    (((bits >> Number & 1) != 0 ? visit(Mark<Number>{}) : void()), ...);
  }(std::make_integer_sequence<int, marks>());
}

struct Burning {
  float heat = 1;

  static auto describe() { return Record<Burning>("burning").field("heat", &Burning::heat); }
};

inline constexpr auto advance = [](Position& at, const Velocity& velocity) {
  at = {at + velocity * 0.05};
};

// The numbers below `population`, shuffled.
std::vector<std::uint32_t> random_order();

struct Trial {
  std::function<void()> run;
  std::function<void()> prepare = [] {};  // before each run, off the clock
};

// Each builds the world that its trial needs.
struct Contender {
  Trial (*iterate)();
  Trial (*iterate_spread)();
  Trial (*spawn)();
  Trial (*get)();
  Trial (*add_and_remove)();
};

Contender corrie_contender();
std::optional<Contender> entt_contender();  // if it was there to be compiled

Trial iterate_arrays();
Trial iterate_changed();
Trial compute(int threads);
double overhead_bytes();  // for each entity

}  // namespace corrie::bench
