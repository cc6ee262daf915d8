#include "formats/piece_cover.hpp"

#include <algorithm>
#include <cmath>

#include "corrie/pieces.hpp"
#include "corrie/realm_view.hpp"
#include "formats/strings.hpp"
#include "physics/linear.hpp"

namespace corrie {
namespace {

constexpr Colour piece_outline = {52, 38, 30}, piece_shadow = {24, 34, 62};

// The highest face over a pixel.
struct Sighting {
  const PieceFace* face = nullptr;
  float height = 0;
};

void draw_face(const PieceFace& face, double pixel_size, Plane<Sighting>& seen) {
  const Vec3 u = face.sides[0];
  const Vec3 v = face.sides[1];
  const double area = u.x * v.z - u.z * v.x;
  const auto pixels = [&](double corner, double a, double b, int count) {
    const auto pixel = [&](double metres) {
      return static_cast<int>(std::clamp<double>(metres / pixel_size + 0.5, 0, count));
    };
    return std::pair(pixel(corner + std::min(a, 0.) + std::min(b, 0.)),
                     pixel(corner + std::max(a, 0.) + std::max(b, 0.)));
  };
  const auto [left, right] = pixels(face.corner.x, u.x, v.x, seen.columns);
  const auto [top, bottom] = pixels(face.corner.z, u.z, v.z, seen.rows);
  for (int y = top; y < bottom; ++y) {
    for (int x = left; x < right; ++x) {
      const double east = (x + 0.5) * pixel_size - face.corner.x;
      const double south = (y + 0.5) * pixel_size - face.corner.z;
      const double s = (east * v.z - south * v.x) / area;
      const double t = (south * u.x - east * u.z) / area;
      if (std::max(std::abs(s - 0.5), std::abs(t - 0.5)) > 0.5 + 1e-6) continue;
      const auto height = static_cast<float>(face.corner.y + s * u.y + t * v.y);
      if (seen(x, y).face == nullptr || height > seen(x, y).height) seen(x, y) = {&face, height};
    }
  }
}

// Lit from the north-west, as the ground is.
Colour lit_colour(const PieceFace& face, const Materials& materials) {
  const auto [red, green, blue] = materials[face.material].colour;
  const Double3 normal = unit(cross(Double3::of(face.sides[0]), Double3::of(face.sides[1])));
  const double light = dot(normal.y < 0 ? -normal : normal, unit(Double3{-1, 1.6, -1}));
  const Colour own = mix({1.0F * red, 1.0F * green, 1.0F * blue}, paper, 0.2F);
  return mix(own, piece_shadow, static_cast<float>(std::clamp(0.5 * (0.8 - light), 0., 0.55)));
}

}  // namespace

std::vector<PieceFace> survey_pieces(const RealmView& realm) {
  std::vector<PieceFace> faces;
  std::uint32_t number = 0;
  realm.query().each([&](const PieceVoxels& voxels, const Position& at, const Rotation& rotation) {
    const PieceFrame frame =
        voxels.frame(at + Vec3{0, realm.datum(), 0}, rotation, realm.voxel_size());
    for (const VoxelBox& box : voxels.boxes) {
      const Double3 size =
          Double3::of(box.high - box.low) - Double3{0, 1 - 1. * box.solid / full_voxel, 0};
      const auto side = [&](int axis) { return frame.axes.at(axis % 3) * size[axis % 3]; };
      for (int axis = 0; axis < 3; ++axis) {
        const double rise = frame.axes.at(axis).y / realm.voxel_size();
        if (std::abs(rise) < 1e-3) continue;
        const Vec3 corner = frame(Double3::of(box.low).wide()) + (rise > 0 ? side(axis) : Vec3());
        faces.push_back({corner, {side(axis + 1), side(axis + 2)}, box.material, number});
      }
    }
    ++number;
  });
  return faces;
}

void paint_pieces(const Survey& survey, PaintedMap& map) {
  if (survey.pieces.empty()) return;
  Plane<Sighting> seen(map.image.width(), map.image.height());
  for (const PieceFace& face : survey.pieces) draw_face(face, map.pixel_size, seen);

  const int scale = seen.columns / survey.ground.columns;
  const int rim = std::clamp(scale / 8, 1, 2);
  const auto is_rim = [&](int x, int y) {
    const auto differs = [&](int east, int south) {
      const Sighting& other =
          seen(std::clamp(x + east, 0, seen.columns - 1), std::clamp(y + south, 0, seen.rows - 1));
      return other.face == nullptr || other.face->piece != seen(x, y).face->piece;
    };
    return differs(rim, 0) || differs(-rim, 0) || differs(0, rim) || differs(0, -rim);
  };
  // How much higher a piece stands a little way toward the light, in voxels.
  const auto overshadowed = [&](int x, int y, float height) {
    const int reach = std::max(scale / 3, 1);
    if (x < reach || y < reach || seen(x - reach, y - reach).face == nullptr) return 0.F;
    return (seen(x - reach, y - reach).height - height) / static_cast<float>(survey.voxel_size);
  };
  std::vector<bool> shown(survey.pieces.back().piece + 1);
  for (int y = 0; y < seen.rows; ++y) {
    for (int x = 0; x < seen.columns; ++x) {
      const float ground = survey.ground(x / scale, y / scale);
      const float water = ground + survey.depth(x / scale, y / scale);
      const auto [face, height] = seen(x, y);
      const bool visible = face != nullptr && height > ground;
      if (visible) {
        const float under = std::max(water - height, 0.F) / static_cast<float>(survey.voxel_size);
        const Colour own =
            mix(lit_colour(*face, survey.materials), piece_outline, is_rim(x, y) ? 0.7F : 0);
        map.image.blend(x, y, own, under > 0 ? 0.55F / (1 + under / 2) : 1);
        shown[face->piece] = true;
      }
      const float surface = visible ? std::max(height, water) : water;
      if (overshadowed(x, y, surface) > 0.5F) map.image.blend(x, y, piece_shadow, 0.25F);
    }
  }
  if (const auto count = std::ranges::count(shown, true)) {
    const Colour fill = lit_colour(survey.pieces.front(), survey.materials);
    map.keys.push_back({"Pieces", {fill}, readable(static_cast<double>(count))});
  }
}

}  // namespace corrie
