// One tile as a page.
#pragma once

#include "core/archive.hpp"
#include "water/tile.hpp"

namespace corrie {

// Of all that save_tile() writes.
Hash contents_hash(const Tile& tile);
Value save_tile(const Tile& tile, Saver& saver);
// Fills a dry tile, which has its air already if the page has any.
void load_tile(const Reader& page, Tile& tile, const Loader& loader);

}  // namespace corrie
