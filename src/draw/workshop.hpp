// The device, with the targets and pipelines that passes ask for. Each is made when first wanted.
#pragma once

#include <initializer_list>

#include "draw/residents.hpp"

namespace corrie::draw {

using gpu::Blend, gpu::Depth, gpu::Format, gpu::Target, gpu::Texture;

inline constexpr std::array<float, 4> blank{};

// Shaders are named by their files, as literals.
struct Program {
  std::string_view vertex, fragment;
  std::uint32_t variant = 0;
  Depth depth = Depth::ignore;
  Blend blend = Blend::replace;

  friend auto operator<=>(const Program&, const Program&) = default;
};

// A fragment shader over the whole of its target.
struct Filter {
  std::string_view fragment;
  std::vector<const Texture*> inputs{};
  std::uint32_t variant = 0;
  vec4 given{0};
  Blend blend = Blend::replace;
  Depth depth = Depth::ignore;
};

class Workshop {
 public:
  explicit Workshop(const gpu::DeviceOptions& options);

  // It is kept, with its contents, until it is asked for with another spec.
  const Texture& target(const std::string& name, gpu::TextureSpec spec);
  const Texture& target(const std::string& name, Format format, ivec2 size) {
    return target(name, {format, size.x, size.y});
  }
  // It is kept while it is large enough.
  const gpu::Buffer& buffer(const std::string& name, std::size_t bytes);
  const gpu::Buffer& buffer(const std::string& name, std::span<const std::byte> contents);
  // One texel, for a map that a surface lacks: a normal that is straight up, or else white.
  [[nodiscard]] const Texture& stand_in(Surface::Use use) const {
    return use == Surface::normals ? *level_ : *white_;
  }

  void begin(std::initializer_list<Target> colours, const Target& depth = {});
  void end() { device->end_pass(); }
  // Within a pass, whose targets it is made for.
  void use(const Program& program);
  void compute(std::string_view file, std::uint32_t variant);
  void bind_inputs(std::span<const Texture* const> inputs);
  void run(const Filter& filter);
  // A pass of its own.
  const Texture& run(const Filter& filter, const Texture& into, int layer = 0);

  const std::unique_ptr<gpu::Device> device;
  Residents residents;

 private:
  struct Key {
    Program program;
    std::vector<Format> targets;
    int samples = 1;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  Key pass_;
  std::map<Key, std::unique_ptr<gpu::Pipeline>> pipelines_;
  std::map<std::string, std::unique_ptr<Texture>> targets_;
  std::map<std::string, std::unique_ptr<gpu::Buffer>> buffers_;
  std::unique_ptr<Texture> white_, level_;
};

inline ivec2 size_of(const Texture& texture) {
  return {texture.spec.width, texture.spec.height};
}

}  // namespace corrie::draw
