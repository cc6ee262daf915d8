// The solid part of a realm: each voxel's material, how much of it is solid, and the properties in
// which it differs from that material. A value: a copy shares everything until it is written.
//
// Every change returns a record of what it did, for the caller to pass on. Regions are clipped to
// the size, and columns that are outside hold nothing. Any number of threads may read at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>

#include "core/function_ref.hpp"
#include "core/jobs.hpp"
#include "core/page.hpp"
#include "corrie/commands.hpp"
#include "corrie/heightfield.hpp"
#include "corrie/layers.hpp"
#include "voxel/gaps.hpp"
#include "voxel/grid.hpp"
#include "voxel/residency.hpp"

namespace corrie {

class Loader;
class Reader;
class Saver;
struct TerrainColumn;

inline constexpr std::int64_t max_edit_stacks = 1 << 18;  // 16,384 x 16,384 columns
inline constexpr std::int64_t max_ball_chunks = 1 << 13;  // cut by its surface

class Terrain {
 public:
  // Nothing but air. The voxel size is in metres.
  explicit Terrain(Int3 size, double voxel_size = 1, Materials materials = {});
  // Without a size, it is as large as the field with ample sky above.
  static Terrain from(const Heightfield& field, std::optional<Int3> size = {},
                      Materials materials = {}, const Jobs& jobs = Jobs());
  // Another, of nothing but air, that shares these materials. A size of zero has no voxels at all.
  [[nodiscard]] Terrain blank(Int3 size, double voxel_size) const;

  [[nodiscard]] Int3 size() const { return size_; }
  [[nodiscard]] Box bounds() const { return {{}, size_}; }
  [[nodiscard]] double voxel_size() const { return voxel_size_; }
  [[nodiscard]] double datum() const { return datum_; }  // the height of y = 0, in metres
  [[nodiscard]] const Materials& materials() const { return content_->materials; }
  [[nodiscard]] std::int64_t solid_voxels() const { return solid_voxels_; }
  [[nodiscard]] const Grid& matter() const { return matter_; }  // see matter.hpp

  // Each voxel gets `solid` units of the material, and that material's defaults.
  Edit fill(const Region& region, MaterialId id, Units solid = full_voxel);
  // The record is of solid alone, since nothing else bears on other systems.
  Edit set(const SetVoxels& values);
  // The materials that it has must come first, unchanged.
  void extend(Materials materials) { content_ = make_page<Content>(Content{std::move(materials)}); }
  // Gives each run its stuff. They lie in columns that are inside, and resident.
  Edit write(const std::vector<VoxelRun>& runs, std::span<const Stuff> stuffs);
  // Takes the columns under a box out of the world.
  Edit mark_outside(const Box& box);
  // Throws, as the edit itself would, if it is too large.
  void check_size(const Region& region, std::optional<MaterialId> filling = {}) const;

  // `at` and `box` lie within the bounds, and the layer is one that the terrain holds.
  static bool holds(Layer layer);
  // Whether any voxel differs from its material in that property, and any column is outside.
  [[nodiscard]] bool has_own(Layer layer) const { return !own_values(layer)->stacks().empty(); }
  [[nodiscard]] bool has_outside() const { return static_cast<bool>(outside_); }
  [[nodiscard]] bool outside(std::int32_t x, std::int32_t z) const;
  [[nodiscard]] double get(Layer layer, Int3 at) const;
  // In [x][y][z] order. T is std::int32_t or float.
  template <class T>
  void read(Layer layer, const Box& box, std::span<T> out) const;
  [[nodiscard]] Stuff stuff_at(Int3 at) const;
  // The solid voxels of boxes that do not overlap.
  [[nodiscard]] VoxelRuns read(std::span<const Box> boxes) const;
  // The voxels whose value is not zero.
  void for_each(Layer layer, const Box& box, FunctionRef<void(Int3, double)> visit) const;
  // The sum of the biomass layer, at the cost of a look at every distinct chunk.
  [[nodiscard]] Total count_biomass() const;
  // It changes whenever that sum may have.
  [[nodiscard]] Hash biomass_hash() const;
  // Ground or material, of the columns under the box, in [z][x] order.
  void read(MapLayer layer, const Box& box, std::span<float> out) const;
  [[nodiscard]] float map_entry(MapLayer layer, Units top, MaterialId cover) const;
  // Sets to NaN those entries of such a map whose columns are outside.
  void blank_outside(const Box& box, std::span<float> map) const;
  // Any chunk coordinates will do: past the size, all is outside.
  void read_gaps(int chunk_x, int chunk_z, Gaps& out) const;

  // A column of chunks that is not resident is a wall: it has no gaps, edits pass it by, and it
  // still counts in solid_voxels() and count_biomass(). Other reads find it blank. Past the size,
  // all is resident.
  [[nodiscard]] bool resident(int chunk_x, int chunk_z) const;
  [[nodiscard]] bool resident(const Box& box) const;  // all the columns under it
  [[nodiscard]] const Page<Residency>& residency() const { return residency_; }  // empty: all are
  [[nodiscard]] std::set<StackKey> occupied() const;  // the columns that are not blank
  [[nodiscard]] TerrainColumn column(StackKey key) const;
  TerrainColumn unload(StackKey key);
  // `new_solid` counts the voxels of a column that has never been in the terrain.
  void reload(StackKey key, const TerrainColumn& column, std::int64_t new_solid = 0);
  // Makes these the only resident columns, and forgets what the others held.
  void keep_only(std::set<StackKey> keys);

  void prune();
  [[nodiscard]] std::size_t memory(Layer layer) const;
  [[nodiscard]] Hash hash() const;

  // To and from a link.
  [[nodiscard]] Value save(Saver& saver) const;
  static Terrain load(const Reader& link, Loader& loader);

 private:
  struct Content {
    Materials materials;

    void hash_into(Hasher& hasher) const;
  };

  static constexpr std::array property_layers = {Layer::biomass,   Layer::flags,
                                                 Layer::mass,      Layer::min_speed,
                                                 Layer::max_speed, Layer::load_capacity};

  using Properties = std::array<Grid, property_layers.size()>;

  static std::size_t property_index(Layer layer);
  [[nodiscard]] const Properties& properties() const;
  Grid& write_property(Layer layer);
  [[nodiscard]] const Grid* own_values(Layer layer) const;
  [[nodiscard]] Word default_bits(Layer layer, Word matter) const;
  [[nodiscard]] double value(Layer layer, Word matter, Word own) const;
  [[nodiscard]] Grid::Rewrite rewrite_of(const Region& region, const Grid* beside = nullptr) const;
  Edit rewrite_matter(const Region& region, FunctionRef<Word(Word)> rule);
  void rewrite_property(Layer layer, const Region& region, FunctionRef<Word(Word)> rule);

  [[nodiscard]] Total biomass_under(const Box& box) const;
  void place(StackKey key, const TerrainColumn& column);
  void set_resident(StackKey key, bool present, Total biomass);

  template <class Visit>
  void for_each_block(Layer layer, const Box& box, const Visit& visit) const;

  Int3 size_;
  double voxel_size_;
  double datum_ = 0;
  Page<Content> content_;
  Grid matter_;                  // material and solid
  Page<Properties> properties_;  // empty until a voxel differs from its material
  Page<ColumnSet> outside_;      // empty while no column is
  std::int64_t solid_voxels_ = 0;
  Page<Residency> residency_;
};

}  // namespace corrie
