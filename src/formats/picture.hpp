// A shaded map of a world seen from above, with its water, snow and cloud, a legend and a scale.
#pragma once

#include <filesystem>
#include <string>

namespace corrie {

class World;

struct PictureOptions {
  std::string title;   // UTF-8; the tick and the size are added below it
  std::string credit;  // for the source of the terrain
};

// Writes a PNG. The map's longer side is 900 to 2,400 pixels, whatever the size of the world.
void write_picture(const World& world, const std::filesystem::path& file,
                   const PictureOptions& options = {});

}  // namespace corrie
