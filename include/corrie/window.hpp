// A plain window onto a world, for a game that has a loop and an interface of its own.
//
//   corrie::GameWindow window({.title = "Dams"});
//   while (window.next_frame()) {
//     world.step(window.ticks_due(world.tick_rate()));
//     window.show(world);
//     window.steer_camera();
//     if (const auto hit = window.pick_ground(); hit && window.pressed("MouseLeft")) build(*hit);
//     window.hud().panel({"Stores"}, [&] { window.hud().text("3 logs"); });
//   }
//
// The world is drawn on other threads, from a fork, so no call here waits for a picture. Where
// drawing is slow, pictures are rough while things move, and are refined when they stop. A window
// belongs to the main thread, and a program has one at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "corrie/realm_view.hpp"
#include "corrie/render.hpp"

namespace corrie {

struct WindowOptions {
  std::string title = "Corrie";
  int width = 1280, height = 800;  // at a scale of 1
  double scale = 0;  // of the interface; by default CORRIE_SCALE, or else what suits the screen
  RendererOptions renderer;
};

// A camera, as the point that it looks at and the way back from there.
struct OrbitCamera {
  Vec3 look;
  double distance = 30;
  double bearing = 0.5;    // from +z toward +x
  double elevation = 0.6;  // above the level
  double field_of_view = 0.7;

  static OrbitCamera from(Vec3 eye, Vec3 look);
  // With all of the realm in view or, if it streams, what is round its first observer.
  static OrbitCamera over(const RealmView& realm);

  [[nodiscard]] Vec3 eye() const { return look - forward() * distance; }
  [[nodiscard]] Vec3 forward() const;
  [[nodiscard]] Vec3 right() const;  // which is level

  friend bool operator==(const OrbitCamera&, const OrbitCamera&) = default;
};

// In pixels from the top left corner of the window.
struct ScreenPoint {
  float x = 0, y = 0;
};

struct ScreenSize {
  float width = 0, height = 0;
};

// What is under the pointer. Water and cloud are seen through.
struct Pick {
  Entity entity;  // null for the terrain
  Vec3 point, normal;
  Int3 voxel;   // the one that was hit
  Int3 beside;  // the one in front of that face, where something could be built
};

// In sRGB.
struct Ink {
  std::uint8_t red = 0, green = 0, blue = 0, alpha = 255;
};

class GameWindow;

// A game's interface, which it describes afresh in every frame. Two controls of one panel need
// different labels.
class Hud {
 public:
  static constexpr Ink blue = {74, 163, 223}, green = {118, 193, 118}, amber = {242, 173, 78},
                       red = {232, 106, 98}, white = {222, 227, 234};

  enum class Dock : std::uint8_t {
    top_left,
    top,
    top_right,
    left,
    centre,
    right,
    bottom_left,
    bottom,
    bottom_right
  };

  struct Panel {
    std::string title;           // may be empty
    Dock dock = Dock::top_left;  // those at one place are stacked
    float width = 220;           // of its text, bars, plots, sliders and fields, at a scale of 1
  };

  // The calls down to same_line() belong in its contents.
  void panel(const Panel& options, const std::function<void()>& contents);
  void heading(const std::string& text);
  void text(const std::string& text, Ink ink = white);
  void bar(const std::string& label, double share, Ink ink = blue);
  void plot(const std::string& label, std::span<const float> values, Ink ink = blue);
  // Each of these four returns whether it was used in this frame; the last, as the typing ends.
  bool button(const std::string& label, bool chosen = false);
  bool toggle(const std::string& label, bool& on);
  bool slider(const std::string& label, double& value, double low, double high);
  bool text_field(const std::string& label, std::string& text);
  void same_line();

  // Over the world, in metres.
  void caption(Vec3 at, const std::string& text, Ink ink = white);
  void line(Vec3 from, Vec3 to, Ink ink = white);
  void box(Vec3 low, Vec3 high, Ink ink = white);

  // It shows for a few seconds, with no further call.
  void notify(const std::string& text, Ink ink = blue);

 private:
  friend class GameWindow;
  struct Parts;

  explicit Hud(Parts& parts) : parts_(&parts) {}

  Parts* parts_;
};

class GameWindow {
 public:
  // Throws Error if there is no display.
  explicit GameWindow(const WindowOptions& options = {});
  GameWindow(GameWindow&& other) noexcept;
  GameWindow& operator=(GameWindow&& other) noexcept;
  ~GameWindow();

  // Shows the last frame, and begins the next, at most 60 times a second. It returns false when the
  // player asks to close the window; to ask whether they are sure, call it again.
  bool next_frame();
  [[nodiscard]] double frame_seconds() const;  // since the frame before
  // How many ticks keep pace with the wall, at so many a second. A world that is too slow for that
  // falls behind, and the window stays responsive. Call it once a frame, with 0 to pause.
  std::uint64_t ticks_due(double tick_rate);
  // How far that clock is toward the next tick, for Shot::blend.
  [[nodiscard]] double tick_fraction() const;

  // The shot's size, eye, look and field of view give way to the window's and its camera's, and its
  // effects are the most that will be used. Throws Error if the world cannot be drawn.
  void show(const World& world, const Shot& shot = {});
  // Unless it has been placed, it is OrbitCamera::over() the first realm that is shown.
  [[nodiscard]] OrbitCamera& camera();
  // As in the editor: the middle button orbits, or with Shift pans; the wheel zooms; and the right
  // button looks about, and flies with W, A, S, D, Q and E.
  void steer_camera();

  // Keys have names such as "W", "Space", "Left" and "F5", and buttons are "MouseLeft",
  // "MouseMiddle" and "MouseRight". Any other is an Error. What the HUD takes is not reported.
  // `pressed` is for shortcuts: it takes chords such as "Ctrl+S", and finds a letter wherever the
  // player's keyboard has it. The other two are for movement, and go by place on a US keyboard.
  [[nodiscard]] bool pressed(std::string_view chord) const;
  [[nodiscard]] bool held(std::string_view key) const;
  [[nodiscard]] bool released(std::string_view key) const;
  [[nodiscard]] double wheel() const;  // notches away from the player, in this frame
  [[nodiscard]] ScreenPoint pointer() const;
  [[nodiscard]] ScreenPoint pointer_motion() const;  // in this frame
  // Hides it and keeps it in the window, where it still has motion: for a first-person camera.
  void capture_pointer(bool on);
  [[nodiscard]] ScreenSize size() const;

  // As the picture that is up shows it, which may be some ticks old. Nothing if the pointer is on
  // the HUD or the sky. The second sees through entities.
  [[nodiscard]] std::optional<Pick> pick() const;
  [[nodiscard]] std::optional<Pick> pick_ground() const;
  // Nothing if it is behind the camera.
  [[nodiscard]] std::optional<ScreenPoint> on_screen(Vec3 point) const;

  [[nodiscard]] Hud& hud();

 private:
  class Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace corrie
