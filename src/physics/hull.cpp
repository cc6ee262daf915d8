#include "physics/hull.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace corrie {
namespace {

using Points = std::vector<Double3>;
using Side = std::pair<std::size_t, std::size_t>;

struct Facet {
  std::array<std::size_t, 3> corners;
  Double3 normal;
  double offset;

  [[nodiscard]] double height(Double3 point) const { return dot(normal, point) - offset; }
  [[nodiscard]] Side side(int n) const { return {corners[n], corners[(n + 1) % 3]}; }
};

Facet facet_of(const Points& points, std::size_t a, std::size_t b, std::size_t c) {
  const Double3 normal = unit(cross(points[b] - points[a], points[c] - points[a]));
  return {{a, b, c}, normal, dot(normal, points[a])};
}

template <class Measure>
std::pair<std::size_t, double> furthest(const Points& points, const Measure& measure) {
  std::pair<std::size_t, double> best = {0, measure(points[0])};
  for (std::size_t n = 1; n < points.size(); ++n) {
    if (const double far = measure(points[n]); far > best.second) best = {n, far};
  }
  return best;
}

// Empty if the points are flat.
std::vector<Facet> tetrahedron_in(const Points& points, double tolerance) {
  const auto from = [&](Double3 start) {
    return furthest(points, [&](Double3 p) { return squared(p - start); }).first;
  };
  std::size_t a = from(points[0]);
  std::size_t b = from(points[a]);
  const Double3 line = unit(points[b] - points[a]);
  const auto [c, width] =
      furthest(points, [&](Double3 p) { return length(cross(p - points[a], line)); });
  const Facet base = facet_of(points, a, b, c);
  const auto [d, depth] = furthest(points, [&](Double3 p) { return std::abs(base.height(p)); });
  if (!(std::min(width, depth) > 10 * tolerance)) return {};
  if (base.height(points[d]) > 0) std::swap(a, b);
  return {facet_of(points, a, b, c), facet_of(points, b, a, d), facet_of(points, c, b, d),
          facet_of(points, a, c, d)};
}

void add_point(std::vector<Facet>& facets, const Points& points, std::size_t apex, double slack) {
  std::set<Side> sides;
  std::erase_if(facets, [&](const Facet& facet) {
    if (facet.height(points[apex]) <= slack) return false;
    sides.insert({facet.side(0), facet.side(1), facet.side(2)});
    return true;
  });
  for (const auto& [a, b] : sides) {
    if (!sides.contains({b, a})) facets.push_back(facet_of(points, a, b, apex));
  }
}

// Facets that lie in one plane become one face.
Hull merge_facets(const std::vector<Facet>& facets, const Points& points) {
  std::vector<Facet> planes;
  std::map<Side, std::size_t> plane_of;
  for (const Facet& facet : facets) {
    const auto same = std::ranges::find_if(
        planes, [&](const Facet& plane) { return dot(plane.normal, facet.normal) > 1 - 1e-8; });
    const std::size_t plane = same - planes.begin();
    if (same == planes.end()) planes.push_back(facet);
    for (int n = 0; n < 3; ++n) plane_of[facet.side(n)] = plane;
  }

  Hull hull;
  std::vector<std::map<std::size_t, std::size_t>> rims(planes.size());
  std::map<std::size_t, std::uint8_t> numbers;
  for (const auto& [side, plane] : plane_of) {
    const auto [a, b] = side;
    const std::size_t other = plane_of.at({b, a});
    if (other == plane) continue;
    rims[plane][a] = b;
    if (numbers.emplace(a, hull.vertices.size()).second) {
      hull.vertices.push_back(Float3::of(points[a]));
    }
    if (a > b) continue;
    const Double3 along = unit(points[b] - points[a]);
    hull.edges.push_back({Float3::of(points[a]), Float3::of(points[b]),
                          Float3::of(cross(planes[plane].normal, along)),
                          Float3::of(cross(along, planes[other].normal))});
  }
  for (std::size_t n = 0; n < planes.size(); ++n) {
    Hull::Face face = {Float3::of(planes[n].normal), static_cast<float>(planes[n].offset), {}};
    for (auto at = rims[n].begin(); at != rims[n].end();) {
      const auto [corner, next] = *at;
      face.corners.push_back(numbers.at(corner));
      rims[n].erase(at);
      at = rims[n].find(next);
    }
    hull.faces.push_back(std::move(face));
  }
  return hull;
}

Double3 normal_of(const Triangle& t) {
  return unit(cross(t[1] - t[0], t[2] - t[0]));
}

// How far it is from a triangle, along its normal, to the surface of the hull.
double depth_in(const Hull& hull, const Triangle& t) {
  const Float3 centre = Float3::of((t[0] + t[1] + t[2]) * (1. / 3));
  const Float3 normal = Float3::of(normal_of(t));
  float depth = endless;
  for (const Hull::Face& face : hull.faces) {
    const float rate = dot(face.normal, normal);
    if (rate > 1e-3F) depth = std::min(depth, (face.offset - dot(face.normal, centre)) / rate);
  }
  return depth;
}

// The part of a surface that bounds the solid behind a plane.
std::vector<Triangle> behind(const std::vector<Triangle>& surface, Double3 normal, Double3 point,
                             double slack) {
  std::vector<Triangle> kept;
  for (const Triangle& t : surface) {
    std::array<double, 3> heights{};
    for (int n = 0; n < 3; ++n) {
      const double height = dot(t[n] - point, normal);
      heights[n] = std::abs(height) < slack ? 0 : height;
    }
    if (heights == std::array<double, 3>{} && dot(normal_of(t), normal) < 0) continue;
    Points polygon;
    for (int n = 0; n < 3; ++n) {
      const int next = (n + 1) % 3;
      if (heights[n] <= 0) polygon.push_back(t[n]);
      if (heights[n] * heights[next] < 0) {
        polygon.push_back(t[n] + (t[next] - t[n]) * (heights[n] / (heights[n] - heights[next])));
      }
    }
    for (std::size_t n = 2; n < polygon.size(); ++n) {
      kept.push_back({polygon[0], polygon[n - 1], polygon[n]});
    }
  }
  return kept;
}

}  // namespace

