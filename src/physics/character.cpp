#include "core/maths.hpp"
#include "physics/blocks.hpp"
#include "physics/controllers.hpp"
#include "physics/queries.hpp"

namespace corrie {
namespace {

constexpr float skin = 0.01F;  // it keeps this far from everything
constexpr Float3 upward = {0, 1, 0};

Float3 level(Float3 v) {
  return {v.x, 0, v.z};
}

// Tries moves for a body without making them.
class Walker {
 public:
  Walker(const Character& character, const Physics& physics, BodyId id, const Terrain* terrain)
      : physics_(physics),
        terrain_(terrain),
        shape_(*physics.shapes[id]),
        rotation_(physics.bodies[id].rotation),
        sieve_{.mask = shape_.source.mask, .layer = shape_.source.layer, .except = id},
        flat_enough_(static_cast<float>(cosine(character.max_slope))),
        step_height_(static_cast<float>(character.step_height)),
        feet_(physics.extent(id).low.y) {}

  // Of what will not get clear of it.
  void get_clear(Vec3& at) const {
    for (int turn = 0; turn < 4; ++turn) {
      std::vector<BodyHit> hits = overlaps(physics_, terrain_, {&shape_, at, rotation_}, sieve_);
      std::erase_if(hits, [&](const BodyHit& hit) {
        return physics_.bodies[hit.body].yields() && hit.normal.y < flat_enough_;
      });
      if (hits.empty()) return;
      const BodyHit& deepest = *std::ranges::min_element(hits, {}, &BodyHit::distance);
      at = at + (deepest.normal * (skin - deepest.distance)).wide();
    }
  }

  // Moves down onto ground that it can stand on, if there is any within reach.
  std::optional<BodyHit> land(Vec3& at, float reach) const {
    Vec3 lower = at;
    const std::optional<BodyHit> hit = advance(lower, upward * -reach, sieve_);
    if (!hit || !is_ground(*hit, lower)) return std::nullopt;
    at = lower;
    return hit;
  }

  // A slope that is too steep is a wall to one who walks. Returns whether anything was in the way.
  bool slide(Vec3& at, Float3 motion, bool walking, BodyId except = nowhere) const {
    Sieve sieve = sieve_;
    sieve.also_except = except;
    const Float3 wanted = motion;
    bool blocked = false;
    for (int turn = 0; turn < 5 && dot(motion, wanted) > 1e-10F; ++turn) {
      const std::optional<BodyHit> hit = advance(at, motion, sieve);
      if (!hit) break;
      const bool wall = hit->normal.y < flat_enough_;
      blocked = blocked || wall;
      const Float3 normal = walking && wall ? unit(level(hit->normal)) : hit->normal;
      motion -= unit(motion) * hit->distance;
      motion -= normal * dot(motion, normal);
      if (!walking && !wall) break;
    }
    return blocked;
  }

  // Along the ground, and up a step if that gets further.
  void stride(Vec3& at, Float3 motion) const {
    const Vec3 start = at;
    if (!slide(at, motion, true)) return;
    Vec3 over = start;
    advance(over, upward * step_height_, sieve_);
    slide(over, motion, true);
    const std::optional<BodyHit> step = land(over, static_cast<float>(over.y - start.y) + skin);
    if (step && step->point.y - (start.y + feet_) <= step_height_ &&
        dot(Float3::of(over - at), motion) > 0) {
      at = over;
    }
  }

  // What it stands against in that direction.
  [[nodiscard]] std::optional<BodyHit> obstacle(Vec3 at, Float3 direction) const {
    return advance(at, direction * (2 * skin), sieve_);
  }

 private:
  std::optional<BodyHit> advance(Vec3& at, Float3 motion, const Sieve& sieve) const {
    const Float3 direction = unit(motion);
    const auto hit =
        sweep(physics_, terrain_, {&shape_, at, rotation_}, direction, length(motion), skin, sieve);
    at = at + (hit ? direction * hit->distance : motion).wide();
    return hit;
  }

  // On the edge of a step the normal is that of its own round foot, so a ray looks just beyond.
  [[nodiscard]] bool is_ground(const BodyHit& hit, Vec3 at) const {
    if (hit.normal.y >= flat_enough_) return true;
    if (hit.point.y - (at.y + feet_) > step_height_) return false;
    const Vec3 above = hit.point + (upward * 0.1F - unit(level(hit.normal)) * 0.02F).wide();
    const auto top = cast_ray(physics_, terrain_, above, -upward, 0.12F, sieve_);
    return top && top->normal.y >= flat_enough_;
  }

