#include "editor/input.hpp"

#include <SDL.h>
#include <imgui.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "corrie/error.hpp"

namespace corrie::editor {
namespace {

constexpr std::array<std::pair<std::string_view, int>, 3> modifier_names = {
    {{"Ctrl", KMOD_CTRL}, {"Shift", KMOD_SHIFT}, {"Alt", KMOD_ALT}}};

int both_sides(int modifiers) {
  int both = 0;
  for (const auto& [name, bits] : modifier_names) both |= (modifiers & bits) != 0 ? bits : 0;
  return both;
}

SDL_Scancode place_of_key(std::string_view name) {
  const SDL_Scancode place =
      SDL_GetScancodeFromName(std::string(name == "Enter" ? "Return" : name).c_str());
  if (place != SDL_SCANCODE_UNKNOWN) return place;
  throw Error("no key is called " + quote(name));
}

void map_keys(ImGuiIO& io) {
  constexpr std::array<std::pair<ImGuiKey, SDL_Scancode>, 22> keys = {
      {{ImGuiKey_Tab, SDL_SCANCODE_TAB},
       {ImGuiKey_LeftArrow, SDL_SCANCODE_LEFT},
       {ImGuiKey_RightArrow, SDL_SCANCODE_RIGHT},
       {ImGuiKey_UpArrow, SDL_SCANCODE_UP},
       {ImGuiKey_DownArrow, SDL_SCANCODE_DOWN},
       {ImGuiKey_PageUp, SDL_SCANCODE_PAGEUP},
       {ImGuiKey_PageDown, SDL_SCANCODE_PAGEDOWN},
       {ImGuiKey_Home, SDL_SCANCODE_HOME},
       {ImGuiKey_End, SDL_SCANCODE_END},
       {ImGuiKey_Insert, SDL_SCANCODE_INSERT},
       {ImGuiKey_Delete, SDL_SCANCODE_DELETE},
       {ImGuiKey_Backspace, SDL_SCANCODE_BACKSPACE},
       {ImGuiKey_Space, SDL_SCANCODE_SPACE},
       {ImGuiKey_Enter, SDL_SCANCODE_RETURN},
       {ImGuiKey_Escape, SDL_SCANCODE_ESCAPE},
       {ImGuiKey_KeyPadEnter, SDL_SCANCODE_KP_ENTER},
       {ImGuiKey_A, SDL_SCANCODE_A},
       {ImGuiKey_C, SDL_SCANCODE_C},
       {ImGuiKey_V, SDL_SCANCODE_V},
       {ImGuiKey_X, SDL_SCANCODE_X},
       {ImGuiKey_Y, SDL_SCANCODE_Y},
       {ImGuiKey_Z, SDL_SCANCODE_Z}}};
  for (const auto& [key, place] : keys) {
    // A letter is wherever this keyboard has it.
    const SDL_Scancode own = SDL_GetScancodeFromKey(SDLK_a + (place - SDL_SCANCODE_A));
    io.KeyMap[key] = key >= ImGuiKey_A && own != SDL_SCANCODE_UNKNOWN ? own : place;
  }
}

}  // namespace

Input::Input() = default;
Input::~Input() = default;

void Input::queue(const SDL_Event& event) {
  waiting_.push_back(event);
}

bool Input::has_backlog() const {
  return !waiting_.empty();
}

bool Input::advance(float density) {
  map_keys(ImGui::GetIO());
  presses_.clear();
  released_.reset();
  dropped.clear();
  moved_x = moved_y = 0;
  moved_ = is_full_ = closing = false;
  auto next = waiting_.begin();
  while (next != waiting_.end() && take(*next, density)) ++next;
  const bool any = next != waiting_.begin();
  waiting_.erase(waiting_.begin(), next);
  return any;
}

bool Input::take(const SDL_Event& event, float density) {
  ImGuiIO& io = ImGui::GetIO();
  if (event.type == SDL_TEXTINPUT) return io.AddInputCharactersUTF8(event.text.text), true;
  if (is_full_) return false;
  const auto move_to = [&](int x, int y) {
    const ImVec2 at(static_cast<float>(x) * density, static_cast<float>(y) * density);
    moved_ = moved_ || at.x != io.MousePos.x || at.y != io.MousePos.y;
    io.MousePos = at;
  };
  switch (event.type) {
    case SDL_MOUSEMOTION:
      move_to(event.motion.x, event.motion.y);
      moved_x += static_cast<float>(event.motion.xrel) * density;
      moved_y += static_cast<float>(event.motion.yrel) * density;
      return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      move_to(event.button.x, event.button.y);
      if (moved_) return false;  // what is under it must first learn that it is there
      if (event.button.button <= SDL_BUTTON_RIGHT) {
        constexpr std::array buttons = {ImGuiMouseButton_Left, ImGuiMouseButton_Middle,
                                        ImGuiMouseButton_Right};
        io.MouseDown[buttons.at(event.button.button - 1)] = event.type == SDL_MOUSEBUTTONDOWN;
      }
      return is_full_ = true;
    case SDL_MOUSEWHEEL:
      io.MouseWheel += event.wheel.preciseY;
      return true;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      return take_key(event);
    case SDL_DROPFILE:
      dropped = event.drop.file;
      SDL_free(event.drop.file);
      return is_full_ = true;
    case SDL_WINDOWEVENT:
      if (event.window.event == SDL_WINDOWEVENT_LEAVE && !ImGui::IsAnyMouseDown()) {
        io.MousePos = {-FLT_MAX, -FLT_MAX};
      }
      return true;
    default:
      closing = closing || event.type == SDL_QUIT;
      return true;
  }
}

bool Input::take_key(const SDL_Event& event) {
  ImGuiIO& io = ImGui::GetIO();
  const SDL_Keysym& key = event.key.keysym;
  const bool down = event.type == SDL_KEYDOWN;
  if (down && released_[key.scancode]) return false;
  released_[key.scancode] = !down;
  io.KeysDown[key.scancode] = down;
  io.KeyCtrl = (key.mod & KMOD_CTRL) != 0;
  io.KeyShift = (key.mod & KMOD_SHIFT) != 0;
  io.KeyAlt = (key.mod & KMOD_ALT) != 0;
  if (!down || key.scancode >= SDL_SCANCODE_LCTRL) return true;
  presses_.push_back({key.sym, key.scancode, both_sides(key.mod), event.key.repeat != 0});
  return is_full_ = true;
}

bool Input::pressed(std::string_view chord, bool repeats) const {
  int modifiers = 0;
  for (std::size_t plus = 0; (plus = chord.find('+', 1)) < chord.size() - 1 && !chord.empty();) {
    const auto known = std::ranges::find(modifier_names, chord.substr(0, plus),
                                         &std::pair<std::string_view, int>::first);
    if (known == modifier_names.end()) break;
    modifiers |= known->second;
    chord.remove_prefix(plus + 1);
  }
  const SDL_Scancode place = place_of_key(chord);
  const bool is_letter = place >= SDL_SCANCODE_A && place <= SDL_SCANCODE_Z;
  return std::ranges::any_of(presses_, [&](const Press& press) {
    // Latin letters go by what is on the key, and all else by where it is.
    const bool is_latin = press.key >= SDLK_a && press.key <= SDLK_z;
    const bool is_it =
        is_latin ? is_letter && press.key - SDLK_a == place - SDL_SCANCODE_A : press.place == place;
    return is_it && press.modifiers == modifiers && (repeats || !press.repeat);
  });
}

bool Input::released(std::string_view key) const {
  return released_[place_of_key(key)];
}

bool Input::held(std::string_view key) const {
  const ImGuiIO& io = ImGui::GetIO();
  if (key == "Ctrl") return io.KeyCtrl;
  if (key == "Shift") return io.KeyShift;
  return key == "Alt" ? io.KeyAlt : io.KeysDown[place_of_key(key)];
}

}  // namespace corrie::editor
