// Solves one batch. Its constraints are coloured so that no two of a colour share a body that
// moves: a colour can then be dealt out to lanes and to threads in any way, with the same result.
#include <atomic>
#include <bit>
#include <memory>
#include <utility>

#include "core/maths.hpp"
#include "physics/contact_kernel.hpp"
#include "physics/joint_solver.hpp"
#include "physics/robot_solver.hpp"
#include "physics/stages.hpp"

namespace corrie {
namespace {

constexpr float still_speed = 0.02F;
constexpr float least_bounce = 0.5F;  // m/s: anything slower stays down
constexpr float terrain_friction = 0.5F;

// Hands out the lowest colour that neither slot has. Whatever finds none gets one to itself.
class Palette {
 public:
  explicit Palette(std::size_t slots) : used_(slots) {}

  std::uint32_t pick(std::uint32_t a, std::uint32_t b) {
    const auto colour = static_cast<std::uint32_t>(std::countr_one(used_[a] | used_[b]));
    if (colour == 64) return colour + spilled_++;
    used_[a] |= std::uint64_t{1} << colour;
    used_[b] |= std::uint64_t{1} << colour;
    used_[0] = 0;
    return colour;
  }

 private:
  std::vector<std::uint64_t> used_;
  std::uint32_t spilled_ = 0;
};

// Turns a body through a step, keeping its angular momentum: the solver held its inertia still, so
// the turn is corrected to that of the midpoint, and the spin to that of the end.
void tumble(Body& body, const Shape& shape, Float3 turn, float seconds) {
  const Quat start = body.rotation;
  const auto spin_at = [&](Quat rotation, Float3 momentum) {
    return rotation * (shape.inverse_inertia * (rotation.inverse() * momentum));
  };
  if (shape.isotropic || squared(body.spin) < 1e-4F) {
    body.rotation = (Quat::turning(turn) * start).normalised();
    return;
  }
  const Float3 momentum = start * (shape.inertia * (start.inverse() * body.spin));
  const Float3 middle = spin_at(Quat::turning(body.spin * (seconds / 2)) * start, momentum);
  const Float3 change = capped(middle - body.spin, length(body.spin) / 4);
  body.rotation = (Quat::turning(turn + change * seconds) * start).normalised();
  const Float3 spin = spin_at(body.rotation, momentum);
  // A thin body that turns far in one step would gain energy without end.
  const float gain = dot(spin, momentum) / dot(body.spin, momentum);
  body.spin = gain > 1.002F ? spin * (1 / std::sqrt(gain)) : spin;
}

class Solver {
 public:
  Solver(Physics& physics, const Batch& batch, const Surroundings& around, const Jobs& jobs)
      : physics_(physics), around_(around), jobs_(jobs), robots_(physics, assembly_) {
    assembly_.slice = around.seconds / slices;
    add_bodies(batch);
    add_joints(batch);
    add_contacts(batch);
    assembly_.travels.values.resize(assembly_.velocities.values.size());
    share_out(joints_.size(), 64, [&](std::size_t n) { joints_[n].aim(assembly_); });
    share_out(bundle_count_, 8, [&](std::size_t n) { prepare(n); });
  }

  void run() {
    for (int slice = 0; slice < slices; ++slice) {
      accelerate();
      solve(Pass::warm);
      solve(Pass::push);
      move();
      solve(Pass::relax);
    }
    if (bouncy_) solve_contacts(Pass::bounce);
    share_out(bundle_count_, 32, [&](std::size_t n) { keep_impulses(n); });
    for (JointSolver& joint : joints_) joint.finish(assembly_.slice);
    robots_.finish();
    share_out(bodies_.size(), 256, [&](std::size_t n) { finish_body(n); });
  }

 private:
  struct Lane {
    Pair* pair = nullptr;
    Manifold* manifold = nullptr;
    std::uint32_t a = 0, b = 0;
  };

  template <class Job>
  void share_out(std::size_t count, std::size_t grain, const Job& job) const {
    jobs_.for_each(divide_up(count, grain), [&](std::size_t part) {
      for (std::size_t n = part * grain; n < std::min(count, (part + 1) * grain); ++n) job(n);
    });
  }

