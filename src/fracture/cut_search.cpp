#include "fracture/cut_search.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <queue>
#include <utility>

namespace corrie {
namespace {

constexpr std::int64_t most_steps_a_lump = 64;
constexpr std::int64_t steps_to_begin_a_chunk = 16;
constexpr std::int64_t usual_boxes_a_step = 4;
// A chunk nearer to the floor is worth a detour of this many lumps.
constexpr std::int64_t pull_of_the_floor = 4;

// The least first. No two entries are equal, so the order is the same in every library.
template <class Rank>
using Queue = std::priority_queue<std::pair<Rank, std::int32_t>,
                                  std::vector<std::pair<Rank, std::int32_t>>, std::greater<>>;

Box bounds_of(const std::vector<Box>& boxes) {
  auto [low, high] = boxes.front();
  for (const Box& box : boxes) {
    low = {std::min(low.x, box.low.x), std::min(low.y, box.low.y), std::min(low.z, box.low.z)};
    high = {std::max(high.x, box.high.x), std::max(high.y, box.high.y),
            std::max(high.z, box.high.z)};
  }
  return {low, high};
}

}  // namespace

// One tick's work on a search.
class CutSearch::Walk {
 public:
  Walk(CutSearch& search, const Terrain& terrain, Forest& forest, std::int64_t& steps)
      : search_(search), terrain_(terrain), forest_(forest), steps_(steps) {}

  void begin(std::vector<Cut>& deferred) {
    const Box chunks = search_.chunks();
    const Int3 size = chunks.size();
    for (std::int64_t& next = search_.chunks_begun_; !search_.all_begun() && steps_ > 0; ++next) {
      const Int3 chunk = chunks.low + Int3{static_cast<std::int32_t>(next / size.y / size.z),
                                           static_cast<std::int32_t>(next % size.y),
                                           static_cast<std::int32_t>(next / size.y % size.z)};
      --steps_;
      if (terrain_.resident(chunk.x, chunk.z)) {
        begin_in(chunk);
      } else {
        const Cut& cut = search_.cut_;
        deferred.push_back({cut.region, cut.changed, StackKey{chunk.x, chunk.z}.clip(cut.within)});
        next += chunks.high.y - chunk.y - 1;  // the rest of that column
      }
    }
  }

  void spread() {
    open_.resize(search_.sides_.size());
    for (const std::int32_t visit : search_.frontier_) enqueue(visit);
    for (std::size_t side = 0; side < open_.size(); ++side) await_turn(side);
    while (!turns_.empty() && steps_ > 0) {
      const auto [spent, side] = turns_.top();
      turns_.pop();
      if (!is_going(side) || search_.sides_[side].steps != spent) continue;
      const std::int32_t visit = open_[side].top().second;
      open_[side].pop();
      expand(visit);
      await_turn(search_.whole(side));
    }
  }

 private:
  void begin_in(Int3 chunk) {
    const ChunkTree* tree = forest_.at(terrain_, chunk);
    if (tree == nullptr) return;
    steps_ -= steps_to_begin_a_chunk;
    if (forest_.stands(terrain_, chunk)) return;
    const Cut& cut = search_.cut_;
    const Int3 corner = chunk * chunk_side;
    const auto blocks = ChunkTree::blocks_meeting(moved(cut.within, Int3{} - corner));
    for (const int lump : tree->lumps_at(
             blocks, [&](Int3 at) { return reached_by(cut.region, cut.changed, corner + at); })) {
      const auto side = static_cast<std::int32_t>(search_.sides_.size());
      search_.sides_.push_back({.joined = side});
      discover({chunk, lump, side}, tree->lumps()[lump]);
    }
  }

  std::int32_t discover(Visit visit, const Lump& lump) {
    Side& side = search_.sides_[visit.side];
    const std::int64_t cost = std::min<std::int64_t>(lump.voxels, most_steps_a_lump);
    side.steps += cost;
    steps_ -= cost;
    if (is_anchor(lump, visit.chunk)) side.ended = 1;
    visit.faces = lump.faces;
    search_.visits_.push_back(visit);
    const auto number = static_cast<std::int32_t>(search_.visits_.size() - 1);
    search_.list(number);
    return number;
  }

