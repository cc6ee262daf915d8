// The controls that the editor and a game's HUD are made of. Text is never a format, and never an
// ImGui label, so whatever a user has named a thing is shown as it is.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/function_ref.hpp"
#include "corrie/value.hpp"
#include "editor/theme.hpp"

namespace corrie::editor {

// What controls keep between frames.
struct WidgetState {
  ImGuiID typed_into = 0, active = 0;
  bool wants_focus = false, slid = false, has_input = false, escaped = false;
  std::string text, text_before;
  double slid_from = 0, slid_to = 0;
  std::uint64_t gesture = 1;  // it changes whenever a control is taken hold of

  bool keeps_places = false;
  Value places = Value::table();

  void begin_frame();
};

WidgetState& widget_state();
// Gives the last item, or a point, a name in the window's status.
void landmark(std::string_view name);
void landmark(std::string_view name, ImVec2 at);
// Whether no field or popup has a use for the keyboard.
bool keys_are_free();

// A window with no trimmings. It is as large as its contents along any side that is given as zero.
struct Pane {
  ImVec2 at, size, pivot;
  ImU32 colour = tone::panel;
  ImVec2 padding = px(10, 8);
  bool floats = false;  // over the others, with round corners
  ImGuiWindowFlags flags = 0;
};
void pane(const std::string& id, const Pane& where, FunctionRef<void()> contents);

// Puts the next item on the same line, so far on.
inline void gap(float width = 14) {
  ImGui::SameLine(0, px(width));
}

void label(std::string_view text, ImU32 colour = tone::text, Face face = Face::regular);
void paragraph(std::string_view text, ImU32 colour = tone::dim);
void heading(std::string_view text);
ImVec2 size_of(std::string_view text, Face face = Face::regular);
// `pivot` is the share of its size that lies before the point. It is cut short at `most` pixels.
void write_at(ImVec2 at, ImVec2 pivot, std::string_view text, ImU32 colour,
              Face face = Face::regular, float most = 1e9F, ImDrawList* list = nullptr);
void keycap(std::string_view keys);
// For the last item, once the pointer has rested on it.
void tip(std::string_view title, std::string_view keys = {}, std::string_view more = {});
// From "day_length" to "Day length".
std::string in_words(std::string_view name);

enum class Look : std::uint8_t { plain, chosen, bare, danger };
bool button(const std::string& text, Look look = Look::plain, float width = 0);
bool icon_button(icon::Glyph glyph, const std::string& name, std::string_view keys = {},
                 Look look = Look::bare, float side = 0);
bool toggle(const std::string& id, bool& on);
// A line of a list, with a note at its right.
bool list_row(icon::Glyph glyph, std::string_view text, std::string_view note, bool chosen,
              float indent = 0, ImU32 glyph_colour = tone::dim);
// These two take the width that was set for the next item.
void dropdown(const std::string& id, const std::string& shown, FunctionRef<void()> rows);
bool choose(const std::string& id, std::string& value, std::span<const std::string> choices);
// True as it is left with another text, and not at each letter.
bool text_field(const std::string& id, std::string& text);

struct NumberRange {
  double low = -1e300, high = 1e300;
  double typical = 0;  // if it is given, the bar is fine below this and coarser with each decade
  bool whole = false;
  std::string_view prefix, suffix;
  ImU32 stripe = tone::none;
};
// Dragged sideways, more finely with Shift; or clicked, and typed into.
bool number(const std::string& id, double& value, const NumberRange& range = {});

// A name in the left column, after which the next item fills the right, but for `reserved`.
void property(std::string_view name, ImU32 colour = tone::dim, float reserved = 0);
// A bar that folds what follows. Returns whether that is to be shown.
bool fold(const std::string& id, std::string_view title, bool at_first, ImU32 colour = tone::text,
          ImU32 ground = tone::card, float reserved = 0);

struct Series {
  std::string name;
  std::vector<float> values;
  ImU32 colour = tone::accent;
};
// `along` has the place of each value, from 0 to 1; if it is empty they are evenly spaced. The key
// gives the values under the pointer, or else at `mark`.
void chart(const std::string& title, std::span<const Series> series, std::span<const float> along,
           float mark = 1, float width = 0);
void meter(std::string_view name, std::string_view reading, double share, ImU32 colour,
           float width = 0);

// Messages that go away by themselves.
class Toasts {
 public:
  void add(const std::string& text, ImU32 colour);
  // Upward from that point.
  void show(ImVec2 bottom);
  [[nodiscard]] std::string last() const { return all_.empty() ? "" : all_.back().text; }

 private:
  struct Toast {
    std::string text;
    ImU32 colour;
    double until;
  };

  std::vector<Toast> all_;
};

}  // namespace corrie::editor