  const Physics& physics_;
  const Terrain* terrain_;
  const Shape& shape_;
  Quat rotation_;
  Sieve sieve_;
  float flat_enough_, step_height_, feet_;
};

bool any_awake_near(const Physics& physics, const Body& body) {
  bool any = false;
  physics.broad_phase.for_each(body.room.grown(3 * skin),
                               [&](BodyId other) { any = any || physics.bodies[other].awake; });
  return any;
}

// With no more than its strength, nor than would bring the body up to its own speed.
void lean_on(Physics& physics, const BodyHit& hit, Float3 velocity, float most) {
  const Body& other = physics.bodies[hit.body];
  if (other.mobility != Mobility::dynamic || hit.normal.y > 0.9F) return;
  const Float3 direction = -unit(level(hit.normal));
  const float wanted = dot(velocity - other.velocity, direction) / other.inverse_mass;
  if (wanted > 0) physics.push(hit.body, direction * std::min(wanted, most));
}

}  // namespace

bool is_idle(const Character& character, const Body& body) {
  return !body.awake && (body.position.y < abyss ||
                         (character.grounded && !character.jump && character.climb <= 0 &&
                          character.walk.x == 0 && character.walk.z == 0));
}

void walk(Character& character, Physics& physics, BodyId id, const Surroundings& around) {
  if (is_idle(character, physics.bodies[id]) && !any_awake_near(physics, physics.bodies[id]))
    return;
  const float seconds = around.seconds;
  const Walker walker(character, physics, id, around.terrain);
  Body& body = physics.bodies[id];
  Vec3 at = body.position;
  const auto reaches_absent = [&](Float3 by) {
    return meets_absent(around.terrain, physics.extent(id).swept(by).at(at));
  };
  if (at.y < abyss || reaches_absent({})) {
    body.velocity = {};
    return;
  }
  walker.get_clear(at);

  const auto ground = character.climb > 0 ? std::nullopt : walker.land(at, 3 * skin);
  character.grounded = ground.has_value();
  character.airborne = ground ? 0 : character.airborne + seconds;
  if (ground) character.climb = 0;
  if (character.jump && character.airborne <= character.coyote_time) {
    character.climb = character.jump_speed;
    character.airborne = Character().airborne;
    character.grounded = false;
    character.jump = false;
  }

  Float3 stride = capped(level(Float3::of(character.walk)), top_speed) * seconds;
  if (reaches_absent({2 * stride.x, 0, 0})) stride.x = 0;
  if (reaches_absent(stride * 2)) stride.z = 0;
  if (character.grounded) {
    walker.stride(at, stride);
    walker.land(at, static_cast<float>(character.step_height) + skin);
  } else {
    const double pull = around.gravity * body.gravity_scale * seconds;
    const auto rise = static_cast<float>(character.climb - pull / 2) * seconds;
    character.climb = std::clamp<double>(character.climb - pull, -top_speed, top_speed);
    walker.slide(at, stride, true);
    if (walker.slide(at, upward * rise, false) && rise > 0) character.climb = 0;
  }
  if (character.push_force > 0 && stride != Float3{}) {
    if (const std::optional<BodyHit> hit = walker.obstacle(at, unit(stride))) {
      lean_on(physics, *hit, stride * (1 / seconds),
              static_cast<float>(character.push_force) * seconds);
    }
  }
  if (ground) {
    const Body& under = physics.bodies[ground->body];
    const Float3 arm = Float3::of(at - under.position);
    const Float3 swung =
        under.spin == Float3{} ? Float3{} : Quat::turning(under.spin * seconds) * arm - arm;
    walker.slide(at, under.velocity * seconds + swung, true, ground->body);
  }

  const Float3 motion = Float3::of(at - body.position);
  body.velocity = squared(motion) < 1e-10F ? Float3{} : capped(motion * (1 / seconds), top_speed);
  if (body.velocity == Float3{}) return;
  physics.wake(id);
  if (const std::optional<Extent> room = physics.new_room(id)) physics.set_room(id, *room);
}

}  // namespace corrie
