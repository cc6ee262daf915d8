// One stroke of a brush, on the same corner of a small world and a large one. Both are rolling land
// with a lake in every hollow, and have run until their history has begun.
#include <algorithm>
#include <cmath>

#include "editor/brush.hpp"
#include "editor/document.hpp"
#include "editor/quality.hpp"
#include "measure.hpp"
#include "row.hpp"

namespace corrie::bench {
namespace {

using namespace editor;

constexpr int pointer_reads = 30;  // half a second of them
constexpr Vec3 eye = {64, 70, 84}, look = {64, 16, 64};

World land_of(int side) {
  Heightfield field = {.columns = side, .rows = side, .cell_size = 1};
  for (int z = 0; z < side; ++z) {
    for (int x = 0; x < side; ++x)
      field.heights.push_back(8 + 4 * std::sin(x / 9.) + 3 * std::cos(z / 7.));
  }
  World world({.size = Int3{side, 64, side}, .threads = 1}, field);
  world.apply(Pour{{{0, 0, 0}, {side, static_cast<int>(6 - world.datum()), side}}});
  world.step(2);
  return world;
}

struct Bench {
  enum class Extent : std::uint8_t {
    edit,    // picks, commands, and the fork that is the step of undo
    forked,  // and a fork for the window after each read of the pointer
    drawn,   // and a picture of that, as rough as the window's on a software driver
  };

  explicit Bench(int side) : document(land_of(side)) {
    Quality::lower(shot, Quality(true).level_for(0, 1));
  }

  // The stroke is then undone.
  double seconds_of(Tool tool, Extent extent) {
    std::shared_ptr<const World> shown;
    const auto show = [&] {
      shown = document.timeline().share();
      if (extent == Extent::drawn) keep(renderer.render(*shown, shot));
    };
    show();
    const Time time = time_of([&] {
      Stroke stroke(shown, main_realm, tool, {.radius = 4}, false, 1);
      for (int read = 1; read <= pointer_reads; ++read) {
        const Vec3 aimed = look + Vec3{48. * read / pointer_reads - 24, 0, 0};
        document.apply(stroke.reach({eye, unit(aimed - eye)}));
        if (extent != Extent::edit || read == pointer_reads) show();
      }
    });
    document.undo();
    return time.cpu;
  }

  Document document;
  Renderer renderer;
  Shot shot = {
      .width = 894, .height = 650, .eye = eye, .look = look, .field_of_view = 0.7, .follows = true};
};

}  // namespace

std::vector<Row> run_suite() {
  using enum Bench::Extent;
  Bench large(1024), small(128);
  // In turns, so that both meet the same noise.
  const auto costs = [&](const std::string& name, Tool tool, Bench::Extent extent) {
    double ours = INFINITY, theirs = INFINITY;
    for (int run = 0; run < (extent == drawn ? 2 : 15); ++run) {
      ours = std::min(ours, large.seconds_of(tool, extent));
      theirs = std::min(theirs, small.seconds_of(tool, extent));
    }
    return Costs{name + ", 1024 wide", "128 wide", 1000 * ours, 1000 * theirs, "ms"};
  };
  return {times_more(costs("a stroke that digs", Tool::dig, edit), 1.5),
          times_more(costs("a stroke that builds", Tool::build, edit), 1.5),
          times_more(costs("a stroke that pours", Tool::pour, edit), 1.5),
          compared(costs("digging, with 30 forks for the window", Tool::dig, forked)),
          compared(costs("pouring, with 30 forks for the window", Tool::pour, forked)),
          times_more(costs("digging, with 30 forks and pictures", Tool::dig, drawn), 1.5)};
}

}  // namespace corrie::bench
