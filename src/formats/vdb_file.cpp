// The only file of the formats that includes OpenVDB, whose headers are slow to compile.
#include "formats/vdb_file.hpp"

#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>

#include <sstream>

#include "corrie/error.hpp"
#include "formats/vdb_sifter.hpp"
#include "voxel/boxes.hpp"

namespace corrie {
namespace {

template <class Grid>
void offer_values(const openvdb::GridBase::Ptr& base, StoredGrid& stored) {
  const typename Grid::ConstPtr grid = openvdb::gridConstPtrCast<Grid>(base);
  if (!grid) return;
  stored.background = static_cast<float>(grid->background());
  stored.for_each = [grid](FunctionRef<void(const Box&, float)> visit) {
    for (auto value = grid->cbeginValueAll(); value; ++value) {
      const openvdb::CoordBBox box = value.getBoundingBox();
      const Int3 low = {box.min().x(), box.min().y(), box.min().z()};
      visit(cube_at(low, box.dim().x()), static_cast<float>(*value));
    }
  };
}

StoredGrid describe(const openvdb::GridBase::Ptr& grid) {
  StoredGrid stored;
  stored.name = grid->getName();
  if (grid->getGridClass() == openvdb::GRID_LEVEL_SET) stored.kind = VdbGrid::Kind::level_set;
  if (grid->getGridClass() == openvdb::GRID_FOG_VOLUME) stored.kind = VdbGrid::Kind::fog;
  offer_values<openvdb::FloatGrid>(grid, stored);
  offer_values<openvdb::DoubleGrid>(grid, stored);
  offer_values<openvdb::Int32Grid>(grid, stored);
  const openvdb::math::Transform& transform = grid->transform();
  stored.voxel_size = transform.voxelSize().x();
  const openvdb::Vec3d diagonal = transform.indexToWorld(openvdb::Vec3d(1, 2, 3)) -
                                  transform.indexToWorld(openvdb::Vec3d(0, 0, 0));
  stored.cubic = (diagonal / stored.voxel_size).eq(openvdb::Vec3d(1, 2, 3), 1e-3);
  for (auto note = grid->beginMeta(); note != grid->endMeta(); ++note) {
    if (note->second->typeName() == "string") stored.notes[note->first] = note->second->str();
  }
  return stored;
}

openvdb::GridBase::Ptr fill(const GridToStore& given) {
  // Pruning as it goes keeps the inside of a mountain from taking four bytes a voxel.
  constexpr std::int64_t voxels_between_prunes = 1 << 24;
  const auto grid = openvdb::FloatGrid::create();
  auto accessor = grid->getAccessor();
  std::int64_t count = 0;
  given.for_each([&](Int3 at, double value) {
    accessor.setValue({at.x, at.y, at.z}, static_cast<float>(value));
    if (++count % voxels_between_prunes == 0) grid->tree().prune();
  });
  grid->tree().prune();
  return grid;
}

// With the offsets by which a reader finds one grid without reading the others.
class SeekableArchive : public openvdb::io::Archive {
 public:
  std::string bytes(const openvdb::GridCPtrVec& grids) {
    std::ostringstream stream(std::ios::binary);
    Archive::write(stream, grids, true);
    return std::move(stream).str();
  }
};

}  // namespace

std::vector<StoredGrid> read_vdb_grids(const std::filesystem::path& file) {
  openvdb::initialize();
  std::istringstream input(sift_vdb(file));
  std::vector<StoredGrid> grids;
  try {
    // OpenVDB does not look at the stream's state, and would go on with whatever it last read.
    input.exceptions(std::ios::failbit | std::ios::badbit);
    const openvdb::GridPtrVecPtr stored = openvdb::io::Stream(input, false).getGrids();
    for (const openvdb::GridBase::Ptr& grid : *stored) grids.push_back(describe(grid));
  } catch (const std::ios::failure&) {
    throw Error("is cut short, or damaged");
  } catch (const std::exception& error) {
    throw Error(std::string("cannot be read by OpenVDB: ") + error.what());
  }
  return grids;
}

std::string vdb_bytes(const std::vector<GridToStore>& grids) {
  openvdb::initialize();
  openvdb::GridCPtrVec made;
  for (const GridToStore& given : grids) {
    const auto grid = fill(given);
    grid->setName(given.name);
    if (given.kind == VdbGrid::Kind::fog) grid->setGridClass(openvdb::GRID_FOG_VOLUME);
    grid->setTransform(openvdb::math::Transform::createLinearTransform(given.voxel_size));
    grid->transform().postTranslate({given.origin.x, given.origin.y, given.origin.z});
    for (const auto& [key, text] : given.notes)
      grid->insertMeta(key, openvdb::StringMetadata(text));
    made.push_back(grid);
  }
  return SeekableArchive().bytes(made);
}

}  // namespace corrie