  void expand(std::int32_t number) {
    const Visit from = search_.visits_[number];
    const unsigned faces = open_faces(terrain_, from);
    search_.visits_[number].faces &= ~faces;
    const ChunkTree* tree = forest_.at(terrain_, from.chunk);
    if (tree == nullptr || from.lump >= std::ssize(tree->lumps())) return;  // a forged save
    for (int face = 0; face < cube_faces; ++face) {
      if (!has_face(faces, face)) continue;
      const Int3 chunk = from.chunk + across_face[face];
      const ChunkTree* next = forest_.at(terrain_, chunk);
      if (next == nullptr) continue;
      tree->for_each_touching(from.lump, face, *next, [&](int lump) {
        const std::int32_t side = search_.whole(from.side);
        const auto known = search_.numbers_.find(key_of(chunk, lump));
        if (known == search_.numbers_.end()) {
          enqueue(discover({chunk, lump, side, from.distance + 1}, next->lumps()[lump]));
        } else {
          join(side, search_.whole(search_.visits_[known->second].side));
        }
      });
    }
  }

  void join(std::int32_t a, std::int32_t b) {
    if (a == b) return;
    std::vector<Side>& all = search_.sides_;
    if (all[a].sides < all[b].sides) std::swap(a, b);
    all[b].joined = a;
    all[a].sides += all[b].sides;
    all[a].steps += all[b].steps;
    all[a].ended |= all[b].ended;
    if (open_[a].size() < open_[b].size()) open_[a].swap(open_[b]);
    for (; !open_[b].empty(); open_[b].pop()) open_[a].push(open_[b].top());
  }

  void enqueue(std::int32_t number) {
    const Visit& visit = search_.visits_[number];
    if (open_faces(terrain_, visit) == 0) return;
    open_[search_.whole(visit.side)].emplace(visit.distance + pull_of_the_floor * visit.chunk.y,
                                             number);
  }

  // One that has joined another has nothing open.
  [[nodiscard]] bool is_going(std::size_t side) const {
    return !open_[side].empty() && search_.sides_[side].ended == 0;
  }
  void await_turn(std::size_t side) {
    if (is_going(side)) turns_.emplace(search_.sides_[side].steps, side);
  }

