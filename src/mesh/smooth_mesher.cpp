// What lies open to the sky, as a surface through the middle of the top of each column.
//
// A cell is the square between the middles of four columns. It is smooth if all four are natural
// ground, with no opening among them. Any other cell shows its quarter of each column as a block,
// and seals the sliver between its steps and a smooth neighbour's slope. At the realm's sides the
// middles are moved out to the edge.
//
// For less detail, squares of smooth cells are merged, each as a fan through every vertex that its
// neighbours use. A chunk uses all the vertices of its border, so any two levels of detail meet.
#include <algorithm>
#include <bitset>

#include "mesh/terrain_mesher.hpp"

namespace corrie::mesh {
namespace {

constexpr std::size_t point_count = std::size_t{Strata::side} * Strata::side;
constexpr float error_a_level = 0.12F;  // voxels of height, for each column of a merged square

std::size_t index(ivec2 at) {
  return Strata::index(at.x, at.y);
}

class SurfaceMesher {
 public:
  SurfaceMesher(const Strata& strata, const Materials& materials, TriangleMesh<VoxelVertex>& mesh)
      : strata_(strata),
        mesh_(mesh),
        first_(strata.realm().low.x, strata.realm().low.z),
        last_(strata.realm().high.x - 1, strata.realm().high.z - 1),
        cells_(glm::min(last_, chunk_side)) {
    constexpr int end = chunk_side + Strata::after;
    for (int z = -Strata::before; z < end; ++z) {
      for (int x = -Strata::before; x < end; ++x) tops_[index({x, z})] = top_of({x, z}, materials);
    }
  }

  void mesh(int detail) {
    if (detail == 0) {
      mesh_.vertices.reserve(point_count);
      mesh_.indices.reserve(6 * point_count);
    } else {
      divide({0, 0}, chunk_side, 1 << detail);
      for (const auto& [at, size] : squares_) add_fan(at, size);
    }
    for (int z = 0; z < cells_.y; ++z) {
      for (int x = 0; x < cells_.x; ++x) {
        if (!merged_[index({x, z})]) add_cell({x, z});
      }
    }
    for (int along = 0; along < chunk_side; ++along) {
      if (along < cells_.y && first_.x == 0) add_rim({0, along}, 0);
      if (along < cells_.x && last_.y <= chunk_side) add_rim({along, last_.y - 1}, 1);
      if (along < cells_.y && last_.x <= chunk_side) add_rim({last_.x - 1, along}, 2);
      if (along < cells_.x && first_.y == 0) add_rim({along, 0}, 3);
    }
  }

 private:
  struct Top {
    float height = 0;
    float base =
        std::numeric_limits<float>::max();  // of the solid under it; endless if it is built
    MaterialId material = material::air;
    std::uint32_t vertex = unmade;
  };
  static constexpr std::uint32_t unmade = 0xffff'ffff;

  [[nodiscard]] Top top_of(ivec2 at, const Materials& materials) const {
    const Strata::Column& column = strata_.column(at.x, at.y);
    const std::span runs = strata_.runs(column);
    auto run = std::find_if(runs.rbegin(), runs.rend(), [](const auto& one) { return !one.clear; });
    if (run == runs.rend()) return {};
    Top top = {.height = column.top, .material = run->material};
    const bool natural = top.material <= material::sand || top.height != std::floor(top.height) ||
                         materials[top.material].permeability > 0;
    if (!natural) return top;
    top.base = column.sealed == column.top ? 0 : run->low;
    for (++run; run != runs.rend() && !run->clear && run->high == top.base; ++run) {
      top.base = run->low;
    }
    return top;
  }

  [[nodiscard]] const Top& top(ivec2 at) const { return tops_[index(at)]; }
  [[nodiscard]] vec2 place(ivec2 at) const {
    const auto along = [&](int axis) {
      const float offset = at[axis] == first_[axis] ? 0 : (at[axis] == last_[axis] ? 1 : 0.5F);
      return static_cast<float>(at[axis]) + offset;
    };
    return {along(0), along(1)};
  }
  [[nodiscard]] bool is_smooth(ivec2 cell) const {
    const Top &a = top(cell), &b = top(cell + square_corners[1]),
              &c = top(cell + square_corners[2]), &d = top(cell + square_corners[3]);
    return std::max(std::max(a.base, b.base), std::max(c.base, d.base)) <=
           std::min(std::min(a.height, b.height), std::min(c.height, d.height));
  }

