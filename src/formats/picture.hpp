// A shaded map of a world seen from above, with its water, snow and cloud, a legend and a scale.
#pragma once

#include <filesystem>
#include <string>

namespace corrie {

class RealmView;

struct PictureOptions {
  std::string title;   // UTF-8; the tick and the size are added below it
  std::string credit;  // for the source of the terrain
};

// Writes a PNG. The longer side of the map has at most 2,400 pixels, whatever the world's size.
void write_picture(const RealmView& realm, const std::filesystem::path& file,
                   const PictureOptions& options = {});

}  // namespace corrie
