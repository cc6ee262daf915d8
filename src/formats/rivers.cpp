#include "formats/rivers.hpp"

#include <cmath>
#include <functional>
#include <queue>
#include <utility>

namespace corrie {
namespace {

constexpr int none = -1;
constexpr float faintest = 0.04F;  // the strength at which a line has no width

// Every cell's way to the edge of the world, over the lowest passes.
struct Drainage {
  std::vector<int> downstream;  // of each cell
  std::vector<int> order;       // cells, each after the one downstream of it
};

// Floods inward from the edge, always from the lowest cell reached (Ehlschlaeger's A^T search).
Drainage find_drainage(const Survey& survey) {
  const FloatPlane& ground = survey.ground;
  const auto is_inside = [&](int x, int y) {
    return x >= 0 && y >= 0 && x < ground.columns && y < ground.rows && !std::isnan(ground(x, y));
  };
  Drainage drainage{std::vector<int>(ground.values.size(), none)};
  std::vector<bool> reached(ground.values.size());
  using Entry = std::pair<float, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> front;
  const auto reach = [&](int x, int y, int from) {
    if (!is_inside(x, y) || reached[ground.index(x, y)]) return;
    const auto cell = static_cast<int>(ground.index(x, y));
    reached[cell] = true;
    drainage.downstream[cell] = from;
    front.emplace(ground(x, y) + survey.depth(x, y), cell);
  };

  for (int y = 0; y < ground.rows; ++y) {
    for (int x = 0; x < ground.columns; ++x) {
      if (is_inside(x - 1, y) && is_inside(x + 1, y) && is_inside(x, y - 1) &&
          is_inside(x, y + 1)) {
        continue;
      }
      reach(x, y, none);
    }
  }
  while (!front.empty()) {
    const int cell = front.top().second;
    front.pop();
    drainage.order.push_back(cell);
    for (int i = 0; i < 9; ++i) {
      reach(cell % ground.columns + i % 3 - 1, cell / ground.columns + i / 3 - 1, cell);
    }
  }
  return drainage;
}

// A point on a river, in cells.
struct RiverNode {
  float x, y;
  float strength;                          // from 0 to 1
  int downstream = none, upstream = none;  // the latter is its greatest source
};

// From 0 where water runs in an even sheet to 1 where far more passes than through the cells round
// about, by their geometric mean.
FloatPlane gathering(const FloatPlane& flow, float least_flow) {
  const FloatPlane level =
      field_like(flow, [&](int x, int y) { return std::log2(flow(x, y) + least_flow / 2); });
  const FloatPlane around = blurred(level, 3);
  return field_like(flow, [&](int x, int y) { return ease(0.4F, 2, level(x, y) - around(x, y)); });
}

// Rain runs off every slope. A river is where it has come together from many cells.
std::vector<RiverNode> find_nodes(const Survey& survey, float least_flow) {
  const FloatPlane& flow = survey.flow;
  const Drainage drainage = find_drainage(survey);
  std::vector<float> catchment(flow.values.size(), 1);
  for (auto cell = drainage.order.rbegin(); cell != drainage.order.rend(); ++cell) {
    if (drainage.downstream[*cell] != none)
      catchment[drainage.downstream[*cell]] += catchment[*cell];
  }

  const float least_catchment = std::max(16.0F, static_cast<float>(flow.values.size()) / 3000);
  const LogRange flows = {least_flow, 1000 * least_flow};
  const FloatPlane gathered = gathering(flow, least_flow);
  const LogRange catchments = {least_catchment, 30 * least_catchment};
  std::vector<RiverNode> nodes;
  std::vector<int> node_of(flow.values.size(), none);
  std::vector<float> greatest_source;
  for (const int cell : drainage.order) {
    if (catchment[cell] < least_catchment) continue;
    const int x = cell % flow.columns, y = cell / flow.columns;
    const int below = drainage.downstream[cell] == none ? none : node_of[drainage.downstream[cell]];
    node_of[cell] = static_cast<int>(nodes.size());
    const float strength =
        gathered(x, y) * flows.share(flow(x, y)) * std::sqrt(catchments.share(catchment[cell]));
    nodes.push_back({static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, strength, below});
    greatest_source.push_back(0);
    if (below != none && catchment[cell] > greatest_source[below]) {
      greatest_source[below] = catchment[cell];
      nodes[below].upstream = node_of[cell];
    }
  }
  return nodes;
}

// A line swells over its first cells, so that the banks of a wide river grow no stubs.
void taper_sources(std::vector<RiverNode>& nodes) {
  std::vector<float> run(nodes.size());  // how long each has been drawn for, less its gaps
  for (std::size_t i = nodes.size(); i-- > 0;) {
    RiverNode& node = nodes[i];
    const float before = node.upstream == none ? 0 : run[node.upstream];
    run[i] = std::clamp(before + (node.strength > 2 * faintest ? 1.0F : -1.0F), 0.0F, 50.0F);
    node.strength *= ease(2, 8, run[i]);
  }
}

// Moves each node halfway to the mean of its neighbours. A tributary bends towards the river that
// it joins, but takes none of its strength.
void smooth(std::vector<RiverNode>& nodes) {
  constexpr int course_passes = 3, strength_passes = 20;
  for (int pass = 0; pass < strength_passes; ++pass) {
    const std::vector<RiverNode> old = nodes;
    for (int i = 0; i < std::ssize(nodes); ++i) {
      RiverNode& node = nodes[i];
      if (node.upstream == none || node.downstream == none) continue;
      const RiverNode &above = old[node.upstream], &below = old[node.downstream];
      const float next = below.upstream == i ? below.strength : node.strength;
      node.strength = (above.strength + 2 * node.strength + next) / 4;
      if (pass >= course_passes) continue;
      node.x = (above.x + 2 * node.x + below.x) / 4;
      node.y = (above.y + 2 * node.y + below.y) / 4;
    }
  }
}

// A line with round ends. One that is thinner than a pixel is fainter instead.
void stroke(FloatPlane& cover, const RiverNode& from, const RiverNode& to, float scale,
            float width) {
  const float x0 = from.x * scale - 0.5F, dx = (to.x - from.x) * scale;
  const float y0 = from.y * scale - 0.5F, dy = (to.y - from.y) * scale;
  const float reach = std::max(width, 1.0F) / 2 + 0.5F;
  const auto span = [&](float start, float length, int count) {
    return std::pair(std::max(static_cast<int>(start + std::min(length, 0.0F) - reach), 0),
                     std::min(static_cast<int>(start + std::max(length, 0.0F) + reach), count - 1));
  };
  const auto [left, right] = span(x0, dx, cover.columns);
  const auto [top, bottom] = span(y0, dy, cover.rows);
  for (int y = top; y <= bottom; ++y) {
    for (int x = left; x <= right; ++x) {
      const float east = static_cast<float>(x) - x0, south = static_cast<float>(y) - y0;
      const float share =
          std::clamp((east * dx + south * dy) / (dx * dx + dy * dy + 1e-6F), 0.0F, 1.0F);
      const float distance = std::hypot(east - share * dx, south - share * dy);
      cover(x, y) = std::max(cover(x, y), std::min(reach - distance, 1.0F) * std::min(width, 1.0F));
    }
  }
}

}  // namespace

FloatPlane draw_rivers(const Survey& survey, int scale) {
  const auto trickle = static_cast<float>(4e-4 * std::pow(survey.voxel_size, 3));  // m^3/s
  const float least = std::max(trickle, quantile(survey.flow.values, 0.5));
  if (std::ranges::max(survey.flow.values) < 2 * least) return {};

  std::vector<RiverNode> nodes = find_nodes(survey, least);
  taper_sources(nodes);
  smooth(nodes);

  FloatPlane cover(survey.flow.columns * scale, survey.flow.rows * scale);
  const float widest = std::max(static_cast<float>(std::max(cover.columns, cover.rows)) / 320,
                                0.6F * static_cast<float>(scale));
  for (const RiverNode& node : nodes) {
    if (node.downstream == none || node.strength < faintest) continue;
    stroke(cover, node, nodes[node.downstream], static_cast<float>(scale),
           widest * (node.strength - faintest));
  }
  return std::ranges::max(cover.values) > 0.2F ? cover : FloatPlane();
}

}  // namespace corrie