  CutSearch& search_;
  const Terrain& terrain_;
  Forest& forest_;
  std::int64_t& steps_;
  std::vector<Queue<std::int64_t>> open_;  // the visits of each side
  Queue<std::int64_t> turns_;
};

std::uint64_t CutSearch::key_of(Int3 chunk, int lump) {
  return std::uint64_t(chunk.x) << 48 | std::uint64_t(chunk.z) << 32 |
         std::uint64_t(chunk.y) << 16 | std::uint64_t(lump);
}

// Those that can be crossed now.
unsigned CutSearch::open_faces(const Terrain& terrain, const Visit& visit) {
  if (!terrain.residency()) return visit.faces;
  if (!terrain.resident(visit.chunk.x, visit.chunk.z)) return 0;
  unsigned faces = visit.faces;
  for (int face = 0; face < cube_faces; ++face) {
    const Int3 next = visit.chunk + across_face[face];
    if (has_face(faces, face) && !terrain.resident(next.x, next.z)) faces ^= 1U << face;
  }
  return faces;
}

Box CutSearch::chunks_over(const Box& voxels) {
  const auto chunk_of = [](Int3 at) {
    return Int3{at.x / chunk_side, at.y / chunk_side, at.z / chunk_side};
  };
  return {chunk_of(voxels.low), chunk_of(voxels.high + Int3{1, 1, 1} * (chunk_side - 1))};
}

Box CutSearch::chunks() const {
  return chunks_over(cut_.within);
}

std::int32_t CutSearch::whole(std::int32_t side) const {
  while (sides_[side].joined != side) side = sides_[side].joined;
  return side;
}

void CutSearch::list(std::int32_t visit) {
  const Visit& found = visits_[visit];
  numbers_.emplace(key_of(found.chunk, found.lump), visit);
  if (found.faces != 0) frontier_.push_back(visit);
  visited_ = around(visited_, cube_at(found.chunk));
}

void CutSearch::advance(const Terrain& terrain, Forest& forest, std::int64_t& steps,
                        std::vector<Cut>& deferred) {
  had_a_turn_ = true;
  Walk walk(*this, terrain, forest, steps);
  walk.begin(deferred);
  if (!all_begun()) return;
  walk.spread();
  std::erase_if(frontier_, [&](std::int32_t visit) { return visits_[visit].faces == 0; });
}

CutSearch CutSearch::again() const {
  CutSearch fresh(cut_);
  fresh.had_a_turn_ = had_a_turn_;
  return fresh;
}

bool CutSearch::can_advance(const Terrain& terrain) const {
  if (!all_begun()) {
    // What lies in one absent column would only be deferred again.
    const Box all = chunks();
    return all.size().x > 1 || all.size().z > 1 || terrain.resident(all.low.x, all.low.z);
  }
  return std::ranges::any_of(frontier_, [&](std::int32_t number) {
    const Visit& visit = visits_[number];
    return sides_[whole(visit.side)].ended == 0 && open_faces(terrain, visit) != 0;
  });
}

bool CutSearch::undecided(std::int32_t side) const {
  return sides_[side].joined == side && sides_[side].ended == 0;
}

bool CutSearch::finished() const {
  for (std::int32_t side = 0; side < std::ssize(sides_); ++side) {
    if (undecided(side)) return false;
  }
  return all_begun();
}

bool CutSearch::depends_on(const Box& voxels) const {
  if (visits_.empty()) return false;
  // New solid may also join a lump from the next chunk.
  const Box near = chunks_over(grown(voxels, 1));
  return !near.clipped(visited_).empty() && std::ranges::any_of(visits_, [&](const Visit& visit) {
    return near.contains(visit.chunk);
  });
}

std::vector<bool> CutSearch::loose_sides(const Terrain& terrain) const {
  std::vector<bool> loose(sides_.size());
  for (std::int32_t side = 0; side < std::ssize(sides_); ++side) loose[side] = undecided(side);
  for (const std::int32_t visit : frontier_) loose[whole(visits_[visit].side)] = false;
  if (!terrain.residency() || std::ranges::count(loose, true) == 0) return loose;
  for (const Visit& visit : visits_) {
    if (!terrain.resident(visit.chunk.x, visit.chunk.z)) loose[whole(visit.side)] = false;
  }
  return loose;
}

bool CutSearch::has_loose(const Terrain& terrain) const {
  return all_begun() && std::ranges::count(loose_sides(terrain), true) > 0;
}

std::vector<Severed> CutSearch::take_loose(const Terrain& terrain, Forest& forest) {
  const std::vector<bool> loose = loose_sides(terrain);
  std::map<std::int32_t, std::vector<const Visit*>> lumps;  // by side
  for (const Visit& visit : visits_) {
    if (loose[whole(visit.side)]) lumps[whole(visit.side)].push_back(&visit);
  }
  std::vector<Severed> pieces;
  for (const auto& [side, visits] : lumps) {
    sides_[side].ended = 1;
    Severed piece;
    // Growing this list would cost more than filling it.
    piece.boxes.reserve(
        std::clamp<std::int64_t>(sides_[side].steps * usual_boxes_a_step, 0, 1 << 16));
    for (const Visit* visit : visits) {
      const ChunkTree* tree = forest.at(terrain, visit->chunk);
      if (tree == nullptr || visit->lump >= std::ssize(tree->lumps())) continue;  // a forged save
      piece.voxels += tree->lumps()[visit->lump].voxels;
      tree->add_boxes(visit->lump, visit->chunk * chunk_side, piece.boxes);
    }
    if (piece.voxels == 0) continue;
    piece.bounds = bounds_of(piece.boxes);
    pieces.push_back(std::move(piece));
  }
  return pieces;
}

}  // namespace corrie
