// A terrain as pages: one for each layer, each stack of chunks and each chunk.
#include <array>

#include "core/archive.hpp"
#include "core/maths.hpp"
#include "voxel/matter.hpp"
#include "voxel/names.hpp"
#include "voxel/terrain.hpp"
#include "voxel/terrain_column.hpp"

namespace corrie {
namespace {

constexpr Box whole_chunk = {{}, {chunk_side, chunk_side, chunk_side}};
constexpr std::size_t blocks_in_chunk = 64;

// A block that is not uniform has its bit set in "detailed", and its words in "words".
Value chunk_page(const Chunk& chunk) {
  std::uint64_t detailed = 0;
  std::vector<Word> tiles;
  std::vector<Word> words;
  for_each_cube(whole_chunk, block_side, [&](Int3 corner, const Box& /*part*/) {
    const Block block = chunk.block(corner);
    if (!block.uniform()) {
      detailed |= std::uint64_t{1} << tiles.size();
      words.insert(words.end(), block.words, block.words + BlockWords().size());
    }
    tiles.push_back(block.tile);
  });
  return {{"detailed", pack_bits(detailed)}, {"tiles", pack(tiles)}, {"words", pack(words)}};
}

Value stack_page(const Stack& stack, Saver& saver) {
  Value::Array chunks;
  for (const Page<Chunk>& chunk : stack.chunks) {
    chunks.push_back(chunk ? saver.keep("chunk", chunk.hash(), [&] { return chunk_page(*chunk); })
                           : Value());
  }
  return chunks;
}

Value save_stack(const Page<Stack>& stack, Saver& saver) {
  if (!stack) return {};
  return saver.keep("stack", stack.hash(), [&] { return stack_page(*stack, saver); });
}

Value save_grid(const Grid& grid, Saver& saver) {
  if (grid.stacks().empty()) return {};
  return saver.keep("layer", grid.hash(), [&]() -> Value {
    std::vector<StackKey> keys;
    Value::Array stacks;
    for (const auto& entry : grid.stacks()) {
      keys.push_back(entry.first);
      stacks.push_back(save_stack(entry.second, saver));
    }
    return {{"keys", pack(keys)}, {"stacks", std::move(stacks)}};
  });
}

bool within(StackKey key, Int3 size) {
  return key.x >= 0 && key.x < divide_up(size.x, chunk_side) && key.z >= 0 &&
         key.z < divide_up(size.z, chunk_side);
}

// Reads the grids of one terrain, in which it finds no word that would mislead a later lookup.
class GridLoader {
 public:
  // Zero materials for a grid of properties, in which any word will do.
  GridLoader(Loader& loader, Int3 size, std::size_t materials)
      : loader_(&loader), size_(size), materials_(materials) {}

  [[nodiscard]] Grid grid(const std::optional<Reader>& link) const {
    if (!link) return {};
    return share(*link, [&](const Reader& page) {
      const auto keys = unpack<StackKey>(page["keys"]);
      const std::vector<Reader> stacks = page["stacks"].items(keys.size());
      Grid grid;
      for (std::size_t at = 0; at < keys.size(); ++at) {
        require_sound(within(keys[at], size_), "the place of a stack of chunks");
        grid.put(keys[at], stack_at(stacks[at]));
      }
      return grid;
    });
  }

  [[nodiscard]] Page<Stack> stack_at(const Reader& link) const {
    if (link.value().is_null()) return {};
    return share(link, [&](const Reader& page) { return stack(page); });
  }

 private:
  template <class Read>
  std::invoke_result_t<Read, const Reader&> share(const Reader& link, const Read& read) const {
    return loader_->share(link, read, Hasher().add(size_, std::uint64_t{materials_}).result());
  }

  [[nodiscard]] Page<Stack> stack(const Reader& page) const {
    Stack stack;
    for (const Reader& link : page.items()) {
      require_sound(stack.height() < size_.y, "the height of a stack of chunks");
      stack.chunks.push_back(link.value().is_null()
                                 ? Page<Chunk>()
                                 : share(link, [&](const Reader& one) { return chunk(one); }));
    }
    stack.trim();
    return make_page<Stack>(std::move(stack));
  }

  [[nodiscard]] Page<Chunk> chunk(const Reader& page) const {
    const std::uint64_t detailed = unpack_bits(page["detailed"]);
    std::array<Word, blocks_in_chunk> tiles{};
    BlockWords block{};
    std::vector<Word> words(std::popcount(detailed) * block.size());
    unpack(page["tiles"], tiles);
    unpack(page["words"], words);
    require_sound(sound(tiles) && sound(words), "a voxel's material");

    Chunk chunk;
    std::size_t number = 0;
    const Word* next = words.data();
    for_each_cube(whole_chunk, block_side, [&](Int3 corner, const Box& /*part*/) {
      if ((detailed >> number & 1) != 0) {
        std::copy_n(std::exchange(next, next + block.size()), block.size(), block.begin());
        chunk.set_block(corner, block);
      } else {
        chunk.set_block(corner, tiles[number]);
      }
      ++number;
    });
    return make_page<Chunk>(std::move(chunk));
  }

