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

// All that the editor does between the pointer and a snapshot: picks, commands, a step of undo, and
// a fork for the window after each read. `draw` is given that fork. The stroke is then undone.
double stroke_seconds(Document& document, Tool tool, FunctionRef<void(const World&)> draw) {
  std::shared_ptr<const World> shown = document.timeline().share();
  draw(*shown);
  const Time time = time_of([&] {
    Stroke stroke(shown, main_realm, tool, {.radius = 4}, false, 1);
    for (int read = 0; read < pointer_reads; ++read) {
      const Vec3 aimed = look + Vec3{48. * read / pointer_reads - 24, 0, 0};
      document.apply(stroke.reach({eye, unit(aimed - eye)}));
      shown = document.timeline().share();
      draw(*shown);
    }
  });
  document.undo();
  return time.cpu;
}

struct Bench {
  explicit Bench(int side) : document(land_of(side)) {}

  double edit(Tool tool) {
    return stroke_seconds(document, tool, [](const World& /*world*/) {});
  }

  // As the window draws it while the brush moves, on a software driver.
  double edit_and_draw(Tool tool) {
    Shot shot = {.width = 894,
                 .height = 650,
                 .eye = eye,
                 .look = look,
                 .field_of_view = 0.7,
                 .follows = true};
    Quality::lower(shot, Quality(true).level_for(0, 1));
    return stroke_seconds(document, tool,
                          [&](const World& world) { keep(renderer.render(world, shot)); });
  }

  Document document;
  Renderer renderer;
};

}  // namespace

std::vector<Row> run_suite() {
  Bench large(1024), small(128);
  // In turns, so that both meet the same noise.
  const auto row = [&](const std::string& name, int runs, double (Bench::*stroke)(Tool),
                       Tool tool) {
    double ours = INFINITY, theirs = INFINITY;
    for (int run = 0; run < runs; ++run) {
      ours = std::min(ours, (large.*stroke)(tool));
      theirs = std::min(theirs, (small.*stroke)(tool));
    }
    return times_more({name + ", 1024 wide", "128 wide", 1000 * ours, 1000 * theirs, "ms"}, 1.5);
  };
  return {row("a stroke that digs", 15, &Bench::edit, Tool::dig),
          row("a stroke that builds", 15, &Bench::edit, Tool::build),
          row("a stroke that pours", 15, &Bench::edit, Tool::pour),
          row("a stroke that digs, drawn at each read", 2, &Bench::edit_and_draw, Tool::dig)};
}

}  // namespace corrie::bench
