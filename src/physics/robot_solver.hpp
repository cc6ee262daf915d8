// The robots of a batch, for the length of a step: their limits, their motors, and every contact
// that has a link in it. Rows are in the robots' own coordinates, so joints never come apart.
#pragma once

#include "physics/motions.hpp"
#include "physics/physics.hpp"

namespace corrie {

class RobotSolver {
 public:
  // It takes the robots of those bodies, and sets the slots of their links.
  RobotSolver(Physics& physics, std::span<const BodyId> bodies, Assembly& assembly);

  // For a link, any slot will do.
  void add_contact(Pair& pair, std::uint32_t slot_a, std::uint32_t slot_b, float friction);

  void accelerate(float gravity);
  void solve(Pass pass);
  void move();
  void finish();

 private:
  struct Member {
    std::uint32_t index = 0;
    std::uint32_t first = 0;  // of its speeds, among the motions' values
    Posture posture;
    std::vector<double> speeds;  // as the step began
  };
  // A row's Jacobian over a run of values, followed in `numbers_` by what a unit impulse adds to
  // them.
  struct Term {
    std::uint32_t first = 0, count = 0, numbers = 0;
  };
  struct Row {
    std::array<Term, 2> terms;
    float mass = 0, impulse = 0;
    float gap = 0;  // as the step began
  };
  struct Drive {
    Row row;
    float speed = 0, most = 0;
    float* kept = nullptr;
  };
  struct Limit {
    Row row;
    float* kept = nullptr;
  };
  struct Touch {
    Pair* pair = nullptr;
    Manifold* manifold = nullptr;
    float friction = 0, radius = 0;
    std::array<Row, 4> points;
    std::array<Float3, 2> tangents;
    std::array<Row, 3> rubs;  // along those, and about the normal
  };

  void add_robot(std::uint32_t index);
  Term term_of(const Member& member, std::vector<double>& jacobian);
  Term term_of(BodyId id, std::uint32_t slot, Vec3 point, Float3 force, Float3 torque);
  Row row_of(Term a, Term b, float impulse, float gap = 0);
  [[nodiscard]] float along(const Row& row, const Motions& motions) const;
  void apply(const Row& row, float impulse);
  void press(Row& row, Pass pass);
  void drive(Row& row, Pass pass, float speed, float most);

  Physics& physics_;
  Assembly& assembly_;
  std::vector<Member> members_;
  std::vector<float> numbers_;
  std::vector<Drive> drives_;
  std::vector<Limit> limits_;
  std::vector<Touch> touches_;
};

}  // namespace corrie
