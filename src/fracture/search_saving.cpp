// An unfinished search as a page.
#include "core/archive.hpp"
#include "fracture/cut_search.hpp"

namespace corrie {

void CutSearch::hash_into(Hasher& hasher) const {
  if (const auto& ball = cut_.region.ball()) {
    hasher.add(ball->centre.x, ball->centre.y, ball->centre.z, ball->radius);
  }
  hasher.add(cut_.region.bounds(), cut_.changed, cut_.within, chunks_begun_, had_a_turn_);
  hasher.add_all(visits_).add_all(sides_);
}

Value CutSearch::save() const {
  Value page = {{"changed", cut_.changed},       {"within", cut_.within},
                {"chunks_begun", chunks_begun_}, {"had_a_turn", had_a_turn_},
                {"visits", pack(visits_)},       {"sides", pack(sides_)}};
  if (const auto& ball = cut_.region.ball()) {
    page["centre"] = ball->centre;
    page["radius"] = ball->radius;
  }
  return page;
}

CutSearch CutSearch::load(const Reader& page, Int3 terrain_size) {
  const Box bounds = {{}, terrain_size};
  const Box changed = page["changed"].box();
  const auto centre = page.find("centre");
  CutSearch search({centre ? Region(Ball{centre->vec3(), page["radius"].number(0)}) : changed,
                    changed, page["within"].box()});
  const Box& within = search.cut_.within;
  require_sound(!within.empty() && within.clipped(bounds) == within, "the place of a cut");
  search.chunks_begun_ = page["chunks_begun"].integer(0, volume_of(search.chunks()));
  search.had_a_turn_ = page["had_a_turn"].boolean();
  search.visits_ = unpack<Visit>(page["visits"]);
  search.sides_ = unpack<Side>(page["sides"]);

  const auto is_side = [&](std::int32_t side) {
    return side >= 0 && side < std::ssize(search.sides_);
  };
  for (std::int32_t number = 0; const Side& side : search.sides_) {
    require_sound(side.joined == number++ ||
                      (is_side(side.joined) && search.sides_[side.joined].sides > side.sides),
                  "a side of a search");
  }
  const Box chunks = chunks_over(bounds);
  for (std::int32_t number = 0; const Visit& visit : search.visits_) {
    require_sound(chunks.contains(visit.chunk) && visit.lump >= 0 && is_side(visit.side) &&
                      visit.faces <= all_faces,
                  "a step of a search");
    search.list(number++);
  }
  return search;
}

}  // namespace corrie
