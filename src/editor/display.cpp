#include "editor/display.hpp"

#include <SDL.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "core/hash.hpp"
#include "corrie/error.hpp"
#include "editor/launch.hpp"
#include "formats/strings.hpp"

namespace corrie::editor {
namespace {

using namespace std::chrono_literals;

constexpr auto frame_time = 16ms;
constexpr float least_scale = 0.75F, greatest_scale = 4;

std::string from_environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

template <class T, void (*destroy)(T*)>
struct Disposal {
  void operator()(T* handle) const { destroy(handle); }
};

template <class T, void (*destroy)(T*)>
using Owned = std::unique_ptr<T, Disposal<T, destroy>>;

// SDL's video, for as long as it lives.
struct Video {
  Video() {
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    const std::string display = from_environment("DISPLAY"),
                      chosen = from_environment("SDL_VIDEODRIVER");
    const bool may_have = !(display + from_environment("WAYLAND_DISPLAY") + chosen).empty();
    if (may_have && SDL_InitSubSystem(SDL_INIT_VIDEO) == 0) {
      // For want of any other, SDL falls back on a screen that nobody can see.
      const std::string driver = SDL_GetCurrentVideoDriver();
      if (!chosen.empty() || (driver != "offscreen" && driver != "dummy")) return;
      SDL_QuitSubSystem(SDL_INIT_VIDEO);
    }
    throw Error("there is no display to open a window on (" +
                (display.empty() ? "DISPLAY is not set" : "nothing answers at " + display) +
                "); to draw a picture without one, use: corrie render SOURCE --out picture.png");
  }
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;
  ~Video() { SDL_QuitSubSystem(SDL_INIT_VIDEO); }
};

namespace {

template <class T>
T* made(T* handle) {
  if (handle == nullptr) throw Error(std::string("cannot open a window: ") + SDL_GetError());
  return handle;
}

// Zero if nobody has said.
float scale_asked_for(const WindowOptions& options) {
  if (options.scale > 0) return static_cast<float>(options.scale);
  const double given = parse_number(from_environment("CORRIE_SCALE")).value_or(0);
  return given > 0 ? static_cast<float>(given) : 0;
}

// For X11, where a window is measured in pixels however small they are.
float scale_of_screen() {
  if (std::string_view(SDL_GetCurrentVideoDriver()) != "x11") return 1;
  if (const double given = parse_number(from_environment("GDK_SCALE")).value_or(0); given >= 1) {
    return static_cast<float>(given);
  }
  float dots = 0;
  if (SDL_GetDisplayDPI(0, nullptr, &dots, nullptr) != 0) return 1;
  return std::max(std::floor(dots / 96 * 4) / 4, 1.F);
}

std::uint64_t hash_of(const ImDrawData& frame) {
  Hasher hasher;
  hasher.add(frame.DisplaySize.x, frame.DisplaySize.y);
  for (const ImDrawList* list : std::span(frame.CmdLists, frame.CmdListsCount)) {
    hasher.add_bytes(list->VtxBuffer.Data, list->VtxBuffer.size_in_bytes());
    for (const ImDrawCmd& part : list->CmdBuffer) hasher.add_bytes(&part.ClipRect, sizeof(ImVec4));
  }
  return hasher.result() | 1;
}

}  // namespace

void require_display() {
  const Video video;
}

// In the order in which they are made.
struct Display::Handles {
  Video video;
  Owned<SDL_Window, SDL_DestroyWindow> window;
  Owned<SDL_Renderer, SDL_DestroyRenderer> renderer;
  Owned<SDL_Texture, SDL_DestroyTexture> letters, picture;
  Owned<ImGuiContext, ImGui::DestroyContext> context;
  std::string clipboard;