  [[nodiscard]] bool sound(std::span<const Word> words) const {
    return materials_ == 0 || std::ranges::all_of(words, [&](Word word) {
             return material_in(word) < materials_ && solid_in(word) <= full_voxel &&
                    word == matter_of(material_in(word), solid_in(word));
           });
  }

  Loader* loader_;
  Int3 size_;
  std::size_t materials_;
};

Value outside_page(const ColumnSet& outside) {
  std::vector<StackKey> keys;
  Value::Array masks;
  for (const auto& [key, mask] : outside.masks) {
    keys.push_back(key);
    masks.emplace_back(mask.to_string());
  }
  return {{"keys", pack(keys)}, {"masks", std::move(masks)}};
}

Page<ColumnSet> read_outside(const Reader& page) {
  const auto keys = unpack<StackKey>(page["keys"]);
  const std::vector<Reader> masks = page["masks"].items(keys.size());
  ColumnSet outside;
  for (std::size_t at = 0; at < keys.size(); ++at) {
    const std::string& digits = masks[at].string();
    require_sound(digits.find_first_not_of("01") == std::string::npos, "a mask of columns");
    outside.masks[keys[at]] = ColumnSet::Mask(digits);
  }
  return make_page<ColumnSet>(std::move(outside));
}

Value residency_page(const Residency& residency) {
  return {{"resident", residency.lists_resident},
          {"biomass", pack(std::array{residency.biomass})},
          {"keys", pack(std::vector(residency.listed.begin(), residency.listed.end()))}};
}

Page<Residency> read_residency(const Reader& page, Int3 size) {
  std::array<Total, 1> biomass{};
  unpack(page["biomass"], biomass);
  Residency residency = {.lists_resident = page["resident"].boolean(), .biomass = biomass[0]};
  for (const StackKey key : unpack<StackKey>(page["keys"])) {
    require_sound(within(key, size), "the place of a column of chunks");
    residency.listed.insert(key);
  }
  return make_page<Residency>(std::move(residency));
}

}  // namespace

Value TerrainColumn::save(Saver& saver) const {
  Value::Array own;
  for (const Page<Stack>& stack : properties) own.push_back(save_stack(stack, saver));
  return {{"matter", save_stack(matter, saver)}, {"properties", std::move(own)}};
}

TerrainColumn TerrainColumn::load(const Reader& links, Loader& loader, const Terrain& terrain) {
  TerrainColumn column;
  if (const auto link = links.find("matter")) {
    column.matter = GridLoader(loader, terrain.size(), terrain.materials().size()).stack_at(*link);
  }
  const std::vector<Reader> own = links["properties"].items(column.properties.size());
  for (std::size_t at = 0; at < own.size(); ++at) {
    column.properties[at] = GridLoader(loader, terrain.size(), 0).stack_at(own[at]);
  }
  return column;
}

Value Terrain::save(Saver& saver) const {
  Hasher named;  // the hash of state leaves names out
  named.add(content_.hash());
  for (const Material& each : materials()) named.add_all(each.name);
  return saver.keep("terrain", Hasher(named).add(hash()).result(), [&] {
    Value page = {{"size", size_},
                  {"voxel_size", voxel_size_},
                  {"datum", datum_},
                  {"solid_voxels", solid_voxels_},
                  {"materials",
                   saver.keep("materials", named.result(), [&] { return keys_of(materials()); })},
                  {"matter", save_grid(matter_, saver)}};
    for (const Layer layer : property_layers) {
      page[name_of(layer)] = save_grid(*own_values(layer), saver);
    }
    if (outside_) {
      page["outside"] =
          saver.keep("outside", outside_.hash(), [&] { return outside_page(*outside_); });
    }
    if (residency_) page["residency"] = residency_page(*residency_);
    return page;
  });
}

Terrain Terrain::load(const Reader& link, Loader& loader) {
  return loader.share(link, [&](const Reader& page) {
    const Int3 size = page["size"].int3();  // zero in a realm that has no voxels
    Terrain terrain(size == Int3{} ? Int3{1, 1, 1} : size, page["voxel_size"].number());
    terrain.size_ = size;
    terrain.datum_ = page["datum"].number();
    terrain.solid_voxels_ = page["solid_voxels"].integer(0);
    terrain.content_ = loader.share(page["materials"], [](const Reader& table) {
      return make_page<Content>(Content{Materials::from(table.value())});
    });
    terrain.matter_ =
        GridLoader(loader, terrain.size_, terrain.materials().size()).grid(page.find("matter"));
    for (const Layer layer : property_layers) {
      Grid own = GridLoader(loader, terrain.size_, 0).grid(page.find(name_of(layer)));
      if (!own.stacks().empty()) terrain.write_property(layer) = std::move(own);
    }
    if (const auto outside = page.find("outside")) {
      terrain.outside_ = loader.share(*outside, read_outside);
    }
    if (const auto listed = page.find("residency")) {
      terrain.residency_ = read_residency(*listed, size);
    }
    return terrain;
  });
}

}  // namespace corrie
