// Grids in and out of OpenVDB's files, without its headers. Errors do not name the file.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/function_ref.hpp"
#include "corrie/model.hpp"

namespace corrie {

struct VdbGrid {
  enum class Kind { level_set, fog, unstated };

  std::string name;
  Kind kind = Kind::unstated;
  double voxel_size = 1;
  bool cubic = true;  // its voxels are cubes that lie along the axes
  float background = 0;
  std::map<std::string, std::string> notes;  // the metadata that is text
};

struct StoredGrid : VdbGrid {
  // Visits each voxel and tile that is stored, be it active or not.
  std::function<void(FunctionRef<void(const Box&, float)>)> for_each;
};

// Of floats, since OpenVDB's Python bindings and most renderers read no integers.
struct GridToStore : VdbGrid {
  Vec3 origin;  // of the middle of voxel (0, 0, 0)
  std::function<void(FunctionRef<void(Int3, double)>)> for_each;
};

// Those of floats, doubles and 32-bit integers.
std::vector<StoredGrid> read_vdb_grids(const std::filesystem::path& file);
std::string vdb_bytes(const std::vector<GridToStore>& grids);

}  // namespace corrie