std::optional<Hull> hull_of(std::span<const Vec3> given) {
  if (given.size() < 4) return std::nullopt;
  Points points;
  points.reserve(given.size());
  for (const Vec3 point : given) points.push_back(Double3::of(point));
  const double size = furthest(points, [&](Double3 p) { return length(p - points[0]); }).second;
  const double tolerance = 1e-5 * size;
  std::vector<Facet> facets = tetrahedron_in(points, tolerance);
  if (facets.empty()) return std::nullopt;
  for (std::size_t count = 4; count < Hull::most_vertices; ++count) {
    const auto [apex, height] = furthest(points, [&](Double3 p) {
      double most = 0;
      for (const Facet& facet : facets) most = std::max(most, facet.height(p));
      return most;
    });
    if (height <= tolerance) break;
    add_point(facets, points, apex, -1e-11 * size);
  }
  return merge_facets(facets, points);
}

std::vector<Hull> convex_parts(std::vector<Triangle> surface) {
  constexpr std::size_t most_parts = 64;
  Extent extent;
  for (const Triangle& t : surface) {
    for (const Double3 corner : t) extent.include(Float3::of(corner));
  }
  const double size = length(extent.high - extent.low);

  std::vector<Hull> parts;
  std::vector<std::vector<Triangle>> pieces;
  pieces.push_back(std::move(surface));
  for (std::size_t next = 0; next < pieces.size(); ++next) {
    const std::vector<Triangle> piece = std::move(pieces[next]);
    std::vector<Vec3> corners;
    for (const Triangle& t : piece) {
      for (const Double3 corner : t) corners.push_back(corner.wide());
    }
    std::optional<Hull> hull = hull_of(corners);
    if (!hull) continue;
    const Triangle* hollow = nullptr;
    double deepest = 0.02 * size;
    for (const Triangle& t : piece) {
      if (const double depth = depth_in(*hull, t); depth > deepest) {
        deepest = depth;
        hollow = &t;
      }
    }
    if (hollow == nullptr || parts.size() + pieces.size() - next >= most_parts ||
        next > 4 * most_parts) {
      parts.push_back(std::move(*hull));
      continue;
    }
    const Double3 normal = normal_of(*hollow);
    pieces.push_back(behind(piece, normal, (*hollow)[0], 1e-7 * size));
    pieces.push_back(behind(piece, -normal, (*hollow)[0], 1e-7 * size));
  }
  return parts;
}

}  // namespace corrie