  void add_bodies(const Batch& batch) {
    for (const BodyId id : batch.bodies) {
      if (physics_.bodies[id].robot == nowhere) bodies_.push_back(id);
    }
    assembly_.add({}, static_cast<std::uint32_t>(bodies_.size()) + 1);
    gains_.values.resize(assembly_.velocities.values.size());
    share_out(bodies_.size(), 256, [&](std::size_t n) {
      const auto slot = static_cast<std::uint32_t>(n + 1);
      const Body& body = physics_.bodies[bodies_[n]];
      const Shape& shape = *physics_.shapes[bodies_[n]];
      const Mat3 axes = body.rotation.matrix();
      const Mat3 inverse =
          (shape.isotropic ? shape.inverse_inertia : axes.turn(shape.inverse_inertia)) *
          body.inverse_mass;
      const Float3 fall = {0, -around_.gravity * body.gravity_scale, 0};
      physics_.slots[bodies_[n]] = slot;
      assembly_.hefts[slot] = {axes, inverse, body.inverse_mass};
      assembly_.velocities.set(slot,
                               body.velocity * (1 / (1 + body.linear_damping * around_.seconds)),
                               body.spin * (1 / (1 + body.angular_damping * around_.seconds)));
      gains_.set(slot, (fall + body.force * body.inverse_mass) * assembly_.slice,
                 inverse * body.torque * assembly_.slice);
    });
    for (const BodyId id : batch.bodies) {
      const Body& body = physics_.bodies[id];
      if (body.robot != nowhere && body.link == 0) robots_.add_robot(body.robot);
    }
  }

  // A kinematic body that moves gets a new slot each time, so that it ties no colours together.
  std::uint32_t slot_of(BodyId id) {
    const Body& body = physics_.bodies[id];
    if (body.mobility == Mobility::dynamic) return physics_.slots[id];
    if (body.mobility != Mobility::kinematic ||
        (body.velocity == Float3{} && body.spin == Float3{})) {
      return 0;
    }
    const std::uint32_t slot = assembly_.add({body.rotation.matrix(), {}, 0});
    assembly_.velocities.set(slot, body.velocity, body.spin);
    return slot;
  }

  // Slots past those of the bodies are used once each.
  [[nodiscard]] std::uint32_t shared(std::uint32_t slot) const {
    return slot <= bodies_.size() ? slot : 0;
  }

  void add_joints(const Batch& batch) {
    if (batch.joints.empty()) return;
    Palette palette(bodies_.size() + 1);
    std::vector<std::array<std::uint32_t, 4>> order;
    for (const std::uint32_t index : batch.joints) {
      const std::uint32_t a = slot_of(physics_.joints[index].a);
      const std::uint32_t b = slot_of(physics_.joints[index].b);
      order.push_back({palette.pick(shared(a), shared(b)), index, a, b});
    }
    std::ranges::sort(order);
    joints_.reserve(order.size());
    for (const auto& [colour, index, a, b] : order) {
      joints_.emplace_back(physics_, index, a, b);
      joint_ends_.resize(colour + 1, joints_.size() - 1);
      joint_ends_.back() = joints_.size();
    }
  }

  [[nodiscard]] float friction_of(const Pair& pair) const {
    const auto own = static_cast<float>(physics_.shapes[pair.b]->source.friction);
    const Shape* other = physics_.shapes[pair.a].get();
    return std::sqrt(
        own * (other != nullptr ? static_cast<float>(other->source.friction) : terrain_friction));
  }

  [[nodiscard]] float restitution_of(const Pair& pair) const {
    const Shape* other = physics_.shapes[pair.a].get();
    return static_cast<float>(std::max(physics_.shapes[pair.b]->source.restitution,
                                       other != nullptr ? other->source.restitution : 0));
  }

