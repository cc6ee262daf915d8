#include <algorithm>

#include "corrie/world.hpp"
#include "editor/hud.hpp"

namespace corrie {

class GameWindow::Parts {
 public:
  explicit Parts(const WindowOptions& options)
      : display(options), stage(display, options.renderer), drawn{stage}, hud(drawn) {}

  // Null for a key.
  static std::optional<ImGuiMouseButton> button_called(std::string_view name) {
    if (name == "MouseLeft") return ImGuiMouseButton_Left;
    if (name == "MouseMiddle") return ImGuiMouseButton_Middle;
    return name == "MouseRight" ? std::optional(ImGuiMouseButton_Right) : std::nullopt;
  }

  editor::Display display;
  editor::Stage stage;
  Hud::Parts drawn;
  Hud hud;
  editor::Outlook last;  // that was shown
  double ticks_owed = 0;
  std::uint64_t ticks_given = 0;
};

GameWindow::GameWindow(const WindowOptions& options) : parts_(std::make_unique<Parts>(options)) {}
GameWindow::GameWindow(GameWindow&& other) noexcept = default;
GameWindow& GameWindow::operator=(GameWindow&& other) noexcept = default;
GameWindow::~GameWindow() = default;

bool GameWindow::next_frame() {
  editor::Display& display = parts_->display;
  if (std::exchange(parts_->drawn.in_frame, true)) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    parts_->drawn.toasts.show({screen.x / 2, screen.y - editor::px(90)});
    display.end_frame();
    if (display.reports()) {
      parts_->stage.report({{"drawn", parts_->stage.picture() != nullptr},
                            {"message", parts_->drawn.toasts.last()}});
    }
  }
  parts_->drawn.in_panel = false;
  display.begin_frame(0);
  parts_->stage.begin({}, ImGui::GetIO().DisplaySize, !ImGui::GetIO().WantCaptureMouse);
  return !display.input().closing;
}

double GameWindow::frame_seconds() const {
  return ImGui::GetIO().DeltaTime;
}

// The ticks of one frame lengthen it, and would so ask for yet more. So after a slow frame it
// gives fewer than it last did.
std::uint64_t GameWindow::ticks_due(double tick_rate) {
  constexpr double slow = 0.05;
  if (!(tick_rate > 0)) return 0;
  const double seconds = frame_seconds(), last = static_cast<double>(parts_->ticks_given);
  const double most = seconds > slow ? std::max(last * slow / seconds, 1.) : 2 * last + 2;
  parts_->ticks_owed = std::min(parts_->ticks_owed + seconds * tick_rate, most + 0.999);
  parts_->ticks_given = static_cast<std::uint64_t>(std::min(parts_->ticks_owed, most));
  parts_->ticks_owed -= static_cast<double>(parts_->ticks_given);
  return parts_->ticks_given;
}

double GameWindow::tick_fraction() const {
  return std::min(parts_->ticks_owed, 1.);
}

void GameWindow::show(const World& world, const Shot& shot) {
  parts_->drawn.require_frame();
  editor::Stage& stage = parts_->stage;
  const RealmView realm = world.realm(shot.realm);
  editor::Outlook& last = parts_->last;
  if (!last.world && stage.camera == OrbitCamera()) stage.camera = OrbitCamera::over(realm);
  const auto fork = [](const World* of, const std::shared_ptr<const World>& made) {
    const bool will_do =
        of != nullptr && made && made->tick() == of->tick() && made->hash() == of->hash();
    return will_do ? made : of != nullptr ? std::make_shared<const World>(*of) : nullptr;
  };
  last = {
      .world = fork(&world, last.world), .shot = shot, .earlier = fork(shot.earlier, last.earlier)};
  stage.ask(last);
  if (const editor::Picture* const picture = stage.picture();
      picture != nullptr && !picture->shown) {
    throw Error(picture->failure);
  }
}

OrbitCamera& GameWindow::camera() {
  return parts_->stage.camera;
}

void GameWindow::steer_camera() {
  parts_->drawn.require_frame();
  parts_->stage.steer();
}

bool GameWindow::pressed(std::string_view chord) const {
  if (const auto button = Parts::button_called(chord)) {
    return parts_->stage.has_pointer() && ImGui::IsMouseClicked(*button);
  }
  return parts_->display.input().pressed(chord) && editor::keys_are_free();
}

bool GameWindow::held(std::string_view key) const {
  if (const auto button = Parts::button_called(key)) {
    return parts_->stage.has_pointer() && ImGui::IsMouseDown(*button);
  }
  return parts_->display.input().held(key) && editor::keys_are_free();
}

bool GameWindow::released(std::string_view key) const {
  const auto button = Parts::button_called(key);
  return button ? ImGui::IsMouseReleased(*button) : parts_->display.input().released(key);
}

ScreenPoint GameWindow::pointer_motion() const {
  return {parts_->display.input().moved_x, parts_->display.input().moved_y};
}

void GameWindow::capture_pointer(bool on) {
  editor::Display::capture_pointer(on);
}

double GameWindow::wheel() const {
  return parts_->stage.has_pointer() ? ImGui::GetIO().MouseWheel : 0;
}

ScreenPoint GameWindow::pointer() const {
  const ImVec2 at = ImGui::IsMousePosValid() ? ImGui::GetMousePos() : ImVec2(-1, -1);
  return {at.x, at.y};
}

ScreenSize GameWindow::size() const {
  return {parts_->stage.size().x, parts_->stage.size().y};
}

std::optional<Pick> GameWindow::pick() const {
  return parts_->stage.pick(false);
}

std::optional<Pick> GameWindow::pick_ground() const {
  return parts_->stage.pick(true);
}

std::optional<ScreenPoint> GameWindow::on_screen(Vec3 point) const {
  return parts_->stage.projection().place(point);
}

Hud& GameWindow::hud() {
  return parts_->hud;
}

}  // namespace corrie
