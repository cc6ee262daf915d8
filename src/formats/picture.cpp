#include "formats/picture.hpp"

#include <fmt/core.h>

#include "corrie/realm_view.hpp"
#include "formats/map_sheet.hpp"
#include "formats/strings.hpp"

namespace corrie {

void write_picture(const RealmView& realm, const std::filesystem::path& file,
                   const PictureOptions& options) {
  const Int3 size = realm.size();
  const double voxel = realm.voxel_size();
  const std::string facts =
      fmt::format("Tick {}   ·   {} × {}   ·   {} × {} × {} voxels of {}",
                  readable(static_cast<double>(realm.tick())), readable_length(size.x * voxel),
                  readable_length(size.z * voxel), size.x, size.y, size.z, readable_length(voxel));
  draw_sheet(paint_map(survey_of(realm)), {options.title, facts, options.credit}).save_png(file);
}

}  // namespace corrie
