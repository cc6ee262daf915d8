// What a Hud draws on, and how far into a frame it is. Its GameWindow owns this.
#pragma once

#include "corrie/error.hpp"
#include "corrie/window.hpp"
#include "editor/stage.hpp"

namespace corrie {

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
    return editor::px(panel_width);
  }
};

}  // namespace corrie
