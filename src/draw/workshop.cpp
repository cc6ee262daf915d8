#include "draw/workshop.hpp"

#include <algorithm>

#include "draw/shaders.hpp"
#include "draw/uniforms.hpp"
#include "mesh/water_mesher.hpp"

namespace corrie::draw {
namespace {

using mesh::Vertex, mesh::WaterVertex;

// The attributes that each vertex shader declares.
std::vector<gpu::Stream> streams_for(std::string_view vertex) {
  using enum Format;
  if (vertex == "screen.vert") return {};
  if (vertex == "sprite.vert") {
    return {{sizeof(Sprite),
             true,
             {{0, rgba32_float, 0}, {1, rgba32_float, 16}, {2, rgba32_float, 32}}}};
  }
  gpu::Stream instances = {sizeof(Instance),
                           true,
                           {{0, rgba32_float, 0},
                            {1, rgba32_float, 16},
                            {2, rgba32_float, 32},
                            {5, rgb32_uint, offsetof(Instance, id)},
                            {6, rgb32_float, offsetof(Instance, velocity)},
                            {7, rgb32_float, offsetof(Instance, spin)}}};
  if (vertex == "voxel.vert") {
    return {instances,
            {sizeof(VoxelVertex),
             false,
             {{8, rgb32_float, 0},
              {9, rgba8_signed, offsetof(VoxelVertex, normal)},
              {10, rg16_uint, offsetof(VoxelVertex, material)}}}};
  }
  if (vertex == "water.vert") {
    return {instances,
            {sizeof(WaterVertex),
             false,
             {{8, rgb32_float, 0},
              {9, rgba8_signed, offsetof(WaterVertex, normal)},
              {10, rgba32_float, offsetof(WaterVertex, flow)}}}};
  }
  instances.attributes.push_back({3, rgba8, offsetof(Instance, tint)});
  instances.attributes.push_back({4, rgba8, offsetof(Instance, gloss)});
  return {instances,
          {sizeof(Vertex),
           false,
           {{8, rgb32_float, 0},
            {9, rgba16_signed, offsetof(Vertex, normal)},
            {10, rg32_float, offsetof(Vertex, uv)},
            {11, rgba16, offsetof(Vertex, colour)},
            {12, rgba8_uint, offsetof(Vertex, joints)},
            {13, rgba8, offsetof(Vertex, weights)}}}};
}

std::unique_ptr<Texture> one_texel(gpu::Device& device, Bytes4 colour) {
  std::unique_ptr<Texture> made = device.make_texture({});
  device.write(*made, {{}, {1, 1, 1}}, std::as_bytes(std::span(colour)));
  return made;
}

}  // namespace

Workshop::Workshop(const gpu::DeviceOptions& options)
    : device(gpu::open_device(options)),
      residents(*device),
      white_(one_texel(*device, {255, 255, 255, 255})),
      level_(one_texel(*device, {128, 128, 255, 255})) {}

const Texture& Workshop::target(const std::string& name, gpu::TextureSpec spec) {
  spec.target = true;
  std::unique_ptr<Texture>& kept = targets_[name];
  if (!kept || kept->spec != spec) kept = device->make_texture(spec);
  return *kept;
}

const gpu::Buffer& Workshop::buffer(const std::string& name, std::size_t bytes) {
  std::unique_ptr<gpu::Buffer>& kept = buffers_[name];
  if (!kept || kept->bytes.size() < bytes) kept = device->make_buffer(bytes + bytes / 2);
  return *kept;
}

const gpu::Buffer& Workshop::buffer(const std::string& name, std::span<const std::byte> contents) {
  const gpu::Buffer& made = buffer(name, contents.size());
  std::ranges::copy(contents, made.bytes.begin());
  return made;
}

void Workshop::begin(std::initializer_list<Target> colours, const Target& depth) {
  pass_.targets.clear();
  for (const Target& colour : colours) pass_.targets.push_back(colour.texture->spec.format);
  pass_.samples = (colours.size() == 0 ? depth : *colours.begin()).texture->spec.samples;
  device->begin_pass(colours, depth);
}

void Workshop::use(const Program& program) {
  pass_.program = program;
  std::unique_ptr<gpu::Pipeline>& kept = pipelines_[pass_];
  if (!kept) {
    kept = device->make_pipeline(
        {.vertex = shader(program.vertex),
         .fragment = program.fragment.empty() ? gpu::Code() : shader(program.fragment),
         .variant = program.variant,
         .streams = streams_for(program.vertex),
         .targets = pass_.targets,
         .samples = pass_.samples,
         .depth = program.depth,
         .blend = program.blend});
  }
  device->use(*kept);
}

void Workshop::compute(std::string_view file, std::uint32_t variant) {
  std::unique_ptr<gpu::Pipeline>& kept = pipelines_[{{file, {}, variant}}];
  if (!kept) kept = device->make_pipeline({.compute = shader(file), .variant = variant});
  device->use(*kept);
}

void Workshop::bind_inputs(std::span<const Texture* const> inputs) {
  for (int at = 0; at < std::ssize(inputs); ++at) {
    device->bind(input_slot + at, *inputs[at],
                 {.smooth = inputs[at]->spec.format != Format::depth});
  }
}

void Workshop::run(const Filter& filter) {
  use({"screen.vert", filter.fragment, filter.variant, filter.depth, filter.blend});
  bind_inputs(filter.inputs);
  device->set_cull(gpu::Cull::none, false);
  device->push(std::as_bytes(std::span(&filter.given, 1)));
  device->draw(3);
}

const Texture& Workshop::run(const Filter& filter, const Texture& into, int layer) {
  begin({{.texture = &into, .layer = layer}});
  run(filter);
  end();
  return into;
}

}  // namespace corrie::draw
