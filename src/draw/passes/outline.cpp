// A line round chosen instances, which shows through whatever hides them.
#include "draw/passes.hpp"

namespace corrie::draw {
namespace {

Pieces chosen_in(const Drawing& drawing) {
  std::vector<std::uint64_t> ids = drawing.frame.outlined;
  std::ranges::sort(ids);
  Pieces chosen;
  for (const Piece& piece : in_view(drawing.all, drawing.uniforms.to_clip)) {
    for (std::uint32_t at = 0; at < piece.range.instances; ++at) {
      const auto [low, high] = piece.batch->instances[piece.first + at].id;
      if (!std::ranges::binary_search(ids, std::uint64_t{high} << 32 | low)) continue;
      gpu::DrawRange& range = chosen.emplace_back(piece).range;
      range.first_instance += at;
      range.instances = 1;
    }
  }
  return chosen;
}

}  // namespace

void draw_outlines(Drawing& drawing) {
  if (!drawing.effects().outline || drawing.frame.outlined.empty()) return;
  Workshop& shop = drawing.shop;
  const Texture& mask = shop.target("outlined", Format::r8, drawing.frame.lens.size);
  Manner manner =
      Manner::all("mask.frag", projection_of(drawing.frame.lens, drawing.uniforms.near));
  manner.depth = Depth::ignore;
  shop.begin({{&mask, blank}});
  drawing.draw(chosen_in(drawing), manner);
  shop.end();
  shop.run({.fragment = "outline.frag", .inputs = {&mask}, .blend = Blend::over}, *drawing.picture);
  drawing.lap("outline");
}

}  // namespace corrie::draw
