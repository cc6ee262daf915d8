// The window itself, and its ImGui context. Pictures of the world reach it as plain images, so it
// shares nothing with the renderer, and never waits for that.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "corrie/value.hpp"
#include "editor/input.hpp"
#include "editor/widgets.hpp"

namespace corrie::editor {

class Display {
 public:
  explicit Display(const WindowOptions& options);
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display();

  // Waits until there is input, or a wake(), or so many seconds have passed since the last began.
  void begin_frame(double patience);
  // Shows it, unless it looks just like the last.
  void end_frame();
  // From any thread.
  static void wake();

  [[nodiscard]] const Input& input() const { return input_; }
  // The texture of the one picture. It is loaded again only when the image is another.
  ImTextureID texture_of(const std::shared_ptr<const Image>& image);
  void set_title(const std::string& title);
  void hide();
  static void capture_pointer(bool on);

  [[nodiscard]] float scale() const { return wanted_scale_; }
  void set_scale(float scale);

  // For a program that drives the window from outside: with CORRIE_WINDOW_STATUS set, that file
  // holds this as JSON, with the place of each control that has a name. It also counts
  // presses of the Pause key, by which that program can tell when its events have been seen.
  [[nodiscard]] bool reports() const { return !status_file_.empty(); }
  void report(Value status);

 private:
  using Clock = std::chrono::steady_clock;
  struct Handles;

  void wait_for_events(double patience);
  void load_fonts();
  void present(const ImDrawData& frame);

  std::unique_ptr<Handles> handles_;
  Input input_;
  WidgetState widgets_;
  std::shared_ptr<const Image> image_;
  std::string title_, status_file_, status_;
  float scale_ = 0, wanted_scale_ = 1;
  Clock::time_point began_ = Clock::now(), presented_;
  Clock::duration presenting_{};  // how long it last took
  std::uint64_t shown_ = 0;       // a hash of what is on the screen; zero if that is not to be kept
  std::uint64_t frames_shown_ = 0, marks_ = 0, quiet_frames_ = 0;
  int frames_owed_ = 3;  // ImGui takes a few to settle after any input
};

}  // namespace corrie::editor