  std::uint32_t vertex(ivec2 at) {
    Top& own = tops_[index(at)];
    if (own.vertex != unmade) return own.vertex;
    const auto fall = [&](ivec2 step) {
      const auto joins = [&](const Top& other) {
        return std::max(own.base, other.base) <= std::min(own.height, other.height);
      };
      const Top &behind = top(at - step), &ahead = top(at + step);
      if (joins(behind) && joins(ahead)) return (behind.height - ahead.height) / 2;
      if (joins(behind)) return behind.height - own.height;
      return joins(ahead) ? own.height - ahead.height : 0;
    };
    const vec2 flat = place(at);
    mesh_.vertices.push_back(
        {{flat.x, own.height, flat.y},
         packed<std::int8_t>(glm::normalize(vec3(fall({1, 0}), 1, fall({0, 1})))),
         127,
         own.material,
         outward(0, 0, 0)});
    return own.vertex = static_cast<std::uint32_t>(mesh_.vertices.size() - 1);
  }

  void add_cell(ivec2 cell) {
    if (!is_smooth(cell)) return add_blocks(cell);
    const std::array v = {vertex(cell), vertex(cell + square_corners[1]),
                          vertex(cell + square_corners[2]), vertex(cell + square_corners[3])};
    const auto rise = [&](int from) {
      return std::abs(top(cell + square_corners[from]).height -
                      top(cell + square_corners[from + 2]).height);
    };
    // The diagonal that is nearer level follows ridges and valleys.
    const int k = rise(0) <= rise(1) ? 0 : 1;
    mesh_.indices.insert(mesh_.indices.end(),
                         {v[k], v[k + 1], v[k + 2], v[k], v[k + 2], v[(k + 3) % 4]});
  }

  void add_blocks(ivec2 cell) {
    const vec2 middle = cell + 1;
    for (int edge = 0; edge < 4; ++edge) {
      const ivec2 a = cell + square_corners[edge], b = cell + square_corners[(edge + 1) % 4];
      if (const float height = top(a).height; height > 0) {
        const vec2 low = glm::min(place(a), middle), high = glm::max(place(a), middle);
        add_rectangle<1, true>(mesh_, {low.x, height, low.y}, {high.x, height, high.y},
                               top(a).material);
      }
      const vec2 step = step_between(a, b);
      add_wall(a, top(b).height, step, middle, b - a);
      add_wall(b, top(a).height, step, middle, a - b);
      if (is_smooth(cell + beyond_edge(edge))) add_seal(a, b);
    }
  }

  // Where two columns meet, on the line between their middles.
  [[nodiscard]] vec2 step_between(ivec2 a, ivec2 b) const {
    return a.x == b.x ? vec2(place(a).x, std::max(a.y, b.y)) : vec2(std::max(a.x, b.x), place(a).y);
  }

  // What a column has above a height, between two points.
  void add_wall(ivec2 column, float above, vec2 from, vec2 to, ivec2 facing) {
    const vec2 near = glm::min(from, to), far = glm::max(from, to);
    const auto add = facing.x > 0   ? add_rectangle<0, true>
                     : facing.x < 0 ? add_rectangle<0, false>
                     : facing.y > 0 ? add_rectangle<2, true>
                                    : add_rectangle<2, false>;
    for (const Stratum& run : strata_.runs(column.x, column.y)) {
      if (run.clear || run.high <= above) continue;
      add(mesh_, {near.x, std::max(run.low, above), near.y}, {far.x, run.high, far.y},
          run.material);
    }
  }

  // An upright triangle.
  void add_triangle(const std::array<vec3, 3>& at, MaterialId material, int last_outward = 0) {
    const vec3 area = glm::cross(at[1] - at[0], at[2] - at[0]);
    if (!(glm::length(area) > 0)) return;
    for (int corner = 0; corner < 3; ++corner) {
      mesh_.indices.push_back(static_cast<std::uint32_t>(mesh_.vertices.size()));
      mesh_.vertices.push_back({{at[corner].x, at[corner].y, at[corner].z},
                                packed<std::int8_t>(glm::normalize(area)),
                                0,
                                material,
                                outward(0, corner == 2 ? last_outward : 0, 0)});
    }
  }

  static vec3 raised(vec2 flat, float height) { return {flat.x, height, flat.y}; }

  void add_seal(ivec2 a, ivec2 b) {
    const vec2 step = step_between(a, b);
    const float share = glm::distance(place(a), step) / glm::distance(place(a), place(b));
    const vec3 crossing = raised(step, glm::mix(top(a).height, top(b).height, share));
    for (const ivec2 end : {a, b}) {
      const vec3 middle = raised(place(end), top(end).height), lip = raised(step, top(end).height);
      const int away = crossing.y < lip.y ? -1 : 1;
      add_triangle({middle, lip, crossing}, top(end).material, away);
      add_triangle({lip, middle, crossing}, top(end).material, away);
    }
  }

