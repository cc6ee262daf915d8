#include "world/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <type_traits>

#include "core/reader.hpp"
#include "water/tuning.hpp"

namespace corrie {
namespace {

template <class T>
T& member_of(Settings& settings, T Constants::*member) {
  return settings.constants.*member;
}

double& member_of(Settings& settings, double Climate::*member) {
  return settings.climate.*member;
}

Names tunable_names() {
  Names names;
  for (const Tunable& key : tunables()) names.push_back(key.name);
  return names;
}

const Tunable& tunable(std::string_view name) {
  const auto found = std::ranges::find(tunables(), name, &Tunable::name);
  if (found != tunables().end()) return *found;
  throw Error(fmt::format("unknown constant {}{}", quote(name), suggestion(name, tunable_names())));
}

void check_value(const Tunable& key, double value) {
  if (key.is_switch() ? value == 0 || value == 1 : value >= key.low && value <= key.high) return;
  const std::string allowed =
      key.is_switch() ? "0 or 1" : fmt::format("from {} to {}", key.low, key.high);
  throw Error(fmt::format("{} must be {}, not {}", quote(key.name), allowed, value));
}

}  // namespace

void Settings::check() const {
  for (const Tunable& key : tunables()) check_value(key, key.value_in(constants, climate));
}

Settings Settings::tuned(const Tune& tune) const {
  Settings result = *this;
  for (const auto& change : tune.values) {
    const Tunable& key = tunable(change.first);
    check_value(key, change.second);
    std::visit(
        [&](auto member) {
          auto& value = member_of(result, member);
          value = static_cast<std::remove_reference_t<decltype(value)>>(change.second);
        },
        key.member);
  }
  return result;
}

void Settings::hash_into(Hasher& hasher) const {
  for (const Tunable& key : tunables()) {
    const double value = key.value_in(constants, climate);
    if (key.hashed_at_default) {
      hasher.add(value);
    } else if (value != key.value_in({}, {})) {
      hasher.add_all(key.name).add(value);
    }
  }
}

Tune Tune::from(const Value& table) {
  const Reader values(table, "the constants");
  values.allow(tunable_names());
  Tune tune;
  for (const Reader& value : values.members()) {
    const Tunable& key = tunable(value.key());
    tune.values.emplace_back(value.key(), key.is_switch() ? static_cast<double>(value.boolean())
                                                          : value.number(key.low, key.high));
  }
  return tune;
}

}  // namespace corrie
