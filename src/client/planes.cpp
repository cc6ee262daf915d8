#include "client/planes.hpp"

namespace corrie::wire {
namespace {

constexpr Box one_chunk = {{}, {chunk_side, chunk_side, chunk_side}};
constexpr std::size_t drop_words = 5;
constexpr int flow_bits = 3;

// Calls visit(place in the block, place in the words) for each voxel of a block.
template <class Visit>
void for_each_word(Int3 corner, const Visit& visit) {
  for (int x = corner.x; x < corner.x + block_side; ++x) {
    for (int z = corner.z; z < corner.z + block_side; ++z) {
      for (int y = corner.y; y < corner.y + block_side; ++y) {
        visit(word_index({x, y, z}), (x * chunk_side + z) * chunk_side + y);
      }
    }
  }
}

// A tile keeps some walls between its top spans and its roofed ones, which are not sent.
int gaps_in(const Tile& tile) {
  return tile.columns() + tile.spans() - tile.first_roofed();
}
int span_of(const Tile& tile, int gap) {
  return gap < tile.columns() ? gap : gap - tile.columns() + tile.first_roofed();
}

template <class Amount>
Words by_gap(const Tile& tile, const Amount& amount) {
  Words words(gaps_in(tile));
  for (int gap = 0; gap < std::ssize(words); ++gap) words[gap] = amount(span_of(tile, gap));
  return words;
}

Words drops_of(const Drops& drops) {
  Words words;
  for (const Drop& drop : drops.falling) {
    const double kelvin = kelvin_of(static_cast<double>(drop.heat) / std::max(drop.amount, 1));
    const auto whole = static_cast<Units>(std::clamp(kelvin, 0., 1e6));
    for (const Units word : {drop.column, drop.height, drop.amount, drop.speed, whole}) {
      words.push_back(word);
    }
  }
  return words;
}

Words flow_of(const Tile& tile) {
  Words words(tile.cave_pipes());
  for (std::size_t pipe = 0; pipe < words.size(); ++pipe) {
    const Units flux = tile.liquid->flux[pipe];
    const auto size = static_cast<std::uint32_t>(std::abs(flux));
    const int spare = std::max(static_cast<int>(std::bit_width(size)) - flow_bits, 0);
    const std::uint32_t rounded = (size + (1U << spare) / 2) >> spare << spare;
    words[pipe] = flux < 0 ? -rounded : rounded;
  }
  return words;
}

Units amount_at(const Words& words, std::size_t at) {
  const auto amount = static_cast<Units>(at < words.size() ? words[at] : 0);
  expect(amount >= 0, "an amount of water");
  return amount;
}

void fill_spans(Tile& tile, const ByFlatPlane<Words>& planes) {
  expect(std::ssize(planes[Plane::water]) == gaps_in(tile), "the gaps of a column");
  if (!planes[Plane::ice].empty() || !planes[Plane::soaked].empty()) tile.write_stores();
  Stores* const stores = tile.stores ? &tile.write_stores() : nullptr;
  Liquid& liquid = tile.liquid.write();
  for (int gap = 0; gap < gaps_in(tile); ++gap) {
    const int span = span_of(tile, gap);
    const Units ice = amount_at(planes[Plane::ice], gap);
    const std::int64_t floor = std::int64_t{tile.ground(span)} + ice;
    const std::int64_t level = floor + amount_at(planes[Plane::water], gap);
    expect(level <= wall, "the level of water");
    liquid.floor[span] = static_cast<Units>(floor);
    liquid.level[span] = static_cast<Units>(level);
    if (stores == nullptr) continue;
    stores->ice[span] = ice;
    stores->soaked[span] = amount_at(planes[Plane::soaked], gap);
  }
  const Words& flow = planes[Plane::flow];
  expect(flow.empty() || std::ssize(flow) == tile.cave_pipes(), "the flow of a column");
  std::ranges::copy(flow, liquid.flux.begin());
}

void fill_drops(Tile& tile, const Words& words) {
  tile.drops = {};
  for (std::size_t at = 0; at + drop_words <= words.size(); at += drop_words) {
    const Units amount = amount_at(words, at + 2);
    const double kelvin = std::min(amount_at(words, at + 4), 1'000'000);
    const Drop drop = {.heat = static_cast<Energy>(warmth_of(kelvin) * amount),
                       .amount = amount,
                       .height = amount_at(words, at + 1),
                       .speed = static_cast<std::int32_t>(words[at + 3]),
                       .column = amount_at(words, at)};
    expect(drop.column < tile.columns(), "a drop of rain");
    tile.write_drops().push_back(drop);
  }
}

void fill_nodes(Tile& tile, Lanes<Units> Air::*member, const Words& words) {
  expect(words.empty() || std::ssize(words) == tile.shape->nodes(), "the air of a column");
  Lanes<Units>& nodes = tile.air.write().*member;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    nodes[node] = tile.shape->open[node] != 0 ? amount_at(words, node) : 0;
  }
}

}  // namespace

Words words_of(const Chunk* chunk) {
  if (chunk == nullptr) return {};
  Words words(chunk_words);
  for_each_cube(one_chunk, block_side, [&](Int3 corner, const Box& /*part*/) {
    const Block block = chunk->block(corner);
    if (!block.blank()) for_each_word(corner, [&](int in, int at) { words[at] = block[in]; });
  });
  return words;
}

Page<Chunk> chunk_of(const Words& words) {
  if (words.empty()) return {};
  Chunk chunk;
  BlockWords block{};
  for_each_cube(one_chunk, block_side, [&](Int3 corner, const Box& /*part*/) {
    for_each_word(corner, [&](int in, int at) { block[in] = words[at]; });
    chunk.set_block(corner, block);
  });
  return chunk.blank() ? Page<Chunk>() : make_page<Chunk>(std::move(chunk));
}

Words words_of(const Tile& tile, Plane plane) {
  switch (plane) {
    case Plane::water:
      return by_gap(tile, [&](int span) { return tile.liquid->volume(span); });
    case Plane::ice:
      return tile.stores ? by_gap(tile, [&](int span) { return tile.ice(span); }) : Words();
    case Plane::soaked:
      return tile.stores ? by_gap(tile, [&](int span) { return tile.soaked(span); }) : Words();
    case Plane::drops:
      return tile.drops ? drops_of(*tile.drops) : Words();
    case Plane::flow:
      return flow_of(tile);
    case Plane::cloud:
      return tile.air ? Words(tile.air->cloud.begin(), tile.air->cloud.end()) : Words();
    case Plane::vapour:
      return tile.air ? Words(tile.air->vapour.begin(), tile.air->vapour.end()) : Words();
    default:
      return {};
  }
}

void fill_tile(Tile& tile, const ByFlatPlane<Words>& planes) {
  fill_spans(tile, planes);
  fill_drops(tile, planes[Plane::drops]);
  if (!tile.air) return;
  fill_nodes(tile, &Air::cloud, planes[Plane::cloud]);
  fill_nodes(tile, &Air::vapour, planes[Plane::vapour]);
}

}  // namespace corrie::wire
