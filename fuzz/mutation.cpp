#include "mutation.hpp"

#include <array>
#include <limits>
#include <random>

namespace corrie::fuzz {
namespace {

using Dice = std::mt19937;

auto& one_of(auto& all, Dice& dice) {
  return all[dice() % all.size()];
}

void gather(Value& value, std::vector<Value*>& all) {
  all.push_back(&value);
  if (auto* const items = value.get_if<Value::Array>()) {
    for (Value& item : *items) gather(item, all);
  } else if (auto* const members = value.get_if<Value::Table>()) {
    for (Value::Member& member : *members) gather(member.value, all);
  }
}

Value near_or_extreme(double number, Dice& dice) {
  constexpr std::array reals = {1e-320, 1e-40, 1e-9, 0.5, 1e4, 1e9, 3e38, 1e39, 1.7e308};
  constexpr std::array bits = {0, 1, 5, 8, 12, 16, 20, 24, 29, 31, 32, 53, 62};
  const int sign = dice() % 4 == 0 ? -1 : 1;
  switch (dice() % 8) {
    case 0:
      return sign < 0 ? std::numeric_limits<std::int64_t>::min()
                      : std::numeric_limits<std::int64_t>::max();
    case 1:
    case 2:
      return sign * one_of(reals, dice);
    case 3:
      return sign * number * 2;
    case 4:
      return static_cast<int>(dice() % 40) - 4;
    default:
      return sign * ((std::int64_t{1} << one_of(bits, dice)) - static_cast<int>(dice() % 2));
  }
}

// Text may be a packed array, whose length must stay as it is for the rest to be read.
void mutate_text(std::string& text, Dice& dice) {
  const std::size_t size = text.size();
  const bool stretches = size == 0 || dice() % 4 == 0;
  if (stretches) text.resize(size + 16);
  const std::size_t made =
      LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size());
  if (stretches) text.resize(made);
}

void drop_or_repeat(auto& all, Dice& dice) {
  if (all.empty()) return;
  const auto at = all.begin() + dice() % all.size();
  if (dice() % 2 == 0) {
    all.erase(at);
  } else {
    const auto copy = one_of(all, dice);
    all.insert(at, copy);
  }
}

}  // namespace

void mutate(Value& root, unsigned seed) {
  Dice dice(seed);
  std::vector<Value*> all;
  gather(root, all);
  Value& chosen = *one_of(all, dice);
  Value other = *one_of(all, dice);
  auto* const borrowed = other.get_if<Value::Table>();
  if (dice() % 6 == 0) {
    chosen = std::move(other);
  } else if (const auto* const flag = chosen.get_if<bool>()) {
    chosen = !*flag;
  } else if (const auto* const whole = chosen.get_if<std::int64_t>()) {
    chosen = near_or_extreme(static_cast<double>(*whole), dice);
  } else if (const auto* const real = chosen.get_if<double>()) {
    chosen = near_or_extreme(*real, dice);
  } else if (auto* const text = chosen.get_if<std::string>()) {
    mutate_text(*text, dice);
  } else if (auto* const items = chosen.get_if<Value::Array>()) {
    drop_or_repeat(*items, dice);
  } else if (borrowed != nullptr && !borrowed->empty()) {
    const Value::Member& member = one_of(*borrowed, dice);
    chosen[member.key] = member.value;
  } else if (auto* const members = chosen.get_if<Value::Table>()) {
    drop_or_repeat(*members, dice);
  }
}

}  // namespace corrie::fuzz
