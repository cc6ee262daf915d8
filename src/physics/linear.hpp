// Vectors, matrices and quaternions, of floats for contacts and of doubles for robots. They use
// only the operations that IEEE 754 defines exactly, so every processor gives the same bits.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "corrie/geometry.hpp"

namespace corrie {

inline constexpr float endless = std::numeric_limits<float>::max();

template <class T>
struct Vector3 {
  T x = 0, y = 0, z = 0;

  template <class Other>
  static constexpr Vector3 of(const Other& v) {
    return {static_cast<T>(v.x), static_cast<T>(v.y), static_cast<T>(v.z)};
  }
  static constexpr Vector3 along(int axis, T length = 1) {
    return {axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0};
  }
  [[nodiscard]] constexpr Vec3 wide() const { return {x, y, z}; }
  constexpr T operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }

  using V = Vector3;
  friend constexpr V operator+(V a, V b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr V operator-(V a, V b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr V operator-(V a) { return {-a.x, -a.y, -a.z}; }
  friend constexpr V operator*(V a, T s) { return {a.x * s, a.y * s, a.z * s}; }
  friend constexpr V& operator+=(V& a, V b) { return a = a + b; }
  friend constexpr V& operator-=(V& a, V b) { return a = a - b; }
  friend constexpr bool operator==(V, V) = default;

  friend constexpr T dot(V a, V b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend constexpr V cross(V a, V b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend constexpr V scaled(V a, V b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
  friend constexpr V lesser(V a, V b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
  }
  friend constexpr V greater(V a, V b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
  }
  friend V absolute(V a) { return {std::abs(a.x), std::abs(a.y), std::abs(a.z)}; }
  friend constexpr T largest(V a) { return std::max(a.x, std::max(a.y, a.z)); }
  friend constexpr T squared(V a) { return dot(a, a); }
  friend T length(V a) { return std::sqrt(dot(a, a)); }
  // Up, for a vector with no direction.
  friend V unit(V a) {
    const T size = length(a);
    return size > T(1e-18) ? a * (1 / size) : V{0, 1, 0};
  }
  friend V capped(V a, T most) { return squared(a) > most * most ? unit(a) * most : a; }
  // Of length 1.
  friend V perpendicular(V a) {
    return unit(std::abs(a.x) > std::abs(a.z) ? V{-a.y, a.x, 0} : V{0, -a.z, a.y});
  }
};

template <class T>
struct Matrix3 {
  using V = Vector3<T>;
  using M = Matrix3;

  V x, y, z;  // columns

  static constexpr M diagonal(V d) { return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}; }
  static constexpr M identity() { return diagonal({1, 1, 1}); }
  static constexpr M outer(V a, V b) { return {a * b.x, a * b.y, a * b.z}; }
  // The inertia of a unit mass at that offset.
  static constexpr M of_point(V at) { return identity() * squared(at) + outer(at, -at); }
  template <class Other>
  static constexpr M of(const Other& m) {
    return {V::of(m.x), V::of(m.y), V::of(m.z)};
  }
  constexpr const V& operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }

  friend constexpr V operator*(const M& m, V v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
  friend constexpr M operator*(const M& a, const M& b) { return {a * b.x, a * b.y, a * b.z}; }
  friend constexpr M operator*(const M& m, T s) { return {m.x * s, m.y * s, m.z * s}; }
  friend constexpr M operator+(const M& a, const M& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  // The transpose times a vector: for a rotation, the way back.
  [[nodiscard]] constexpr V back(V v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
  [[nodiscard]] constexpr M transposed() const {
    return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}};
  }
  // A tensor, as it is once this rotation has turned its body.
  [[nodiscard]] constexpr M turn(const M& tensor) const { return *this * tensor * transposed(); }
  // Zero if there is none.
  [[nodiscard]] M inverse() const {
    const T scale = std::max({largest(absolute(x)), largest(absolute(y)), largest(absolute(z))});
    if (scale == 0) return {};
    const M m = *this * (1 / scale);  // lest the determinant underflow
    const T determinant = dot(m.x, cross(m.y, m.z)) * scale;
    if (determinant == 0) return {};
    return M{cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)}.transposed() * (1 / determinant);
  }
};

template <class T>
struct Quaternion {
  using V = Vector3<T>;
  using Q = Quaternion;

  T x = 0, y = 0, z = 0, w = 1;

  template <class Other>
  static constexpr Q of(const Other& q) {
    return {static_cast<T>(q.x), static_cast<T>(q.y), static_cast<T>(q.z), static_cast<T>(q.w)};
  }
  // About the vector, by its length, which is small: tan(a)/a by its series, a being half that.
  static Q turning(V angle) {
    const T a2 = squared(angle) / 4;
    const V v = angle * (T(0.5) + a2 * (T(1. / 6) + a2 * (T(1. / 15) + a2 * T(17. / 630))));
    return Q{v.x, v.y, v.z, 1}.normalised();
  }
  [[nodiscard]] constexpr V vector() const { return {x, y, z}; }
  [[nodiscard]] constexpr Q inverse() const { return {-x, -y, -z, w}; }
  [[nodiscard]] Q normalised() const {
    const T size = std::sqrt(x * x + y * y + z * z + w * w);
    if (!(size > 0)) return {};
    const T scale = 1 / size;
    return {x * scale, y * scale, z * scale, w * scale};
  }
  [[nodiscard]] constexpr Matrix3<T> matrix() const {
    return {{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
            {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
            {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
  }

  friend constexpr Q operator*(Q a, Q b) {
    const V v = b.vector() * a.w + a.vector() * b.w + cross(a.vector(), b.vector());
    return {v.x, v.y, v.z, a.w * b.w - dot(a.vector(), b.vector())};
  }
  friend constexpr V operator*(Q q, V v) {
    const V twice = cross(q.vector(), v) * 2;
    return v + twice * q.w + cross(q.vector(), twice);
  }
  friend constexpr bool operator==(Q, Q) = default;
};

using Float3 = Vector3<float>;
using Double3 = Vector3<double>;
using Mat3 = Matrix3<float>;
using Quat = Quaternion<float>;

// Where one frame lies in another.
struct Frame {
  Mat3 axes = Mat3::identity();
  Float3 origin;

  friend Float3 operator*(const Frame& f, Float3 point) { return f.axes * point + f.origin; }
  friend Frame operator*(const Frame& a, const Frame& b) { return {a.axes * b.axes, a * b.origin}; }
  [[nodiscard]] Float3 back(Float3 point) const { return axes.back(point - origin); }
  [[nodiscard]] Frame inverse() const { return {axes.transposed(), -axes.back(origin)}; }
};

// A box along the axes. It begins empty.
struct Extent {
  Float3 low = {endless, endless, endless}, high = {-endless, -endless, -endless};

  [[nodiscard]] Float3 centre() const { return (low + high) * 0.5F; }
  [[nodiscard]] Float3 half() const { return (high - low) * 0.5F; }
  void include(Float3 point) { *this = {lesser(low, point), greater(high, point)}; }
  void include(const Extent& other) { *this = {lesser(low, other.low), greater(high, other.high)}; }
  [[nodiscard]] Extent grown(float by) const {
    return {low - Float3{by, by, by}, high + Float3{by, by, by}};
  }
  [[nodiscard]] Extent swept(Float3 by) const {
    return {low + lesser(by, Float3{}), high + greater(by, Float3{})};
  }
  [[nodiscard]] Extent in(const Frame& frame) const {
    const Float3 h = half();
    const Mat3& m = frame.axes;
    const Float3 reach = absolute(m.x) * h.x + absolute(m.y) * h.y + absolute(m.z) * h.z;
    const Float3 middle = frame * centre();
    return {middle - reach, middle + reach};
  }
  // Moved to a place in the world, and grown by what floats may lose there.
  [[nodiscard]] Extent at(Vec3 place) const {
    const Float3 by = Float3::of(place);
    const Float3 slack = absolute(by) * 3e-7F;
    return {low + by - slack, high + by + slack};
  }
  [[nodiscard]] bool meets(const Extent& other) const {
    return largest(greater(low - other.high, other.low - high)) <= 0;
  }
  [[nodiscard]] bool holds(const Extent& other) const {
    return largest(greater(low - other.low, other.high - high)) <= 0;
  }
};

// The points origin + t * direction, prepared for meeting many boxes.
struct Line {
  Line(Float3 from, Float3 along) : origin(from), direction(along) {
    const auto invert = [](float d) { return 1 / (std::abs(d) < 1e-20F ? 1e-20F : d); };
    inverse = {invert(along.x), invert(along.y), invert(along.z)};
  }

  struct Span {
    float enter, leave;
  };
  // It misses if it leaves before it enters.
  [[nodiscard]] Span through(const Extent& box, float most) const {
    const Float3 a = scaled(box.low - origin, inverse);
    const Float3 b = scaled(box.high - origin, inverse);
    return {std::max(largest(lesser(a, b)), 0.F), std::min(-largest(-greater(a, b)), most)};
  }
  [[nodiscard]] bool meets(const Extent& box, float most) const {
    const Span span = through(box, most);
    return span.enter <= span.leave;
  }

  Float3 origin, direction, inverse;
};

}  // namespace corrie
