#include "world/rota.hpp"

namespace corrie {

std::uint32_t Rota::quietest_phase(std::uint32_t period, std::uint64_t now) const {
  std::size_t best = now % period;
  const auto round = rounds_.find(period);
  for (std::uint32_t wait = period - 1; round != rounds_.end() && wait > 0; --wait) {
    const std::size_t phase = (now + wait) % period;
    if (round->second[phase].all().size() < round->second[best].all().size()) best = phase;
  }
  return static_cast<std::uint32_t>(best);
}

void Rota::book(RealmIndex realm, std::uint32_t period, std::uint32_t phase) {
  rounds_.try_emplace(period, period).first->second[phase].set(realm, true);
}

void Rota::cancel(RealmIndex realm, std::uint32_t period, std::uint32_t phase) {
  std::vector<RealmList>& round = rounds_.at(period);
  round[phase].set(realm, false);
  if (std::ranges::all_of(round, [](const RealmList& list) { return list.all().empty(); })) {
    rounds_.erase(period);
  }
}

std::vector<RealmIndex> Rota::due(std::uint64_t tick) const {
  std::vector<RealmIndex> realms;
  for (const auto& [period, round] : rounds_) {
    const std::vector<RealmIndex>& some = round[tick % period].all();
    const auto middle = realms.insert(realms.end(), some.begin(), some.end());
    std::inplace_merge(realms.begin(), middle, realms.end());
  }
  return realms;
}

std::vector<RealmIndex> Rota::awake() const {
  std::vector<RealmIndex> realms;
  for (const auto& [period, round] : rounds_) {
    for (const RealmList& list : round)
      realms.insert(realms.end(), list.all().begin(), list.all().end());
  }
  std::ranges::sort(realms);
  return realms;
}

}  // namespace corrie
