// The clock: its buttons, and a lane for each branch.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "editor/panels.hpp"
#include "formats/strings.hpp"

namespace corrie::editor {
namespace {

constexpr float ruler_height = 20, lane_height = 16;
constexpr std::size_t most_full_lanes = 6;  // more than this share the room of so many

constexpr std::array lane_colours = {tone::accent, tone::series[4], tone::series[5],
                                     tone::series[6]};

std::string speed_name(double factor) {
  return std::isinf(factor) ? "Flat out" : fmt::format("{}×", factor);
}

void transport(Desk& desk, std::span<const Verb> verbs) {
  const bool playing = desk.runner.playing();
  const auto add = [&](icon::Glyph glyph, const char* name, Look look = Look::bare) {
    verb_button(verbs, glyph, name, look);
    ImGui::SameLine(0, px(2));
  };
  add(icon::first, "Go to the start");
  add(icon::back, "Step back");
  // The verbs are as they were when the frame began.
  const bool offers_pause = std::ranges::count(verbs, "Pause", &Verb::name) > 0;
  add(playing ? icon::pause : icon::play, offers_pause ? "Pause" : "Play",
      playing ? Look::chosen : Look::plain);
  add(icon::forward, "Step forward");
  add(icon::last, "Go to the end");
  add(icon::branch, "Branch from here");
  ImGui::SameLine(0, px(8));
  ImGui::SetNextItemWidth(px(86));
  dropdown("Speed", speed_name(desk.runner.speed()), [&] {
    for (const double factor :
         {0.1, 0.25, 0.5, 1., 2., 4., 16., std::numeric_limits<double>::infinity()}) {
      if (list_row(nullptr, speed_name(factor), "", factor == desk.runner.speed()))
        desk.runner.set_speed(factor);
    }
  });
}

void clock_face(const Desk& desk, ImVec2 at) {
  const auto tick = static_cast<double>(desk.world().tick());
  const auto seconds = static_cast<std::uint64_t>(tick / desk.world().tick_rate());
  write_at(at, {0, 1}, "Tick " + readable(tick), tone::text, Face::bold);
  const std::string time = fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  const bool has_pace = desk.runner.playing() && desk.now->pace > 0;
  write_at(at + px(0, 1), {},
           has_pace ? fmt::format("{}  ·  {:.0f} a second", time, desk.now->pace) : time, tone::dim,
           Face::small);
}

class Track {
 public:
  Track(Desk& desk, ImVec2 low, ImVec2 size)
      : desk_(desk), branches_(desk.now->branches), low_(low), size_(size) {
    first_ = static_cast<double>(std::ranges::min(branches_, {}, &Branch::first).first);
    const double ticks =
        static_cast<double>(std::ranges::max(branches_, {}, &Branch::last).last) - first_;
    // It grows in leaps, so that the lanes stand still between them.
    for (span_ = 200; span_ < ticks * 1.02;) span_ *= 2;
    lane_ = (size.y - px(ruler_height)) / static_cast<float>(branches_.size());
  }

  void use() {
    ImGui::SetCursorScreenPos(low_ - px(6, 0));
    ImGui::InvisibleButton("track", size_ + px(12, 0));
    if (ImGui::IsItemActive()) {
      scrub();
    } else if (!desk_.busy) {
      desk_.scrubbing.reset();
    }
    draw_ruler();
    for (std::size_t at = 0; at < branches_.size(); ++at) draw_lane(at);
    const auto [branch, tick] =
        desk_.scrubbing.value_or(std::pair(desk_.now->branch, desk_.world().tick()));
    const float x = x_of(tick);
    list().AddRectFilled({x - px(1), low_.y + px(14)}, {x + px(1), low_.y + size_.y},
                         shade(0xffffff));
    list().AddCircleFilled({x, y_of(branch)}, px(5), shade(0xffffff));
  }

 private:
  static ImDrawList& list() { return *ImGui::GetWindowDrawList(); }
  [[nodiscard]] float x_of(std::uint64_t tick) const {
    return std::floor(low_.x +
                      size_.x * static_cast<float>((static_cast<double>(tick) - first_) / span_));
  }
  [[nodiscard]] float y_of(std::size_t branch) const {
    return std::floor(low_.y + px(ruler_height) + lane_ * (static_cast<float>(branch) + 0.5F));
  }

