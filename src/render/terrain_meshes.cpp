#include <fmt/core.h>

#include "corrie/error.hpp"
#include "mesh/terrain_mesher.hpp"
#include "world/state.hpp"

namespace corrie {

std::vector<ChunkMesh> TerrainMeshes::changed(const World& world, std::string_view realm) {
  if (options_.detail < 0 || options_.detail > mesh::coarsest_detail) {
    throw Error(fmt::format("a mesh's detail is from 0 to {}, not {}", mesh::coarsest_detail,
                            options_.detail));
  }
  const Terrain& terrain = state_of(world).realms.at(world.realm(realm).id()).realm->terrain();
  const TerrainStyle style = mesh::style_for(terrain, options_.style);
  const Hash common = Hasher().add(mesh::hash_for_meshing(terrain.materials()), style).result();

  std::map<Int3, std::uint64_t> now;
  std::vector<ChunkMesh> meshes;
  for (const StackKey key : mesh::chunks_to_mesh(terrain, terrain.bounds())) {
    const Hash hash = now[key.corner()] = mesh::surroundings_of(terrain, key) + common;
    const auto known = made_from_.find(key.corner());
    if (known == made_from_.end() || known->second != hash) meshes.push_back({key.corner()});
  }
  state_of(world).jobs.for_each(meshes.size(), [&](std::size_t at) {
    meshes[at] = mesh::mesh_chunk(terrain, StackKey::of(meshes[at].corner), style, options_.detail);
  });
  for (const auto& [corner, hash] : made_from_) {
    if (!now.contains(corner)) meshes.push_back({corner});
  }
  made_from_ = std::move(now);
  return meshes;
}

}  // namespace corrie
