// How good a picture can be afforded, learnt from how long the last few took.
#pragma once

#include <array>
#include <cstddef>

#include "corrie/render.hpp"

namespace corrie::editor {

class Quality {
 public:
  static constexpr int best = 0;  // the shot as it was asked for; each level after it is rougher

  explicit Quality(bool software);

  // The best at which a picture of so many pixels should take no longer.
  [[nodiscard]] int level_for(double seconds, double pixels) const;
  void note(int level, double seconds, double pixels);

  // Makes a shot smaller and plainer.
  static void lower(Shot& shot, int level);

 private:
  // Seconds for a pixel at the best level. The middle one counts, since a picture that had to wait
  // for its shaders, or for another program, says nothing of the next.
  std::array<double, 3> recent_;
  std::size_t next_ = 0;
};

}  // namespace corrie::editor