  // The ruler scrubs the current branch, and a lane its own.
  void scrub() {
    const ImVec2 pointer = ImGui::GetMousePos() - low_;
    std::size_t branch = desk_.scrubbing ? desk_.scrubbing->first : desk_.now->branch;
    if (ImGui::IsItemActivated() && pointer.y >= px(ruler_height)) {
      branch = static_cast<std::size_t>((pointer.y - px(ruler_height)) / lane_);
    }
    branch = std::min(branch, branches_.size() - 1);
    const auto tick =
        static_cast<std::uint64_t>(std::max(std::round(first_ + span_ * pointer.x / size_.x), 0.));
    const std::pair wanted(branch,
                           std::clamp(tick, branches_[branch].first, branches_[branch].last));
    if (desk_.scrubbing != wanted) desk_.seek(wanted.first, wanted.second);
    desk_.scrubbing = wanted;
  }

  void draw_ruler() const {
    const double step = round_step_below(span_ * px(150) / size_.x);
    for (auto mark = static_cast<std::uint64_t>(std::ceil(first_ / step));
         mark * step < first_ + span_; ++mark) {
      const double tick = static_cast<double>(mark) * step;
      const float x = x_of(static_cast<std::uint64_t>(tick));
      list().AddRectFilled({x, low_.y + px(2)}, {x + 1, low_.y + size_.y}, tone::field);
      if (x + px(44) < low_.x + size_.x)
        write_at({x + px(5), low_.y}, {}, readable(tick), tone::faint, Face::small);
    }
  }

  void draw_lane(std::size_t at) const {
    const Branch& branch = branches_[at];
    const float y = y_of(at), half = std::min(px(3), lane_ / 3);
    const ImU32 colour = faded(lane_colours.at((branch.number - 1) % lane_colours.size()),
                               at == desk_.now->branch ? 255 : 120);
    const auto bar = [&](float from, float to, float thick, ImU32 ink) {
      list().AddRectFilled({from, y - thick}, {to, y + thick}, ink, thick);
    };
    bar(low_.x, low_.x + size_.x, half, tone::bar);
    bar(x_of(branch.first), x_of(branch.parted), px(1), colour);
    bar(x_of(branch.parted), x_of(branch.last) + 1, half, colour);
    if (branches_.size() > 1 && branches_.size() <= most_full_lanes)
      write_at({low_.x - px(9), y}, {1, 0.5F}, std::to_string(branch.number), faded(colour, 255),
               Face::small);
    float last_x = -1e9F;
    for (const std::uint64_t tick : branch.edits) {
      if (tick < branch.parted || x_of(tick) < last_x + px(3)) continue;
      list().AddNgonFilled({last_x = x_of(tick), y}, px(5), tone::marked, 4);
    }
    landmark(fmt::format("Branch {} start", branch.number), {x_of(branch.first), y});
    landmark(fmt::format("Branch {} end", branch.number), {x_of(branch.last), y});
  }

  Desk& desk_;
  const std::vector<Branch>& branches_;
  ImVec2 low_, size_;
  double first_, span_;  // ticks
  float lane_;
};

void show_visit(const Desk& desk, const Visit& visit) {
  ImGui::AlignTextToFramePadding();
  label(icon::link, visit.connected ? tone::good : tone::bad);
  ImGui::SameLine();
  if (!visit.ending.empty()) return label(visit.ending);
  label(!visit.connected ? "Connecting again…"
        : visit.paused   ? "Paused"
                         : "Live",
        tone::text, Face::bold);
  ImGui::SameLine(0, px(14));
  label(fmt::format("Realm {}  ·  tick {}  ·  {}", visit.realm,
                    readable(static_cast<double>(desk.world().tick())),
                    visit.may_edit ? "Your edits go to the server, and cannot be undone"
                                   : "You may watch, but not edit"),
        tone::dim);
}

}  // namespace

float timeline_height(const Desk& desk) {
  return px(ruler_height + 14 +
            lane_height * static_cast<float>(std::min(desk.now->branches.size(), most_full_lanes)));
}

void timeline_panel(Desk& desk, std::span<const Verb> verbs) {
  const ImVec2 corner = ImGui::GetWindowPos(), size = ImGui::GetWindowSize();
  ImGui::SetCursorPosY(std::floor((size.y - ImGui::GetFrameHeight()) / 2));
  if (const std::optional<Visit>& visit = desk.now->standing.visit) return show_visit(desk, *visit);
  transport(desk, verbs);
  const float left = ImGui::GetItemRectMax().x + px(14);
  clock_face(desk, {left, corner.y + size.y / 2});
  const ImVec2 low = {left + px(150), corner.y + px(6)};
  if (size.x - low.x > px(60)) Track(desk, low, {size.x - low.x - px(16), size.y - px(14)}).use();
}

}  // namespace corrie::editor
