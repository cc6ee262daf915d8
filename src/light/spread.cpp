#include "light/spread.hpp"

namespace corrie {
namespace {

constexpr std::array<Int3, 6> faces = {
    {{0, -1, 0}, {0, 1, 0}, {-1, 0, 0}, {1, 0, 0}, {0, 0, -1}, {0, 0, 1}}};

}  // namespace

void LightSpread::kindle(Int3 at) {
  if (kind_ != LightKind::lamp) return;
  const int glow = materials_[material_in(matter_[at])].glow;
  if (glow <= levels_.get(kind_, at)) return;
  levels_.set(kind_, at, glow);
  offer(at);
}

void LightSpread::doubt(Int3 at, int level_before) {
  levels_.set(kind_, at, 0);
  dimmed_.push_back({at, level_before});
}

void LightSpread::run() {
  darken();
  for (const Dimmed& each : dimmed_) kindle(each.at);
  brighten();
}

// A dimmer neighbour may have been lit from here. One that is as bright was lit from elsewhere.
void LightSpread::darken() {
  for (std::size_t next = 0; next < dimmed_.size(); ++next) {
    const auto [at, before] = dimmed_[next];
    for (const Int3 face : faces) {
      const Int3 beside = at + face;
      if (!levels_.box().contains(beside)) continue;
      const int level = levels_.get(kind_, beside);
      if (level == 0) continue;
      if (level < before) {
        doubt(beside, level);
      } else {
        offer(beside);
      }
    }
  }
}

void LightSpread::brighten() {
  for (std::size_t next = 0; next < bright_.size(); ++next) {
    const Int3 at = bright_[next];
    const int passed = levels_.get(kind_, at) - 1;
    if (passed <= 0) continue;
    for (const Int3 face : faces) {
      const Int3 beside = at + face;
      if (!levels_.box().contains(beside) || levels_.get(kind_, beside) >= passed ||
          is_opaque(materials_, matter_[beside]) ||
          (residency_ && !residency_->contains(StackKey::of(beside)))) {
        continue;
      }
      levels_.set(kind_, beside, passed);
      offer(beside);
    }
  }
}

}  // namespace corrie
