// The searches. Each comes down to boxes of cells, and then an exact test of the points in them.
#include "corrie/space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/text.hpp"
#include "corrie/error.hpp"
#include "spatial/index.hpp"

namespace corrie {
namespace {

using detail::SpatialIndex;

void require_point(std::string_view what, Vec3 at) {
  if (is_finite(at)) return;
  throw Error(
      fmt::format("the {} of a search must be finite, not [{}, {}, {}]", what, at.x, at.y, at.z));
}

void require_length(std::string_view what, double length) {
  if (length >= 0) return;
  throw Error(fmt::format("the {} of a search must be zero or more, not {}", what, length));
}

double longest_axis(Vec3 v) {
  return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

// A little more than a length, so that rounding never leaves a point outside the box round it.
double amply(double length, Vec3 from) {
  return length + (length + longest_axis(from)) * 1e-14;
}

template <class Visit>
void for_each_near(const SpatialIndex& index, const Bounds& box, const Visit& visit) {
  const Box cells = {index.lattice.cell_of(box.low),
                     index.lattice.cell_of(box.high) + Int3{1, 1, 1}};
  for (const auto& part : index.parts) part->cells.for_each(cells, visit);
}

struct Census {
  std::size_t points = 0;
  Bounds extent;

  explicit Census(const SpatialIndex& index) {
    for (const auto& part : index.parts) {
      if (part->cells.size() == 0) continue;
      extent = points == 0 ? part->cells.extent() : joined(extent, part->cells.extent());
      points += part->cells.size();
    }
  }
};

// Those at the same distance keep their order.
std::vector<FoundEntity> closest(const std::vector<FoundEntity>& found, std::size_t count) {
  std::vector<std::uint32_t> order(found.size());
  std::iota(order.begin(), order.end(), 0U);
  std::vector<FoundEntity> kept(std::min(count, found.size()));
  std::ranges::partial_sort(order, order.begin() + std::ssize(kept), {},
                            [&](std::uint32_t at) { return std::pair(found[at].distance, at); });
  for (std::size_t at = 0; at < kept.size(); ++at) kept[at] = found[order[at]];
  return kept;
}

// The stretch of a ray, of unit direction, that lies in a box. It ends before it begins if none
// does.
std::pair<double, double> stretch_in(const Ray& ray, const Bounds& box) {
  double begin = 0;
  double end = ray.length;
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const double low = box.low.*axis - ray.origin.*axis;
    const double high = box.high.*axis - ray.origin.*axis;
    const double step = ray.direction.*axis;
    if (step != 0) {
      begin = std::max(begin, (step > 0 ? low : high) / step);
      end = std::min(end, (step > 0 ? high : low) / step);
    } else if (low > 0 || high < 0) {
      return {1, 0};
    }
  }
  return {begin, end};
}

Ray normalised(Ray ray) {
  require_point("origin", ray.origin);
  require_point("direction", ray.direction);
  require_length("length", ray.length);
  require_length("radius", ray.radius);
  const double longest = longest_axis(ray.direction);
  if (longest == 0) throw Error("the direction of a ray cannot be [0, 0, 0]");
  const Vec3 d = {ray.direction.x / longest, ray.direction.y / longest, ray.direction.z / longest};
  ray.direction = d * (1 / std::sqrt(dot(d, d)));
  return ray;
}

}  // namespace

Space::Space(std::shared_ptr<const SpatialIndex> index) : index_(std::move(index)) {}

void Space::narrow(const Type& type, bool wanted) {
  const Definition& component = (*index_->schema)[type];
  if (component.role != Role::component) {
    throw Error(
        fmt::format("a search can be narrowed only by components that are kept in columns, "
                    "and {} is not",
                    quote(component.name())));
  }
  SpatialIndex fewer = *index_;
  std::erase_if(fewer.parts, [&](const auto& part) {
    return (std::ranges::count(part->components, component.id) > 0) != wanted;
  });
  index_ = std::make_shared<const SpatialIndex>(std::move(fewer));
}

std::vector<FoundEntity> Space::within(Vec3 centre, double radius) const {
  require_point("centre", centre);
  require_length("radius", radius);
  const double reach = amply(radius, centre);
  std::vector<FoundEntity> found;
  for_each_near(*index_, widened({centre, centre}, reach), [&](const Point& point) {
    const Vec3 offset = point.position - centre;
    const double squared = dot(offset, offset);
    if (squared > reach * reach) return;
    const double distance = std::sqrt(squared);
    if (distance <= radius) found.push_back({point.entity, point.position, distance});
  });
  return found;
}

std::vector<FoundEntity> Space::inside(const Bounds& box) const {
  if (!box.contains(box.low)) {
    throw Error("the box of a search must be the low corner and then the high one");
  }
  std::vector<FoundEntity> found;
  for_each_near(*index_, box, [&](const Point& point) {
    if (box.contains(point.position)) found.push_back({point.entity, point.position});
  });
  return found;
}

// The ball doubles until it holds enough, or all that there are.
std::vector<FoundEntity> Space::nearest(Vec3 centre, std::size_t count, double radius) const {
  require_length("radius", radius);
  const std::size_t enough = std::min(count, Census(*index_).points);
  for (double reach = index_->lattice.cell_size() / 2;; reach *= 2) {
    const std::vector<FoundEntity> found = within(centre, std::min(reach, radius));
    if (found.size() >= enough || reach >= radius) return closest(found, count);
  }
}

// The ray is cut into pieces about a cell long. Each takes the points that lie beside it.
std::vector<FoundEntity> Space::along(const Ray& ray) const {
  const Ray unit = normalised(ray);
  const Census census(*index_);
  const double far = std::max(longest_axis(census.extent.low), longest_axis(census.extent.high));
  const double reach = amply(amply(unit.radius, unit.origin), {far, 0, 0});
  const auto [begin, end] = stretch_in(unit, widened(census.extent, reach));
  if (census.points == 0 || !(begin <= end)) return {};

  std::vector<FoundEntity> found;
  const auto take = [&](const Bounds& box, double from, double until) {
    for_each_near(*index_, box, [&](const Point& point) {
      const Vec3 offset = point.position - unit.origin;
      const double distance = dot(offset, unit.direction);
      if (!(distance >= from && distance < until && distance <= unit.length)) return;
      const Vec3 aside = offset - unit.direction * distance;
      if (std::sqrt(dot(aside, aside)) > unit.radius) return;
      found.push_back({point.entity, point.position, distance});
    });
  };
  constexpr double endless = std::numeric_limits<double>::infinity();
  const double piece = std::max(index_->lattice.cell_size(), 2 * reach);
  const double pieces = std::floor((end - begin) / piece) + 1;
  if (!(pieces < static_cast<double>(census.points) && piece < endless)) {
    take(census.extent, 0, endless);  // there are fewer points than pieces
    return closest(found, found.size());
  }
  for (std::int64_t at = 0; at < static_cast<std::int64_t>(pieces); ++at) {
    const double from = begin + static_cast<double>(at) * piece;
    const double until = begin + static_cast<double>(at + 1) * piece;
    const Vec3 near = unit.origin + unit.direction * from;
    const Vec3 further = unit.origin + unit.direction * until;
    take(widened(joined({near, near}, {further, further}), reach), from, until);
  }
  return closest(found, found.size());
}

}  // namespace corrie
