#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "corrie/realm_view.hpp"
#include "formats/output_file.hpp"
#include "formats/vox_format.hpp"
#include "voxel/boxes.hpp"
#include "voxel/models.hpp"

namespace corrie {
namespace {

std::string integers(std::initializer_list<std::int64_t> values) {
  std::string bytes;
  for (const std::int64_t value : values) {
    const auto four = std::bit_cast<std::array<char, 4>>(static_cast<std::int32_t>(value));
    bytes.append(four.begin(), four.end());
  }
  return bytes;
}

std::string attributes(std::initializer_list<std::pair<std::string_view, std::string_view>> all) {
  std::string bytes = integers({std::ssize(all)});
  for (const auto& [key, value] : all) {
    for (const std::string_view text : {key, value})
      bytes += integers({std::ssize(text)}).append(text);
  }
  return bytes;
}

std::string chunk(std::string_view id, const std::string& content) {
  return std::string(id) + integers({std::ssize(content), 0}) + content;
}

std::string transform(int node, int layer, const std::string& frame) {
  return chunk("nTRN", integers({node, 0, node + 1, -1, layer, 1}) + frame);
}

// The commonest materials have an index each, and any others that of the nearest colour.
class Palette {
 public:
  explicit Palette(const RealmView& realm) : materials_(realm.materials()) {
    std::vector<std::int64_t> counts(materials_.size());
    std::int64_t voxels = 0;
    realm.for_each(Layer::material, realm.bounds(), [&](Int3 /*at*/, double id) {
      ++counts[static_cast<MaterialId>(id)];
      check_model_voxels(++voxels);
    });
    for (std::size_t id = 0; id < counts.size(); ++id) {
      if (counts[id] > 0) kept_.push_back(static_cast<MaterialId>(id));
    }
    used_ = kept_.size();
    if (used_ > vox_colours) {
      std::ranges::stable_sort(kept_, std::greater(), [&](MaterialId id) { return counts[id]; });
      kept_.resize(vox_colours);
    }
    for (const Material& material : materials_) {
      const auto distance = [&](MaterialId id) {
        int sum = &materials_[id] == &material ? -1 : 0;
        for (int channel = 0; channel < 3; ++channel) {
          const int apart = materials_[id].colour[channel] - material.colour[channel];
          sum += apart * apart;
        }
        return sum;
      };
      indices_.push_back(
          static_cast<char>(1 + (std::ranges::min_element(kept_, {}, distance) - kept_.begin())));
    }
  }

  [[nodiscard]] std::size_t used() const { return used_; }
  [[nodiscard]] char index_of(MaterialId id) const { return indices_[id]; }

  [[nodiscard]] std::string chunks() const {
    std::string colours;
    std::string finishes;
    for (int index = 1; const MaterialId id : kept_) {
      const Material& material = materials_[id];
      colours.append(material.colour.begin(), material.colour.end()).push_back('\xff');
      const bool glows = material.glow > 0;
      const std::string_view type = glows ? "_emit" : material.clear ? "_glass" : "_diffuse";
      finishes +=
          chunk("MATL", integers({index++}) + attributes({{"_type", type},
                                                          {glows ? "_emit" : "_trans",
                                                           glows || material.clear ? "0.7" : "0"},
                                                          {vox_name_key, material.name}}));
    }
    colours.resize(4 * (vox_colours + 1));
    return chunk("RGBA", colours) + finishes;
  }

 private:
  const Materials& materials_;
  std::vector<MaterialId> kept_;
  std::size_t used_ = 0;
  std::string indices_;  // of each material
};

}  // namespace

std::string write_vox(const RealmView& realm, const std::filesystem::path& file) {
  const Palette palette(realm);
  if (palette.used() == 0) throw Error("the realm has no solid voxels to write");
  const Int3 size = {realm.size().x, realm.size().z, realm.size().y};
  std::map<Int3, std::string> models;  // by their corners, in the file's axes
  realm.for_each(Layer::material, realm.bounds(), [&](Int3 at, double id) {
    const Int3 cell = {at.x, size.y - 1 - at.z, at.y};
    const Int3 in = {cell.x % vox_model_side, cell.y % vox_model_side, cell.z % vox_model_side};
    models[cell - in] += {char(in.x), char(in.y), char(in.z), palette.index_of(MaterialId(id))};
  });

  std::string shapes;
  std::string group = integers({1, 0, std::ssize(models)});
  std::string nodes;
  for (int number = 0; const auto& [corner, voxels] : models) {
    const Int3 side = cube_at(corner, vox_model_side).clipped({{}, size}).size();
    shapes += chunk("SIZE", integers({side.x, side.y, side.z}));
    shapes += chunk("XYZI", integers({std::ssize(voxels) / 4}) + voxels);
    // The realm stands on the ground, about the origin.
    const Int3 pivot = corner + Int3{side.x / 2 - size.x / 2, side.y / 2 - size.y / 2, side.z / 2};
    const int node = 2 + 2 * number;
    group += integers({node});
    nodes += transform(node, 0,
                       attributes({{"_t", fmt::format("{} {} {}", pivot.x, pivot.y, pivot.z)}}));
    nodes += chunk("nSHP", integers({node + 1, 0, 1, number++, 0}));
  }
  nodes = transform(0, -1, attributes({})) + chunk("nGRP", group) + nodes +
          chunk("LAYR", integers({0, 0, -1})) + palette.chunks();

  OutputFile output(file);
  output.write("VOX " + integers({150}) + "MAIN" +
               integers({0, std::ssize(shapes) + std::ssize(nodes)}));
  output.write(shapes);
  output.write(nodes);
  output.commit();
  if (palette.used() <= vox_colours) return {};
  return fmt::format(
      "{}: a palette holds {} colours, so the rarest of the {} materials took the nearest",
      file.string(), vox_colours, palette.used());
}

}  // namespace corrie
