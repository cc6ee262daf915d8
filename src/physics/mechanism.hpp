// A robot in the coordinates of its joints: M(q) du/dt + bias(q, u) = torque. The bias comes from
// the recursive Newton-Euler algorithm and M from composite rigid bodies, both as in Featherstone's
// Rigid Body Dynamics Algorithms, in the world's axes about the base's origin. Cholesky solves it.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "physics/records.hpp"
#include "physics/shape.hpp"

namespace corrie {

// A motion or a force.
struct Spatial {
  Double3 angular, linear;

  friend Spatial operator+(Spatial a, Spatial b) {
    return {a.angular + b.angular, a.linear + b.linear};
  }
  friend Spatial operator*(Spatial a, double s) { return {a.angular * s, a.linear * s}; }
  friend double dot(Spatial a, Spatial b) {
    return dot(a.angular, b.angular) + dot(a.linear, b.linear);
  }
};

// What never changes of a robot. A floating base has the first six freedoms: its origin's
// velocity, and then its spin.
struct Mechanism {
  // Throws Error for a robot that makes no sense.
  explicit Mechanism(const Robot& robot);

  Robot source;
  Hash hash;
  int base = 0;                   // how many freedoms that has
  std::vector<int> joint_links;   // the link that each joint moves
  std::vector<int> last_freedom;  // for each link: the nearest that moves it, or -1
  std::vector<int> above;         // for each freedom: the next toward the base, or -1
  std::vector<ShapePtr> shapes;   // for each link, or null; the first always has one

  [[nodiscard]] int freedoms() const { return static_cast<int>(above.size()); }
};

struct Articulation {
  struct Axis {
    double position = 0, torque = 0;
    Motor motor;
    float limit_impulse = 0, motor_impulse = 0;
  };

  std::shared_ptr<const Mechanism> mechanism;  // null in one that is not in use
  Vec3 position;
  Quaternion<double> rotation;
  std::vector<Axis> joints;
  std::vector<double> speeds;  // for each freedom
  std::vector<BodyId> bodies;  // for the links that have shapes

  explicit Articulation(std::shared_ptr<const Mechanism> of = nullptr);
};

// All that follows from one state of a robot.
class Posture {
 public:
  struct Link {
    Quaternion<double> rotation;
    Double3 origin;  // from the base's
    Spatial velocity;
  };

  void take(const Articulation& robot);
  // Factors M, with what damping would add to it over a step. False if it is singular.
  bool factor(const Articulation& robot, double step);
  // From torques to accelerations, or from impulses to changes of speed.
  void solve(std::span<double> values) const;
  // With damping, if there was a step.
  [[nodiscard]] std::span<const double> accelerations(const Articulation& robot, double gravity);

  std::vector<Link> links;
  std::vector<Spatial> axes;  // for each freedom

 private:
  struct Inertia {
    double mass = 0;
    Double3 moment;
    Matrix3<double> tensor;

    Spatial operator*(Spatial v) const {
      return {tensor * v.angular + cross(moment, v.linear),
              v.linear * mass + cross(v.angular, moment)};
    }
  };

  std::vector<Inertia> inertias_, composites_;
  std::vector<Spatial> forces_, biases_;
  std::vector<double> lower_, result_;
  bool damped_ = false;
};

}  // namespace corrie
