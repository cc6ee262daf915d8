#include <fmt/core.h>

#include <algorithm>

#include "corrie/error.hpp"
#include "corrie/window.hpp"
#include "corrie/world.hpp"
#include "editor/stage.hpp"

namespace corrie {

using editor::px, editor::shade;

struct Hud::Parts {
  editor::Stage& stage;
  editor::Toasts toasts;
  bool in_frame = false, in_panel = false;
  float panel_width = 0;

  void require_frame() const {
    if (!in_frame) throw Error("a window is used between one next_frame() and the next");
  }
  void require_panel() const {
    require_frame();
    if (!in_panel) throw Error("a control of the HUD belongs in the contents of a panel");
  }
  [[nodiscard]] float width() const {
    require_panel();
    return px(panel_width);
  }
};

void Hud::panel(const Panel& options, const std::function<void()>& contents) {
  const std::string& title = options.title;
  const Dock dock = options.dock;
  parts_->require_frame();
  if (parts_->in_panel) throw Error("a panel of the HUD cannot hold another");
  const int column = static_cast<int>(dock) % 3, row = static_cast<int>(dock) / 3;
  const ImVec2 pivot = {static_cast<float>(column) / 2, static_cast<float>(row) / 2};
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float margin = px(14);
  const ImVec2 at = {margin + (screen.x - 2 * margin) * pivot.x,
                     margin + (screen.y - 2 * margin) * pivot.y};
  // Panels at one place are parts of one window.
  const auto fill = [&] {
    if (ImGui::GetCursorPosY() > px(12)) ImGui::Dummy(px(0, 4));
    ImGui::PushID(title.c_str());
    if (!title.empty()) editor::label(title, editor::tone::text, editor::Face::bold);
    parts_->in_panel = true;
    parts_->panel_width = std::max(options.width, 1.F);
    contents();
    parts_->in_panel = false;
    ImGui::PopID();
  };
  editor::pane(fmt::format("dock {}", static_cast<int>(dock)),
               {at, {}, pivot, editor::tone::glass, px(14, 12), true}, fill);
}

void Hud::heading(const std::string& text) {
  parts_->require_panel();
  editor::label(text, editor::tone::text, editor::Face::title);
}

void Hud::text(const std::string& text, Ink ink) {
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + parts_->width());
  editor::label(text, shade(ink));
  ImGui::PopTextWrapPos();
}

void Hud::bar(const std::string& label, double share, Ink ink) {
  editor::meter(label, fmt::format("{:.0f}%", 100 * share), share, shade(ink), parts_->width());
}

void Hud::plot(const std::string& label, std::span<const float> values, Ink ink) {
  const editor::Series series = {label, {values.begin(), values.end()}, shade(ink)};
  editor::chart("", {&series, 1}, {}, 1, parts_->width());
}

bool Hud::button(const std::string& label, bool chosen) {
  parts_->require_panel();
  return editor::button(label, chosen ? editor::Look::chosen : editor::Look::plain);
}

bool Hud::toggle(const std::string& label, bool& on) {
  parts_->require_panel();
  const bool changed = editor::toggle(label, on);
  ImGui::SameLine();
  editor::label(label);
  return changed;
}

bool Hud::slider(const std::string& label, double& value, double low, double high) {
  if (!(low < high)) throw Error(fmt::format("a slider cannot go from {} to {}", low, high));
  ImGui::SetNextItemWidth(parts_->width());
  return editor::number(label, value, {low, high, high - low, false, label + "   "});
}

bool Hud::text_field(const std::string& label, std::string& text) {
  const float width = parts_->width();
  editor::label(label, editor::tone::dim, editor::Face::small);
  ImGui::SetNextItemWidth(width);
  return editor::text_field(label, text);
}

void Hud::same_line() {
  parts_->require_panel();
  ImGui::SameLine();
}

void Hud::caption(Vec3 at, const std::string& text, Ink ink) {
  parts_->require_frame();
  parts_->stage.caption(at, text, shade(ink));
}

void Hud::line(Vec3 from, Vec3 to, Ink ink) {
  parts_->require_frame();
  parts_->stage.line(from, to, shade(ink));
}

void Hud::box(Vec3 low, Vec3 high, Ink ink) {
  parts_->require_frame();
  parts_->stage.box(low, high, shade(ink));
}

void Hud::notify(const std::string& text, Ink ink) {
  parts_->toasts.add(text, shade(ink));
}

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
    parts_->drawn.toasts.show({screen.x / 2, screen.y - px(90)});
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
