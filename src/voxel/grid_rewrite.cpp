// The one path by which a grid is edited. It descends from stacks to chunks to blocks, and touches
// single voxels only in blocks that have detail or that the region's surface cuts.
#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "voxel/grid.hpp"
#include "voxel/residency.hpp"

namespace corrie {
namespace {

Edit edit_of(const Box& box, Word old, Word now) {
  const Int3 size = box.size();
  const std::int64_t count = std::int64_t{size.x} * size.y * size.z;
  return {box, count, old == 0 ? count : 0, now == 0 ? count : 0};
}

// The same box of the same page, beside the same page, always comes out the same. Addresses serve
// as keys because only pages that were there when the edit began are ever looked up.
template <class T>
class Outcomes {
 public:
  template <class Work>
  Edit reuse(Page<T>& page, const T* beside, Int3 corner, const Box& part, const Work& work) {
    const Key key = {page ? &*page : nullptr, beside, part.low - corner, part.high - corner};
    auto [at, is_new] = known_.try_emplace(key);
    Outcome& outcome = at->second;
    if (is_new) {
      outcome.edit.include(work(), Int3{} - corner);
      outcome.page = page;
    }
    page = outcome.page;
    Edit edit;
    edit.include(outcome.edit, corner);
    return edit;
  }

 private:
  using Key = std::tuple<const void*, const void*, Int3, Int3>;
  struct Outcome {
    Page<T> page;
    Edit edit;  // measured from the corner
  };

  std::map<Key, Outcome> known_;
};

class Rewriter {
 public:
  Rewriter(const Grid::Rewrite& where, Grid::Rule rule) : where_(where), rule_(rule) {}

  Edit rewrite(Page<Stack>& page, StackKey key, const Box& part) {
    except_ = where_.except != nullptr ? where_.except->find(key) : nullptr;
    const Stack* beside = where_.beside != nullptr ? where_.beside->stack(key) : nullptr;
    return descend(stacks_, page, beside, key.corner(), part,
                   [&] { return rewrite_stack(page, beside, part); });
  }

 private:
  [[nodiscard]] Overlap reach(const Box& part) const {
    const Overlap found = overlap(where_.region, part);
    return found == Overlap::whole && except_ != nullptr ? Overlap::part : found;
  }

  template <class T, class Work>
  Edit descend(Outcomes<T>& outcomes, Page<T>& page, const T* beside, Int3 corner, const Box& part,
               const Work& work) const {
    const Overlap found = reach(part);
    if (found == Overlap::none) return {};
    return found == Overlap::whole ? outcomes.reuse(page, beside, corner, part, work) : work();
  }

  Edit rewrite_stack(Page<Stack>& page, const Stack* beside, const Box& box) {
    if (!page) page = make_page<Stack>();
    Stack& stack = page.write();
    if (stack.height() < box.high.y) stack.chunks.resize((box.high.y - 1) / chunk_side + 1);
    Edit edit;
    for_each_cube(box, chunk_side, [&](Int3 corner, const Box& part) {
      Page<Chunk>& chunk = stack.chunks[corner.y / chunk_side];
      const Chunk* other = chunk_at(beside, corner.y);
      edit.include(descend(chunks_, chunk, other, corner, part,
                           [&] { return rewrite_chunk(chunk, other, part); }));
    });
    stack.trim();
    return edit;
  }

  Edit rewrite_chunk(Page<Chunk>& page, const Chunk* beside, const Box& box) const {
    Edit edit;
    for_each_cube(box, block_side, [&](Int3 corner, const Box& part) {
      edit.include(rewrite_block(page, block_at(beside, corner), part));
    });
    if (edit.removed > 0 && page->blank()) page = {};
    return edit;
  }

