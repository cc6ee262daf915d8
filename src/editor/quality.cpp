#include "editor/quality.hpp"

#include <algorithm>

namespace corrie::editor {
namespace {

struct Grade {
  double side;  // as a share of the window's
  bool multisampled, shadows;
  double cost;  // as a share of the best's
};

constexpr std::array<Grade, 7> grades = {{{1, true, true, 1},
                                          {1, false, true, 0.55},
                                          {1, false, false, 0.33},
                                          {0.75, false, false, 0.2},
                                          {0.6, false, false, 0.14},
                                          {0.45, false, false, 0.09},
                                          {0.33, false, false, 0.06}}};

}  // namespace

Quality::Quality(bool software) {
  recent_.fill(software ? 2e-6 : 2e-9);
}

int Quality::level_for(double seconds, double pixels) const {
  std::array sorted = recent_;
  std::ranges::sort(sorted);
  int level = best;
  while (level + 1 < std::ssize(grades) && sorted[1] * pixels * grades[level].cost > seconds)
    ++level;
  return level;
}

void Quality::note(int level, double seconds, double pixels) {
  recent_[next_++ % recent_.size()] = seconds / (pixels * grades[level].cost);
}

void Quality::lower(Shot& shot, int level) {
  const Grade& grade = grades[level];
  shot.width = std::max(static_cast<int>(shot.width * grade.side), 1);
  shot.height = std::max(static_cast<int>(shot.height * grade.side), 1);
  Effects& effects = shot.effects;
  if (!grade.multisampled) {
    for (bool* const effect :
         {&effects.msaa, &effects.ssao, &effects.bloom, &effects.taa, &effects.upscale,
          &effects.motion_blur, &effects.dof, &effects.ssr, &effects.fog, &effects.ibl}) {
      *effect = false;
    }
  }
  effects.shadows = effects.shadows && grade.shadows;
}

}  // namespace corrie::editor
