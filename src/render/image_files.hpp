// Captures and films as files. Each appears whole or not at all.
#pragma once

#include "corrie/render.hpp"
#include "corrie/value.hpp"

namespace corrie {

// Indexed [row, column], as float32 and as int64.
void write_depth(const std::filesystem::path& file, const Capture& capture);
void write_segments(const std::filesystem::path& file, const Capture& capture);

// For the eye alone: nearer is brighter, and each segment has a colour of its own.
Image depth_picture(const Capture& capture);
Image segment_picture(const Capture& capture);

Value to_value(const Camera& camera);

// An animated WebP, which loops. Frames are compressed as they are added.
class Film {
 public:
  Film(int width, int height, double frames_a_second);
  ~Film();

  void add(const Image& frame);
  void write(const std::filesystem::path& file);

 private:
  struct Encoder;

  [[nodiscard]] int milliseconds() const;

  std::unique_ptr<Encoder> encoder_;
  double frames_a_second_;
  int frames_ = 0;
};

}  // namespace corrie