  Edit rewrite_block(Page<Chunk>& page, const Block& beside, const Box& box) const {
    const Overlap found = reach(box);
    if (found == Overlap::none) return {};
    const auto store = [&](const auto& block) {
      if (!page) page = make_page<Chunk>();
      page.write().set_block(box.low, block);
    };
    const Block old = page ? page->block(box.low) : Block{};
    BlockWords words;
    if (old.uniform() && beside.uniform()) {
      const Word now = rule_(old.tile, beside.tile);
      if (now == old.tile) return {};
      if (found == Overlap::whole && box.size() == Int3{block_side, block_side, block_side}) {
        store(now);
        return edit_of(box, old.tile, now);
      }
    }
    old.copy_to(words);
    const Edit edit = rewrite_words(words, beside, box);
    if (edit.changed > 0) store(words);
    return edit;
  }

  Edit rewrite_words(BlockWords& words, const Block& beside, const Box& box) const {
    Edit edit;
    for (std::int32_t x = box.low.x; x < box.high.x; ++x) {
      for (std::int32_t z = box.low.z; z < box.high.z; ++z) {
        if (except_ != nullptr && (*except_)[ColumnSet::bit(x, z)]) continue;
        const Region::Run run = where_.region.column(x, z);
        for (std::int32_t y = std::max(run.low, box.low.y); y < std::min(run.high, box.high.y);
             ++y) {
          const int index = word_index({x, y, z});
          const Word now = rule_(words[index], beside[index]);
          const Word old = std::exchange(words[index], now);
          if (old != now) edit.include(edit_of({{x, y, z}, {x + 1, y + 1, z + 1}}, old, now));
        }
      }
    }
    return edit;
  }

  Grid::Rewrite where_;
  Grid::Rule rule_;
  const ColumnSet::Mask* except_ = nullptr;  // of the stack in hand
  Outcomes<Stack> stacks_;
  Outcomes<Chunk> chunks_;
};

}  // namespace

Overlap overlap(const Region& region, const Box& box) {
  const std::optional<Ball>& ball = region.ball();
  if (!ball) return Overlap::whole;
  const Int3 last = box.high - Int3{1, 1, 1};
  const auto gap = [](double centre, double low, double high) {
    return centre - std::clamp(centre, low, high);
  };
  const Vec3 to = {gap(ball->centre.x, box.low.x, last.x), gap(ball->centre.y, box.low.y, last.y),
                   gap(ball->centre.z, box.low.z, last.z)};
  // Half a voxel to spare leaves all rounding to Region::column.
  if (std::sqrt(to.x * to.x + to.y * to.y + to.z * to.z) > ball->radius + 0.5) return Overlap::none;
  for (const std::int32_t x : {box.low.x, last.x}) {
    for (const std::int32_t z : {box.low.z, last.z}) {
      const Region::Run run = region.column(x, z);
      if (run.low > box.low.y || run.high < box.high.y) return Overlap::part;
    }
  }
  return Overlap::whole;
}

void Edit::include(const Edit& other, Int3 shift) {
  if (other.changed == 0) return;
  const Int3 low = other.bounds.low + shift;
  const Int3 high = other.bounds.high + shift;
  if (changed == 0) bounds = {low, high};
  bounds = {
      {std::min(bounds.low.x, low.x), std::min(bounds.low.y, low.y), std::min(bounds.low.z, low.z)},
      {std::max(bounds.high.x, high.x), std::max(bounds.high.y, high.y),
       std::max(bounds.high.z, high.z)}};
  changed += other.changed;
  added += other.added;
  removed += other.removed;
}

Edit Grid::rewrite(const Rewrite& where, Rule rule) {
  const Box box = where.region.bounds().clipped(where.within);
  const bool blank_stays_blank = where.beside == nullptr && rule(0, 0) == 0;
  Rewriter rewriter(where, rule);
  Edit edit;
  for (const StackKey key : blank_stays_blank ? stacks_in(box) : stacks_under(box)) {
    if (where.only != nullptr && !where.only->contains(key)) continue;
    Page<Stack> page = take(key);
    edit.include(rewriter.rewrite(page, key, key.clip(box)));
    put(key, std::move(page));
  }
  return edit;
}

}  // namespace corrie
