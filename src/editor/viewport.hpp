// Draws forks of a world, away from the window's thread, and only when what is asked for changes.
//
// One thread draws each new outlook as well as it can in a frame's time. If that was not the best,
// and nothing changes for a moment, a second draws it properly. A picture cannot be interrupted, so
// with one thread a camera that began to move would have to wait for it.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "editor/cutaway.hpp"
#include "editor/overlay.hpp"

namespace corrie::editor {

struct Outlook {
  std::shared_ptr<const World> world;
  Shot shot;  // without its eye, look and field of view
  OrbitCamera camera;
  std::optional<CutPlane> cut;
  Overlay overlay = Overlay::none;
  std::shared_ptr<const World> earlier;  // in place of the shot's

  friend bool operator==(const Outlook& a, const Outlook& b);
};

struct Picture {
  Outlook outlook;
  std::shared_ptr<const World> shown;  // that world, less what is cut away
  RealmId realm;
  Image image;
  Annotation annotation;
  bool rough = false;
  std::string failure;  // why there is no image
};

class Viewport {
 public:
  // `wake` is called, from some other thread, when there is a new picture.
  Viewport(RendererOptions options, std::function<void()> wake);
  Viewport(const Viewport&) = delete;
  Viewport& operator=(const Viewport&) = delete;
  ~Viewport();

  void ask(const Outlook& outlook);
  // Null before the first.
  [[nodiscard]] std::shared_ptr<const Picture> latest() const;
  // Whether that is the best picture of what was last asked for.
  [[nodiscard]] bool finished() const;

 private:
  using Clock = std::chrono::steady_clock;

  void draft();
  void refine();

  RendererOptions options_;
  std::function<void()> wake_;

  mutable std::mutex mutex_;  // guards the rest
  std::condition_variable changed_;
  Outlook wanted_;
  std::uint64_t asked_ = 0, drawn_ = 0;      // how many outlooks there have been
  Clock::time_point asked_at_, handled_at_;  // the second, when more than the world last changed
  std::shared_ptr<const Picture> latest_;
  bool stopping_ = false;
  std::thread drafter_, refiner_;
};

}  // namespace corrie::editor