  void add_contacts(const Batch& batch) {
    Palette palette(bodies_.size() + 1);
    std::vector<std::pair<Lane, std::uint32_t>> found;
    found.reserve(batch.pairs.size());
    // For each colour, the manifolds of four, three, two and one points, so that bundles are alike.
    std::vector<std::array<std::size_t, 4>> places;
    for (const std::uint32_t index : batch.pairs) {
      Pair& pair = physics_.pairs[index];
      if (physics_.bodies[pair.a].robot != nowhere || physics_.bodies[pair.b].robot != nowhere) {
        const std::uint32_t a = slot_of(pair.a);
        robots_.add_contact(pair, a, slot_of(pair.b), friction_of(pair));
        continue;
      }
      bouncy_ = bouncy_ || restitution_of(pair) > 0;
      for (Manifold& manifold : physics_.manifolds(pair)) {
        const Lane lane = {&pair, &manifold, slot_of(pair.a), slot_of(pair.b)};
        const std::uint32_t colour = palette.pick(shared(lane.a), shared(lane.b));
        if (colour >= places.size()) places.resize(colour + 1);
        ++places[colour][4 - manifold.count];
        found.emplace_back(lane, colour);
      }
    }
    for (std::array<std::size_t, 4>& counts : places) {
      std::size_t next = bundle_count_ * Bundle::width;
      for (std::size_t& count : counts) next += std::exchange(count, next);
      bundle_count_ = divide_up<std::size_t>(next, Bundle::width);
      bundle_ends_.push_back(bundle_count_);
    }
    lanes_.resize(bundle_count_ * Bundle::width);
    for (const auto& [lane, colour] : found)
      lanes_[places[colour][4 - lane.manifold->count]++] = lane;
    bundles_ = std::make_unique_for_overwrite<Bundle[]>(bundle_count_);
  }

  // The speed at which a point is to leave: a share of that which it will have when it arrives.
  [[nodiscard]] float rebound(const Lane& lane, Float3 normal, Float3 arm_a, Float3 arm_b,
                              float gap) const {
    const Body& a = physics_.bodies[lane.pair->a];
    const Body& b = physics_.bodies[lane.pair->b];
    const float closing = dot(a.velocity_at(arm_a) - b.velocity_at(arm_b), normal);
    if (closing < least_bounce) return 0;
    const float fall = around_.gravity * normal.y *
                       ((b.yields() ? b.gravity_scale : 0) - (a.yields() ? a.gravity_scale : 0));
    return restitution_of(*lane.pair) *
           std::sqrt(std::max(closing * closing + 2 * fall * gap, 0.F));
  }

  void fill(Bundle::Sheet& sheet, int n, const Lane& lane) const {
    const Pair& pair = *lane.pair;
    const Manifold& manifold = *lane.manifold;
    const Heft& a = assembly_.hefts[lane.a];
    const Heft& b = assembly_.hefts[lane.b];
    const Mat3 axes_b = lane.b != 0 ? b.axes : physics_.bodies[pair.b].rotation.matrix();
    const Float3 normal =
        lane.a != 0 ? a.axes * manifold.normal : physics_.bodies[pair.a].rotation * manifold.normal;
    const Float3 offset =
        Float3::of(physics_.bodies[pair.b].position - physics_.position(pair.a, pair.anchor));
    const Softness& softness =
        a.inverse_mass > 0 && b.inverse_mass > 0 ? between_bodies_ : on_ground_;
    sheet.a[n] = lane.a;
    sheet.b[n] = lane.b;
    sheet.mass_a[n] = a.inverse_mass;
    sheet.mass_b[n] = b.inverse_mass;
    for (int axis = 0; axis < 3; ++axis) {
      sheet.inertia_a[axis].set(n, a.inverse_inertia[axis]);
      sheet.inertia_b[axis].set(n, b.inverse_inertia[axis]);
    }
    const Float3 ahead = a.axes * manifold.ahead;  // it counts only if a moves
    sheet.offset.set(n, offset + ahead);
    sheet.normal.set(n, normal);
    sheet.friction_impulse.set(n, manifold.friction);
    sheet.friction[n] = friction_of(pair);
    sheet.twist_impulse[n] = manifold.twist;
    sheet.bias_rate[n] = softness.bias_rate;
    sheet.mass_scale[n] = softness.mass_scale;
    sheet.impulse_scale[n] = softness.impulse_scale;
    sheet.count = std::max(sheet.count, static_cast<int>(manifold.count));
    for (std::uint32_t k = 0; k < manifold.count; ++k) {
      Bundle::Sheet::Point& point = sheet.points[k];
      const Float3 on_b = offset + axes_b * manifold.points[k].on_b;
      const float gap = dot(on_b, normal) - manifold.points[k].height;
      point.arm.set(n, on_b + ahead);
      point.used[n] = 1;
      point.gap[n] = gap;
      point.impulse[n] = manifold.points[k].impulse;
      if (bouncy_) point.rebound[n] = rebound(lane, normal, on_b + ahead, on_b - offset, gap);
    }
  }

  void prepare(std::size_t bundle) {
    Bundle::Sheet sheet{};
    for (int n = 0; n < Bundle::width; ++n) {
      const Lane& lane = lanes_[bundle * Bundle::width + n];
      if (lane.pair != nullptr) fill(sheet, n, lane);
    }
    prepare_bundle(sheet, bundles_[bundle]);
  }

