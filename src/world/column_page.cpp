#include "world/column_page.hpp"

#include <algorithm>

#include "core/binary.hpp"

namespace corrie {

Hash PackedColumn::hash() const {
  return Hasher().add(terrain.hash(), water ? water->hash() : 0).result();
}

// The parts save themselves as they would to a file, and their pages are then bound together.
std::string PackedColumn::bytes() const {
  MemoryArchive archive;
  Saver saver(archive);
  Value whole = {{"terrain", terrain.save(saver)}};
  if (water) whole["water"] = water->save(saver);

  std::vector<Hash> names;
  names.reserve(archive.pages.size());
  for (const auto& page : archive.pages) names.push_back(page.first);
  std::ranges::sort(names);
  Value::Array pages;
  for (const Hash name : names) pages.emplace_back(std::move(archive.pages[name].bytes));
  whole["names"] = pack(names);
  whole["pages"] = std::move(pages);

  std::string bytes;
  encode(whole, bytes);
  return bytes;
}

UnpackedColumn UnpackedColumn::from(std::string_view bytes, const Terrain& terrain) {
  const Value decoded = decode_value(bytes);
  const Reader whole(decoded, "a stored column");
  UnpackedColumn column;
  const auto names = unpack<Hash>(whole["names"]);
  for (std::size_t at = 0; const Reader& page : whole["pages"].items(names.size())) {
    column.pages.put(names[at++], {page.string()});
  }
  Loader loader(column.pages);
  column.terrain = TerrainColumn::load(whole["terrain"], loader, terrain);
  if (const auto water = whole.find("water")) column.water = water->value();
  return column;
}

}  // namespace corrie