  [[nodiscard]] ImVec2 pixels() const {
    int width = 0, height = 0;
    SDL_GetRendererOutputSize(renderer.get(), &width, &height);
    return {static_cast<float>(width), static_cast<float>(height)};
  }
  [[nodiscard]] float density() const {
    int width = 0;
    SDL_GetWindowSize(window.get(), &width, nullptr);
    return width > 0 ? pixels().x / static_cast<float>(width) : 1;
  }
};

Display::Display(const WindowOptions& options)
    : handles_(std::make_unique<Handles>()),
      title_(options.title),
      status_file_(from_environment("CORRIE_WINDOW_STATUS")) {
  if (ImGui::GetCurrentContext() != nullptr) throw Error("a program can have only one window open");
  if (options.width < 1 || options.height < 1) throw Error("a window needs a width and a height");
  const float asked = scale_asked_for(options);
  set_scale(asked > 0 ? asked : scale_of_screen());
  SDL_Rect screen = {0, 0, 1 << 14, 1 << 14};
  SDL_GetDisplayUsableBounds(0, &screen);
  const auto fitted = [&](int side, int most) {
    return static_cast<int>(std::min<float>(static_cast<float>(side) * wanted_scale_, most));
  };
  Handles& own = *handles_;
  own.window.reset(
      made(SDL_CreateWindow(title_.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                            fitted(options.width, screen.w), fitted(options.height, screen.h),
                            SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI)));
  own.renderer.reset(made(SDL_CreateRenderer(own.window.get(), -1, 0)));
  SDL_SetRenderDrawBlendMode(own.renderer.get(), SDL_BLENDMODE_BLEND);
  if (asked == 0) set_scale(wanted_scale_ * own.density());

  own.context.reset(ImGui::CreateContext());
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  io.UserData = &widgets_;
  io.ClipboardUserData = &own.clipboard;
  io.SetClipboardTextFn = [](void* /*kept*/, const char* text) { SDL_SetClipboardText(text); };
  io.GetClipboardTextFn = [](void* kept) {
    char* const text = SDL_GetClipboardText();
    const std::string& copy = *static_cast<std::string*>(kept) = text;
    SDL_free(text);
    return copy.c_str();
  };
  widgets_.keeps_places = reports();
}

Display::~Display() = default;

void Display::wake() {
  SDL_Event event = {.type = SDL_USEREVENT};
  SDL_PushEvent(&event);
}

void Display::set_scale(float scale) {
  wanted_scale_ = std::clamp(scale, least_scale, greatest_scale);
}

void Display::set_title(const std::string& title) {
  if (title != title_) SDL_SetWindowTitle(handles_->window.get(), (title_ = title).c_str());
}

void Display::capture_pointer(bool on) {
  SDL_SetRelativeMouseMode(on ? SDL_TRUE : SDL_FALSE);
}

void Display::hide() {
  SDL_HideWindow(handles_->window.get());
}

void Display::load_fonts() {
  load_theme(scale_ = wanted_scale_);
  unsigned char* texels = nullptr;
  int width = 0, height = 0;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.GetTexDataAsRGBA32(&texels, &width, &height);
  SDL_Texture* const texture = made(SDL_CreateTexture(
      handles_->renderer.get(), SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height));
  handles_->letters.reset(texture);
  SDL_UpdateTexture(texture, nullptr, texels, 4 * width);
  SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
  SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear);
  atlas.SetTexID(texture);
  atlas.ClearTexData();
  frames_owed_ = 3;
}

ImTextureID Display::texture_of(const std::shared_ptr<const Image>& image) {
  auto& texture = handles_->picture;
  if (image == image_) return texture.get();
  if (!image_ || image->width != image_->width || image->height != image_->height) {
    texture.reset(made(SDL_CreateTexture(handles_->renderer.get(), SDL_PIXELFORMAT_RGB24,
                                         SDL_TEXTUREACCESS_STATIC, image->width, image->height)));
    SDL_SetTextureScaleMode(texture.get(), SDL_ScaleModeLinear);
  }
  SDL_UpdateTexture(texture.get(), nullptr, image->rgb.data(), 3 * image->width);
  image_ = image;
  shown_ = 0;
  return texture.get();
}

void Display::wait_for_events(double patience) {
  if (!input_.has_backlog()) std::this_thread::sleep_until(began_ + frame_time);
  const bool is_busy = frames_owed_ > 0 || input_.has_backlog() || ImGui::IsAnyMouseDown();
  const std::chrono::duration<double> waited = Clock::now() - began_;
  const int wait = is_busy ? 0 : static_cast<int>(std::max(patience - waited.count(), 0.) * 1000);
  SDL_Event event;
  for (int got = SDL_WaitEventTimeout(&event, wait); got != 0; got = SDL_PollEvent(&event)) {
    if (event.type == SDL_WINDOWEVENT || event.type == SDL_RENDER_TARGETS_RESET) shown_ = 0;
    if (event.type == SDL_USEREVENT) {
      frames_owed_ = std::max(frames_owed_, 2);
    } else {
      input_.queue(event);
    }
  }
}

void Display::begin_frame(double patience) {
  wait_for_events(patience);
  if (scale_ != wanted_scale_) load_fonts();
  widgets_.has_input = input_.advance(handles_->density());
  quiet_frames_ = widgets_.has_input ? 0 : quiet_frames_ + 1;
  frames_owed_ = widgets_.has_input ? 3 : std::max(frames_owed_ - 1, 0);

  ImGuiIO& io = ImGui::GetIO();
  const Clock::time_point last = std::exchange(began_, Clock::now());
  io.DeltaTime = std::max(std::chrono::duration<float>(began_ - last).count(), 1e-4F);
  io.DisplaySize = handles_->pixels();
  ImGui::NewFrame();
  widgets_.begin_frame();
}

void Display::end_frame() {
  ImGui::ErrorCheckEndFrameRecover(nullptr);  // for a frame that an exception cut short
  ImGui::Render();
  const ImDrawData& frame = *ImGui::GetDrawData();
  const std::uint64_t hash = hash_of(frame);
  if (hash == shown_) return;
  // With no GPU even this is slow, and must not crowd out input, or the drawing of the world.
  const bool is_urgent = shown_ == 0 || widgets_.has_input;
  const Clock::duration rest = is_urgent ? (input_.has_backlog() ? presenting_ * 3 : 0ms)
                                         : std::min<Clock::duration>(presenting_ * 4, 150ms);
  if (Clock::now() < presented_ + rest) {
    frames_owed_ = std::max(frames_owed_, 2);
    return;
  }
  const Clock::time_point start = Clock::now();
  present(frame);
  presented_ = Clock::now();
  presenting_ = presented_ - start;
  shown_ = hash;
  ++frames_shown_;
}

void Display::present(const ImDrawData& frame) {
  SDL_Renderer* const renderer = handles_->renderer.get();
  SDL_RenderSetClipRect(renderer, nullptr);
  SDL_SetRenderDrawColor(renderer, 0x14, 0x17, 0x1c, 255);
  SDL_RenderClear(renderer);
  for (const ImDrawList* list : std::span(frame.CmdLists, frame.CmdListsCount)) {
    for (const ImDrawCmd& part : list->CmdBuffer) {
      const ImVec4& clip = part.ClipRect;
      const SDL_Rect within = {static_cast<int>(clip.x), static_cast<int>(clip.y),
                               static_cast<int>(clip.z - clip.x),
                               static_cast<int>(clip.w - clip.y)};
      if (part.ElemCount == 0 || within.w <= 0 || within.h <= 0) continue;
      SDL_RenderSetClipRect(renderer, &within);
      const ImDrawVert* const first = list->VtxBuffer.Data + part.VtxOffset;
      constexpr int stride = sizeof(ImDrawVert);
      SDL_RenderGeometryRaw(renderer, static_cast<SDL_Texture*>(part.GetTexID()), &first->pos.x,
                            stride, reinterpret_cast<const SDL_Color*>(&first->col), stride,
                            &first->uv.x, stride,
                            list->VtxBuffer.Size - static_cast<int>(part.VtxOffset),
                            list->IdxBuffer.Data + part.IdxOffset, static_cast<int>(part.ElemCount),
                            sizeof(ImDrawIdx));
    }
  }
  SDL_RenderPresent(renderer);
}

void Display::report(Value status) {
  const ImGuiIO& io = ImGui::GetIO();
  status["size"] = Value::array({io.DisplaySize.x, io.DisplaySize.y});
  if (input_.pressed("Pause")) ++marks_;
  status["marks"] = marks_;
  status["typing"] = io.WantTextInput;
  status["frames"] = frames_shown_;
  status["idle"] = frames_owed_ == 0 && !input_.has_backlog();
  status["heard"] = quiet_frames_ >= 2;
  status["places"] = widgets_.places;
  if (std::string text = to_json(status); text != status_) {
    status_ = std::move(text);
    std::error_code unwritable;
    std::ofstream(status_file_ + "-new") << status_;
    std::filesystem::rename(status_file_ + "-new", status_file_, unwritable);
  }
}

}  // namespace corrie::editor
