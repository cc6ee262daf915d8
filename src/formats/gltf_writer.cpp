#include "formats/gltf_writer.hpp"

#include <tiny_gltf.h>

#include <sstream>

#include "corrie/error.hpp"
#include "formats/output_file.hpp"
#include "mesh/terrain_mesher.hpp"
#include "world/state.hpp"

namespace corrie {
namespace {

constexpr std::size_t most_triangles = 1 << 25;

struct Painted {
  std::vector<mesh::vec3> positions, normals;
  std::vector<std::uint32_t> indices;
};

// A triangle that spans two materials goes to that of its first corner.
void sort_by_material(const TriangleMesh<VoxelVertex>& chunk, Int3 corner, double voxel_size,
                      std::map<MaterialId, Painted>& all) {
  std::vector<std::pair<const Painted*, std::uint32_t>> copies(chunk.vertices.size());
  for (std::size_t at = 0; at < chunk.indices.size(); ++at) {
    Painted& to = all[chunk.vertices[chunk.indices[at - at % 3]].material];
    auto& [owner, index] = copies[chunk.indices[at]];
    if (std::exchange(owner, &to) != &to) {
      const VoxelVertex& vertex = chunk.vertices[chunk.indices[at]];
      const auto [x, y, z] = vertex.position;
      index = static_cast<std::uint32_t>(to.positions.size());
      to.positions.emplace_back((mesh::dvec3(x, y, z) + mesh::dvec3(corner.x, 0, corner.z)) *
                                voxel_size);
      to.normals.push_back(
          glm::normalize(mesh::vec3(vertex.normal[0], vertex.normal[1], vertex.normal[2])));
    }
    to.indices.push_back(index);
  }
}

template <class T>
int add_accessor(tinygltf::Model& model, const std::vector<T>& values) {
  constexpr bool is_index = std::is_integral_v<T>;
  std::vector<unsigned char>& bytes = model.buffers[0].data;
  tinygltf::BufferView& view = model.bufferViews.emplace_back();
  view.buffer = 0;
  view.byteOffset = bytes.size();
  view.byteLength = values.size() * sizeof(T);
  view.target = is_index ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER : TINYGLTF_TARGET_ARRAY_BUFFER;
  const auto* const first = reinterpret_cast<const unsigned char*>(values.data());
  bytes.insert(bytes.end(), first, first + view.byteLength);

  tinygltf::Accessor& accessor = model.accessors.emplace_back();
  accessor.bufferView = static_cast<int>(model.bufferViews.size()) - 1;
  accessor.count = values.size();
  accessor.type = is_index ? TINYGLTF_TYPE_SCALAR : TINYGLTF_TYPE_VEC3;
  accessor.componentType =
      is_index ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_FLOAT;
  if constexpr (!is_index) {
    mesh::Aabb bounds;
    for (const mesh::vec3 value : values) bounds.include(value);
    accessor.minValues = {bounds.low.x, bounds.low.y, bounds.low.z};
    accessor.maxValues = {bounds.high.x, bounds.high.y, bounds.high.z};
  }
  return accessor.bufferView;
}

tinygltf::Material surface_of(const Material& material) {
  const auto part = [&](int k) { return double{mesh::linear_from_srgb(material.colour[k])}; };
  const double glow = static_cast<double>(material.glow) / full_light;
  tinygltf::Material made;
  made.name = material.name;
  made.pbrMetallicRoughness.baseColorFactor = {part(0), part(1), part(2), material.clear ? 0.3 : 1};
  made.pbrMetallicRoughness.metallicFactor = 0;
  made.pbrMetallicRoughness.roughnessFactor = material.clear ? 0.1 : 0.9;
  made.emissiveFactor = {part(0) * glow, part(1) * glow, part(2) * glow};
  if (material.clear) made.alphaMode = "BLEND";
  return made;
}

}  // namespace

void write_glb(const World& world, RealmId realm, const std::filesystem::path& file) {
  const Terrain& terrain = state_of(world).realms.at(realm).realm->terrain();
  const TerrainStyle style = mesh::style_for(terrain);
  std::map<MaterialId, Painted> all;
  std::size_t triangles = 0;
  for (const StackKey key : mesh::chunks_to_mesh(terrain, terrain.bounds())) {
    const ChunkMesh chunk = mesh::mesh_chunk(terrain, key, style);
    for (const auto* part : {&chunk.opaque, &chunk.clear}) {
      sort_by_material(*part, chunk.corner, terrain.voxel_size(), all);
      triangles += part->indices.size() / 3;
    }
    if (triangles > most_triangles) {
      throw Error(file.string() +
                  ": would have over 33 million triangles; try a larger world.voxel_size, or a "
                  "terrain.crop");
    }
  }
  if (all.empty()) throw Error(file.string() + ": there are no solid voxels to write");

  tinygltf::Model model;
  model.asset.generator = "Corrie";
  model.buffers.resize(1);
  model.meshes.resize(1);
  model.nodes.emplace_back().mesh = 0;
  model.scenes.emplace_back().nodes = {0};
  model.defaultScene = 0;
  for (const auto& [id, painted] : all) {
    tinygltf::Primitive& primitive = model.meshes[0].primitives.emplace_back();
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.attributes["POSITION"] = add_accessor(model, painted.positions);
    primitive.attributes["NORMAL"] = add_accessor(model, painted.normals);
    primitive.indices = add_accessor(model, painted.indices);
    primitive.material = static_cast<int>(model.materials.size());
    model.materials.push_back(surface_of(terrain.materials()[id]));
  }
  std::ostringstream bytes;
  if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, bytes, false, true)) {
    throw Error(file.string() + ": cannot be written");
  }
  write_text_file(file, bytes.view());
}

}  // namespace corrie
