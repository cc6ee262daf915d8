#include "physics/mechanism.hpp"

#include <fmt/format.h>

#include <set>

#include "core/maths.hpp"
#include "core/text.hpp"
#include "corrie/error.hpp"

namespace corrie {
namespace {

using Tensor = Matrix3<double>;

constexpr std::size_t most_links = 512;

Tensor tensor_of(const std::array<double, 6>& i) {
  return {{i[0], i[3], i[4]}, {i[3], i[1], i[5]}, {i[4], i[5], i[2]}};
}

void check_link(const RobotLink& link, int index) {
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) throw Error(fmt::format("link {} of a robot {}", quote(link.name), what));
  };
  require(index == 0 ? link.parent == -1 : link.parent >= 0 && link.parent < index,
          "must come after its parent, and only the first has none");
  require(link.kind <= JointKind::prismatic && (index > 0 || link.kind == JointKind::fixed),
          "must have a fixed, revolute or prismatic joint, and the first a fixed one");
  require(link.mass >= 0 && link.mass <= 1e15, "has a mass that is negative, or not a number");
  require(link.inertia[0] >= 0 && link.inertia[1] >= 0 && link.inertia[2] >= 0,
          "has an inertia that is negative, or not a number");
  require(length(Double3::of(link.position)) + length(Double3::of(link.centre)) <= 1e5,
          "lies more than 100 km from its parent");
  require(link.kind == JointKind::fixed || length(Double3::of(link.axis)) > 1e-9,
          "has a joint whose axis has no direction");
}

ShapePtr shape_of(const RobotLink& link, double friction) {
  Collider collider = {.parts = link.parts, .friction = friction};
  collider.shape = ShapeKind::compound;
  try {
    return std::make_shared<const Shape>(collider, true);
  } catch (const Error& error) {
    throw Error(fmt::format("link {} of a robot: {}", quote(link.name), error.what()));
  }
}

// Gives a robot a body to sleep and wake by.
ShapePtr speck() {
  Collider collider = {.layer = 0, .mask = 0};
  collider.shape = ShapeKind::sphere;
  collider.radius = 0.01;
  return std::make_shared<const Shape>(collider, true);
}

}  // namespace

Mechanism::Mechanism(const Robot& robot) : source(robot), base(robot.fixed ? 0 : 6) {
  if (robot.links.empty() || robot.links.size() > most_links) {
    throw Error(
        fmt::format("a robot has from 1 to {} links, not {}", most_links, robot.links.size()));
  }
  for (int n = 0; n < base; ++n) above.push_back(n - 1);
  Hasher hasher;
  std::set<std::string_view> names;
  for (const RobotLink& link : robot.links) {
    const auto index = static_cast<int>(shapes.size());
    check_link(link, index);
    int last = index == 0 ? base - 1 : last_freedom[link.parent];
    if (link.kind != JointKind::fixed) {
      if (!names.insert(link.joint).second) {
        throw Error(fmt::format("a robot has two joints called {}", quote(link.joint)));
      }
      above.push_back(last);
      last = freedoms() - 1;
      joint_links.push_back(index);
    }
    last_freedom.push_back(last);
    shapes.push_back(!link.parts.empty() ? shape_of(link, robot.friction)
                                         : (index == 0 ? speck() : nullptr));
    for (const Vec3 v : {link.position, link.axis, link.centre}) hasher.add(v.x, v.y, v.z);
    hasher.add_bytes(&link.rotation, sizeof link.rotation).add_all(link.inertia);
    hasher.add(link.parent, link.kind, link.lower, link.upper, link.damping, link.friction,
               link.mass, shapes.back() ? shapes.back()->hash : 0);
  }
  hash = hasher.add(base).result();

  const Articulation sample({std::shared_ptr<void>(), this});
  Posture posture;
  posture.take(sample);
  if (posture.factor(sample, 0)) return;
  std::vector<double> response(above.size(), 1);
  posture.solve(response);
  const auto idle = std::ranges::find(response, 0) - response.begin();
  const std::string what =
      idle < base ? "the base" : "joint " + quote(robot.links[joint_links.at(idle - base)].joint);
  throw Error(fmt::format(
      "{} of the robot has no mass or inertia of its own to move; give its links some{}", what,
      robot.fixed ? "" : ", or set fixed = true"));
}

Articulation::Articulation(std::shared_ptr<const Mechanism> of) : mechanism(std::move(of)) {
  if (!mechanism) return;
  joints.resize(mechanism->joint_links.size());
  speeds.resize(mechanism->freedoms());
}