  void accelerate() {
    float* velocities = assembly_.velocities.values.data();
    for (std::size_t n = 0; n < gains_.values.size(); ++n) velocities[n] += gains_.values[n];
    robots_.accelerate(around_.gravity);
  }

  void move() {
    const float slice = assembly_.slice;
    const float* velocities = assembly_.velocities.values.data();
    std::vector<float>& travels = assembly_.travels.values;
    for (std::size_t n = 0; n < travels.size(); ++n) travels[n] += velocities[n] * slice;
    robots_.move();
    share_out(joints_.size(), 64, [&](std::size_t n) { joints_[n].aim(assembly_); });
  }

  void solve_contacts(Pass pass) {
    constexpr std::size_t least_share = 16;
    for (std::size_t first = 0; const std::size_t end : bundle_ends_) {
      const std::size_t count = end - first;
      const std::size_t parts = std::clamp<std::size_t>(count / least_share, 1, jobs_.threads());
      jobs_.for_each(parts, [&](std::size_t part) {
        Bundle* start = bundles_.get() + first;
        solve_bundles({start + count * part / parts, start + count * (part + 1) / parts}, pass,
                      assembly_);
      });
      first = end;
    }
  }

  void solve(Pass pass) {
    for (std::size_t first = 0; const std::size_t end : joint_ends_) {
      share_out(end - first, 128,
                [&](std::size_t n) { joints_[first + n].solve(pass, assembly_); });
      first = end;
    }
    robots_.solve(pass);
    solve_contacts(pass);
  }

  void keep_impulses(std::size_t index) {
    const Bundle& bundle = bundles_[index];
    for (int n = 0; n < Bundle::width; ++n) {
      const Lane& lane = lanes_[index * Bundle::width + n];
      if (lane.pair == nullptr) break;
      Manifold& manifold = *lane.manifold;
      bool pushed = false;
      for (std::uint32_t k = 0; k < manifold.count; ++k) {
        manifold.points[k].impulse = bundle.points[k].row.impulse[n];
        pushed = pushed || bundle.points[k].pushed[n] > 0;
      }
      manifold.friction = bundle.tangents[0][n] * bundle.slides[0].impulse[n] +
                          bundle.tangents[1][n] * bundle.slides[1].impulse[n];
      manifold.twist = bundle.twist_impulse[n];
      if (pushed) std::atomic_ref(lane.pair->close).store(true, std::memory_order_relaxed);
    }
  }

  void finish_body(std::size_t n) {
    const auto slot = static_cast<std::uint32_t>(n + 1);
    const float seconds = around_.seconds;
    Body& body = physics_.bodies[bodies_[n]];
    const Shape& shape = *physics_.shapes[bodies_[n]];
    const Float3 travel = capped(assembly_.travels.linear(slot), top_speed * seconds);
    const Float3 turn = capped(assembly_.travels.angular(slot), top_spin * seconds);
    body.position = body.position + travel.wide();
    body.velocity = capped(assembly_.velocities.linear(slot), top_speed);
    body.spin = capped(assembly_.velocities.angular(slot), top_spin);
    tumble(body, shape, turn, seconds);
    const bool still = length(travel) + length(turn) * shape.reach < still_speed * seconds;
    body.still = still ? body.still + seconds : 0;
  }

  Physics& physics_;
  const Surroundings& around_;
  const Jobs& jobs_;
  const Softness between_bodies_ = Softness::of_contact(true, around_.seconds / slices);
  const Softness on_ground_ = Softness::of_contact(false, around_.seconds / slices);

  std::vector<BodyId> bodies_;  // in slots from 1
  Assembly assembly_;
  Motions gains_;  // of velocity, in each slice
  bool bouncy_ = false;

  std::vector<JointSolver> joints_;
  std::vector<std::size_t> joint_ends_;  // of each colour
  RobotSolver robots_;

  std::vector<Lane> lanes_;
  std::unique_ptr<Bundle[]> bundles_;
  std::size_t bundle_count_ = 0;
  std::vector<std::size_t> bundle_ends_;
};

}  // namespace

void solve(Physics& physics, const Batch& batch, const Surroundings& around, const Jobs& jobs) {
  Solver(physics, batch, around, jobs).run();
}

}  // namespace corrie