  // The realm's side, as a section through the ground.
  void add_rim(ivec2 cell, int edge) {
    if (std::min(cell.x, cell.y) < 0) return;
    const ivec2 a = cell + square_corners[edge], b = cell + square_corners[(edge + 1) % 4];
    if (!is_smooth(cell) || top(a).base > 0 || top(b).base > 0) {
      add_wall(a, 0, place(a), step_between(a, b), beyond_edge(edge));
      add_wall(b, 0, place(b), step_between(a, b), beyond_edge(edge));
      if (is_smooth(cell)) add_seal(a, b);
      return;
    }
    const auto levels = [&](ivec2 at) {
      const float under_cover = std::max(top(at).height - 1, 0.F);
      const float base = std::min(strata_.runs(at.x, at.y).front().high, under_cover);
      return std::array{0.F, base, under_cover, top(at).height};
    };
    const std::span runs = strata_.runs(a.x, a.y);
    const std::array at_a = levels(a), at_b = levels(b);
    const auto middle = std::ranges::lower_bound(runs, (at_a[1] + at_a[2]) / 2, {}, &Stratum::high);
    const std::array materials = {runs.front().material, middle->material, top(a).material};
    for (int band = 0; band < 3; ++band) {
      const vec3 low = raised(place(a), at_a[band]), high = raised(place(b), at_b[band + 1]);
      add_triangle({low, raised(place(b), at_b[band]), high}, materials[band]);
      add_triangle({low, high, raised(place(a), at_a[band + 1])}, materials[band]);
    }
  }

  [[nodiscard]] bool can_merge(ivec2 at, int size) const {
    if (at.x + size > cells_.x || at.y + size > cells_.y) return false;
    const auto height = [&](int corner) { return top(at + square_corners[corner] * size).height; };
    for (int z = 0; z <= size; ++z) {
      for (int x = 0; x <= size; ++x) {
        const vec2 share = vec2(x, z) / static_cast<float>(size);
        const float plane = glm::mix(glm::mix(height(0), height(3), share.x),
                                     glm::mix(height(1), height(2), share.x), share.y);
        const Top& own = top(at + ivec2(x, z));
        if (own.material != top(at).material || std::abs(own.height - plane) > tolerance_ ||
            (x < size && z < size && !is_smooth(at + ivec2(x, z)))) {
          return false;
        }
      }
    }
    return true;
  }

  void divide(ivec2 at, int size, int largest) {
    tolerance_ = error_a_level * static_cast<float>(largest);
    if (size > 1 && !(size <= largest && can_merge(at, size))) {
      for (const ivec2 corner : square_corners) divide(at + corner * (size / 2), size / 2, largest);
      return;
    }
    for (const ivec2 corner : square_corners) used_[index(at + corner * size)] = true;
    if (size == 1) return;
    squares_.emplace_back(at, size);
    for (int cell = 0; cell < size * size; ++cell) {
      merged_[index(at + ivec2(cell % size, cell / size))] = true;
    }
  }

  void add_fan(ivec2 at, int size) {
    std::vector<std::uint32_t> ring;
    for (int edge = 0; edge < 4; ++edge) {
      for (int step = 0; step < size; ++step) {
        const ivec2 point = at + square_corners[edge] * size +
                            (square_corners[(edge + 1) % 4] - square_corners[edge]) * step;
        const bool on_border =
            point.x == 0 || point.y == 0 || point.x == cells_.x || point.y == cells_.y;
        if (on_border || used_[index(point)]) ring.push_back(vertex(point));
      }
    }
    if (ring.size() == 4) {
      mesh_.indices.insert(mesh_.indices.end(),
                           {ring[0], ring[1], ring[2], ring[0], ring[2], ring[3]});
      return;
    }
    const std::uint32_t hub = vertex(at + size / 2);
    for (std::size_t spoke = 0; spoke < ring.size(); ++spoke) {
      mesh_.indices.insert(mesh_.indices.end(),
                           {hub, ring[spoke], ring[(spoke + 1) % ring.size()]});
    }
  }

  const Strata& strata_;
  TriangleMesh<VoxelVertex>& mesh_;
  ivec2 first_, last_;  // of the realm's columns
  ivec2 cells_;         // how many are this chunk's
  std::array<Top, point_count> tops_;

  float tolerance_ = 0;
  std::vector<std::pair<ivec2, int>> squares_;
  std::bitset<point_count> used_, merged_;  // vertices, and cells
};

}  // namespace

void mesh_surface(const Strata& strata, const Materials& materials, int detail,
                  TriangleMesh<VoxelVertex>& mesh) {
  SurfaceMesher(strata, materials, mesh).mesh(detail);
}

}  // namespace corrie::mesh