void Posture::take(const Articulation& robot) {
  const Mechanism& mechanism = *robot.mechanism;
  links.resize(mechanism.source.links.size());
  axes.resize(mechanism.freedoms());
  Link base = {robot.rotation, {}, {}};
  for (int n = 0; n < mechanism.base; ++n) {
    axes[n] = n < 3 ? Spatial{{}, Double3::along(n)} : Spatial{Double3::along(n - 3), {}};
    base.velocity = base.velocity + axes[n] * robot.speeds[n];
  }
  for (std::size_t n = 0; n < links.size(); ++n) {
    const RobotLink& own = mechanism.source.links[n];
    Link link = n == 0 ? base : links[own.parent];
    link.origin += link.rotation * Double3::of(own.position);
    link.rotation = link.rotation * Quaternion<double>::of(own.rotation).normalised();
    if (own.kind != JointKind::fixed) {
      const int freedom = mechanism.last_freedom[n];
      const double q = robot.joints[freedom - mechanism.base].position;
      const Double3 axis = link.rotation * unit(Double3::of(own.axis));
      if (own.kind == JointKind::prismatic) {
        link.origin += axis * q;
        axes[freedom] = {{}, axis};
      } else {
        const Double3 v = axis * sine(q / 2);
        link.rotation = Quaternion<double>{v.x, v.y, v.z, cosine(q / 2)} * link.rotation;
        axes[freedom] = {axis, cross(link.origin, axis)};
      }
      link.velocity = link.velocity + axes[freedom] * robot.speeds[freedom];
    }
    links[n] = link;
  }
}

bool Posture::factor(const Articulation& robot, double step) {
  const Mechanism& mechanism = *robot.mechanism;
  const std::vector<RobotLink>& source = mechanism.source.links;
  inertias_.resize(links.size());
  for (std::size_t n = 0; n < links.size(); ++n) {
    const Tensor turn = links[n].rotation.matrix();
    const Double3 centre = links[n].origin + turn * Double3::of(source[n].centre);
    const double mass = source[n].mass;
    inertias_[n] = {mass, centre * mass,
                    turn.turn(tensor_of(source[n].inertia)) + Tensor::of_point(centre) * mass};
  }
  composites_ = inertias_;
  for (std::size_t n = links.size() - 1; n > 0; --n) {
    const Inertia& child = composites_[n];
    Inertia& sum = composites_[source[n].parent];
    sum = {sum.mass + child.mass, sum.moment + child.moment, sum.tensor + child.tensor};
  }

  const int size = mechanism.freedoms();
  lower_.assign(static_cast<std::size_t>(size) * size, 0);
  damped_ = step > 0;
  bool sound = true;
  for (int i = 0; i < size; ++i) {
    const int link = i < mechanism.base ? 0 : mechanism.joint_links[i - mechanism.base];
    double* row = &lower_[i * size];
    const Spatial force = composites_[link] * axes[i];
    for (int j = i; j >= 0; j = mechanism.above[j]) row[j] = dot(axes[j], force);
    if (link > 0) row[i] += step * source[link].damping;
    // The diagonal holds reciprocals, and zero for a freedom that moves no mass.
    for (int j = 0; j <= i; ++j) {
      double rest = row[j];
      for (int k = 0; k < j; ++k) rest -= row[k] * lower_[j * size + k];
      if (j < i) {
        row[j] = rest * lower_[j * size + j];
      } else {
        row[i] = rest > 1e-11 * std::abs(row[i]) ? 1 / std::sqrt(rest) : 0;
        sound = sound && row[i] > 0;
      }
    }
  }
  return sound;
}

void Posture::solve(std::span<double> values) const {
  const std::size_t size = values.size();
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t k = 0; k < i; ++k) values[i] -= lower_[i * size + k] * values[k];
    values[i] *= lower_[i * size + i];
  }
  for (std::size_t i = size; i-- > 0;) {
    values[i] *= lower_[i * size + i];
    for (std::size_t k = 0; k < i; ++k) values[k] -= lower_[i * size + k] * values[i];
  }
}

std::span<const double> Posture::accelerations(const Articulation& robot, double gravity) {
  const Mechanism& mechanism = *robot.mechanism;
  const std::vector<RobotLink>& source = mechanism.source.links;
  biases_.resize(links.size());
  forces_.resize(links.size());
  for (std::size_t n = 0; n < links.size(); ++n) {
    const auto [w, v] = links[n].velocity;
    // Gravity is the base accelerating upward. Its origin moves, and the point of reference does
    // not.
    Spatial bias =
        n == 0 ? Spatial{{}, Double3{0, gravity, 0} - cross(w, v)} : biases_[source[n].parent];
    if (source[n].kind != JointKind::fixed) {
      const int freedom = mechanism.last_freedom[n];
      const Spatial own = axes[freedom] * robot.speeds[freedom];
      bias = bias + Spatial{cross(w, own.angular), cross(w, own.linear) + cross(v, own.angular)};
    }
    biases_[n] = bias;
    const Spatial momentum = inertias_[n] * links[n].velocity;
    forces_[n] =
        inertias_[n] * bias +
        Spatial{cross(w, momentum.angular) + cross(v, momentum.linear), cross(w, momentum.linear)};
  }
  for (std::size_t n = links.size() - 1; n > 0; --n) {
    forces_[source[n].parent] = forces_[source[n].parent] + forces_[n];
  }

  result_.resize(mechanism.freedoms());
  for (int n = 0; n < mechanism.base; ++n) result_[n] = -dot(axes[n], forces_[0]);
  for (std::size_t joint = 0; joint < robot.joints.size(); ++joint) {
    const int link = mechanism.joint_links[joint];
    const std::size_t n = mechanism.base + joint;
    result_[n] = robot.joints[joint].torque - dot(axes[n], forces_[link]) -
                 (damped_ ? source[link].damping * robot.speeds[n] : 0);
  }
  solve(result_);
  return result_;
}

}  // namespace corrie
