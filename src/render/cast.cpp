#include "render/cast.hpp"

#include "core/random.hpp"

namespace corrie::view {
namespace {

using mesh::pi;

constexpr vec3 straw = {176, 150, 92};

vec4 turn_about(vec3 axis, float angle) {
  return {glm::normalize(axis) * std::sin(angle / 2), std::cos(angle / 2)};
}

Stance stance_from(Vec3 position, const Rotation* rotation, const Transit* transit, double voxel) {
  Stance stance = {mesh::from(transit != nullptr ? transit->shown_at(position, voxel) : position)};
  if (rotation != nullptr) {
    stance.rotation = {rotation->x, rotation->y, rotation->z, rotation->w};
  } else if (transit != nullptr) {
    stance.rotation = turn_about(
        {0, 1, 0}, static_cast<float>(std::atan2(-transit->facing.z, transit->facing.x)));
  }
  return stance;
}

// Three numbers from 0 to 1 that stay with an entity.
vec3 quirks_of(Entity entity) {
  const std::uint64_t bits = scramble(entity.id());
  return vec3(bits & 0xffff, bits >> 16 & 0xffff, bits >> 32 & 0xffff) / 65535.F;
}

void set_tint(Instance& instance, vec3 colour) {
  for (int k = 0; k < 3; ++k)
    instance.tint[k] = static_cast<std::uint8_t>(std::min(colour[k], 255.F));
}
vec3 tint_of(const Instance& instance) {
  return {instance.tint[0], instance.tint[1], instance.tint[2]};
}

bool has_skin(const Figure& figure) {
  return figure.model && !figure.model->skins.empty();
}

}  // namespace

Cast::Cast(const Viewing& viewing, const Relief& relief, Wardrobe& wardrobe, draw::Frame& frame,
           std::uint32_t chunk)
    : viewing_(viewing),
      relief_(relief),
      wardrobe_(wardrobe),
      frame_(frame),
      rows_(viewing.world.entities(), chunk),
      troupe_(frame.joints, rows_.size()) {
  if (viewing.shot.earlier == nullptr) return;
  const Entities& before = viewing.shot.earlier->entities();
  const std::span chunks = store_of(before).tables.chunks();
  if (chunk < chunks.size() && chunks[chunk].ids.shares_with(rows_.ids()))
    earlier_rows_.emplace(before, chunk);
}

bool Cast::is_between_ticks() const {
  if (viewing_.shot.earlier == nullptr || viewing_.shot.blend == 1) return false;
  return !earlier_rows_ || !std::ranges::equal(rows_.pages(), earlier_rows_->pages(),
                                               &Page<detail::Column>::shares_with);
}

bool Cast::is_on_the_grid() const {
  return rows_.get<Transit>() != nullptr || rows_.get<Growth>() != nullptr ||
         rows_.get<TileEffect>() != nullptr;
}

Hash Cast::setting() {
  if (is_between_ticks() || rows_.get<Animations>() != nullptr) return 0;
  const ivec3 origin = viewing_.origin;
  return Hasher()
             .add(origin.x, origin.y, origin.z, viewing_.voxel(),
                  is_on_the_grid() ? relief_.hash() : 0)
             .result() |
         1;
}

const Figure& Cast::figure_of(std::size_t row) {
  if (const auto* remains = rows_.get<Remains>(row)) return wardrobe_.of(remains->of);
  if (rows_.get<Grain>() != nullptr) return wardrobe_.cube();
  if (const auto* effect = rows_.get<TileEffect>(row); effect != nullptr && effect->burns)
    return wardrobe_.flame();
  const auto* const flavour = rows_.get<FlavourId>(row);
  return wardrobe_.of(flavour != nullptr ? *flavour : FlavourId());
}

// Null if there is nothing to blend from: it was not there, or was in another realm.
template <class T>
const T* Cast::earlier(std::size_t row) const {
  if (viewing_.shot.earlier == nullptr || viewing_.shot.blend == 1) return nullptr;
  if (earlier_rows_) return earlier_rows_->get<T>(row);
  const Entities& before = viewing_.shot.earlier->entities();
  const Entity entity = rows_.id(row);
  return before.alive(entity) && before.realm_of(entity) == viewing_.id.index
             ? before.get<T>(entity)
             : nullptr;
}

Stance Cast::stance_of(std::size_t row) const {
  const double voxel = viewing_.voxel();
  const auto* const transit = rows_.get<Transit>(row);
  Stance stance = stance_from(*rows_.get<Position>(row), rows_.get<Rotation>(row), transit, voxel);
  if (const auto* const before = earlier<Position>(row)) {
    const Stance was = stance_from(*before, earlier<Rotation>(row), earlier<Transit>(row), voxel);
    const double blend = viewing_.shot.blend;
    stance.position = glm::mix(was.position, stance.position, blend);
    stance.rotation = mesh::slerp(was.rotation, stance.rotation, static_cast<float>(blend));
  }
  if (const auto* velocity = rows_.get<Velocity>(row)) stance.velocity = mesh::from(*velocity);
  if (const auto* spin = rows_.get<AngularVelocity>(row)) stance.spin = mesh::from(*spin);
  if (transit != nullptr && transit->progress < 1) {
    stance.velocity =
        dvec3(transit->step.x, transit->step.y, transit->step.z) * (transit->rate * voxel);
  }
  return stance;
}

// What is on the grid holds the middle of a voxel, and is shown standing on the ground as drawn.
double Cast::ground_under(dvec3 at) const {
  const dvec3 voxel = at / viewing_.voxel();
  const double floor = voxel.y - 0.5;
  const bool smooth = relief_.style() == TerrainStyle::smooth;
  const glm::dvec2 place = glm::clamp(glm::dvec2(voxel.x, voxel.z) - (smooth ? 0.5 : 0), 0., 1e9);
  double sum = 0, total = 0;
  for (int corner = 0; corner < (smooth ? 4 : 1); ++corner) {
    const ivec2 column = ivec2(place) + ivec2(corner % 2, corner / 2);
    const Relief::Chunk* const chunk = relief_.chunks().find(StackKey::of({column.x, 0, column.y}));
    const float top = chunk != nullptr ? chunk->tops[ColumnSet::bit(column.x, column.y)] : 0;
    if (top == 0 || std::abs(top - floor) > (smooth ? 1.6 : 0.99)) continue;
    const glm::dvec2 weight = smooth ? 1. - glm::abs(place - glm::dvec2(column)) : glm::dvec2(1);
    sum += top * weight.x * weight.y;
    total += weight.x * weight.y;
  }
  return (total > 0 ? sum / total : floor) * viewing_.voxel();
}

mat4 Cast::frame_at(const Stance& stance, vec3 scale) const {
  return mesh::Pose{viewing_.local(stance.position), stance.rotation, scale}.matrix();
}

std::vector<BatchPtr> Cast::batches() {
  for (std::size_t row = 0; rows_.get<Position>() != nullptr && row < rows_.size(); ++row) add(row);
  return troupe_.finish();
}

void Cast::add(std::size_t row) {
  if (rows_.get<Piece>() != nullptr && rows_.get<PieceVoxels>() != nullptr) return add_piece(row);
  const Figure& figure = figure_of(row);
  if (figure.is_hidden || (figure.parts.empty() && rows_.get<Robot>() == nullptr)) return;
  Stance stance = stance_of(row);
  if (!(glm::dot(stance.position, stance.position) < 1e26)) return;
  Instance instance = {.tint = figure.tint, .velocity = stance.velocity, .spin = stance.spin};
  instance.set_id(rows_.id(row).id());
  if (figure.is_varied)
    set_tint(instance, tint_of(instance) * (0.84F + 0.22F * quirks_of(rows_.id(row)).x));

  const float voxel = frame_.land.voxel;
  if (const auto* const grain = rows_.get<Grain>(row)) {
    const Materials& materials = viewing_.terrain().materials();
    if (grain->material < materials.size()) {
      const auto [red, green, blue] = materials[grain->material].colour;
      set_tint(instance, vec3(red, green, blue));
    }
    const float height = voxel * static_cast<float>(grain->solid) / full_voxel;
    stance.position.y -= (voxel - height) / 2;
    return troupe_.add(figure, frame_at({stance.position}, {voxel, height, voxel}), instance);
  }
  if (&figure == &wardrobe_.flame()) return add_flames(row, stance, instance);
  if (figure.is_living && rows_.get<Growth>() != nullptr)
    return add_plant(row, figure, stance, instance);
  if (figure.is_living) return add_creature(row, figure, stance, instance);

  if (figure.model && is_on_the_grid()) stance.position.y = ground_under(stance.position);
  const mat4 frame = frame_at(stance);
  const auto* const animations = rows_.get<Animations>(row);
  if (has_skin(figure) || (figure.model && animations != nullptr)) {
    troupe_.add_posed(figure, frame, instance,
                      animations != nullptr ? animations->all : std::span<const Animation>(),
                      frame_.time);
  } else {
    troupe_.add(figure, frame, instance);
  }
  if (figure.model) return;
  if (rows_.get<Robot>() != nullptr) add_robot(row, figure, frame, instance);
  if (const auto* const vehicle = rows_.get<Vehicle>(row)) add_wheels(*vehicle, frame, instance);
}

void Cast::add_piece(std::size_t row) {
  const PieceVoxels& voxels = *rows_.get<PieceVoxels>(row);
  const Stance stance = stance_of(row);
  const float voxel = frame_.land.voxel;
  const auto [low, high] = voxels.bounds();
  const vec3 middle = vec3(low.x + high.x, low.y + high.y, low.z + high.z) / 2.F;
  mat4 frame = frame_at(stance);
  const vec3 corner = mat3(frame) * -middle;
  frame[3] = {vec3(frame[3]) / voxel + corner, 1};
  Instance instance = {.velocity = stance.velocity + glm::cross(stance.spin, corner * voxel),
                       .spin = stance.spin};
  instance.set_id(rows_.id(row).id());
  const auto [opaque, clear] = wardrobe_.of(*rows_.get<Piece>(row), voxels, viewing_.terrain());
  troupe_.add_voxels(opaque, draw::Kind::ground, frame, voxel, instance);
  troupe_.add_voxels(clear, draw::Kind::glass, frame, voxel, instance);
}

// A fire in a solid voxel would be hidden there, so it licks each face that is bare.
void Cast::add_flames(std::size_t row, const Stance& stance, const Instance& instance) {
  const double voxel = viewing_.voxel();
  const Terrain& terrain = viewing_.terrain();
  const ivec3 place = glm::clamp(glm::floor(stance.position / voxel), -1e9, 1e9);
  const auto is_full = [&](ivec3 way) {
    const Int3 at = {place.x + way.x, place.y + way.y, place.z + way.z};
    return terrain.bounds().contains(at) && terrain.get(Layer::solid, at) == full_voxel;
  };
  const vec3 quirks = quirks_of(rows_.id(row));
  const auto add_at = [&](dvec3 offset) {
    const Stance foot = {stance.position + offset * voxel,
                         turn_about({0, 1, 0}, 2 * pi * quirks.z)};
    const vec3 size = vec3(1, 1 + 0.7F * quirks.y, 1) * frame_.land.voxel;
    troupe_.add(wardrobe_.flame(), frame_at(foot, size), instance);
  };
  if (!is_full({0, 0, 0})) return add_at({0, -0.5, 0});
  if (!is_full({0, 1, 0})) add_at({0, 0.5, 0});
  for (const ivec3 way : {ivec3(1, 0, 0), ivec3(-1, 0, 0), ivec3(0, 0, 1), ivec3(0, 0, -1)}) {
    if (!is_full(way)) add_at({0.5 * way.x, -0.5, 0.5 * way.z});
  }
}

void Cast::add_plant(std::size_t row, const Figure& figure, Stance stance, Instance instance) {
  const auto* const flavour = rows_.get<FlavourId>(row);
  const Plant* const plant =
      flavour != nullptr ? viewing_.world.flavours().get<Plant>(*flavour) : nullptr;
  const auto* const tissue = rows_.get<Tissue>(row);
  if (plant == nullptr || tissue == nullptr) return;
  const Growth& growth = *rows_.get<Growth>(row);
  // One that has just been spawned has no tissue yet, and will be given a grown one's.
  const float grown =
      tissue->biomass == 0
          ? 1
          : std::min(static_cast<float>(tissue->biomass) / static_cast<float>(plant->size), 1.F);
  const vec3 quirks = quirks_of(rows_.id(row));
  const double withered = growth.dead ? 1 : 0.8 * growth.stress / std::max(plant->endurance, 1e-9);
  set_tint(instance, glm::mix(tint_of(instance), straw,
                              std::min(static_cast<float>(withered) + 0.22F * quirks.y, 1.F)));

  stance.position.y = ground_under(stance.position);
  stance.rotation = turn_about({0, 1, 0}, 2 * pi * quirks.z);
  const float width = 0.55F + 0.45F * grown,
              height = (0.25F + 0.75F * grown) * (0.8F + 0.4F * quirks.y);
  troupe_.add(figure, frame_at(stance, vec3(width, height, width) * frame_.land.voxel), instance,
              !growth.dead && 2 * growth.fruit > plant->fruit);
}

void Cast::add_creature(std::size_t row, const Figure& figure, Stance stance, Instance instance) {
  const float voxel = frame_.land.voxel;
  vec3 scale(voxel);
  stance.position.y = ground_under(stance.position);
  if (rows_.get<Remains>() != nullptr) {
    set_tint(instance, tint_of(instance) * 0.55F);
    scale.y *= 0.3F;
  } else if (const auto* const transit = rows_.get<Transit>(row);
             transit != nullptr && transit->walking) {
    stance.position.y += 0.14 * voxel * std::sin(pi * transit->progress);
  }
  troupe_.add(figure, frame_at(stance, scale), instance);
}

void Cast::add_robot(std::size_t row, const Figure& look, const mat4& base, Instance instance) {
  const auto *const now = rows_.get<RobotJoints>(row), *const before = earlier<RobotJoints>(row);
  const auto position_of = [&](std::size_t joint) {
    if (now == nullptr || joint >= now->all.size()) return 0.;
    const double was = before != nullptr && joint < before->all.size() ? before->all[joint].position
                                                                       : now->all[joint].position;
    return glm::mix(was, now->all[joint].position, viewing_.shot.blend);
  };
  std::vector<mat4> links;
  std::size_t joints = 0;
  for (const RobotLink& link : rows_.get<Robot>(row)->links) {
    mesh::Pose moved;
    const vec3 axis = glm::normalize(mesh::from(link.axis));
    if (link.kind == JointKind::revolute)
      moved.rotation = turn_about(axis, static_cast<float>(position_of(joints++)));
    if (link.kind == JointKind::prismatic)
      moved.translation = axis * static_cast<float>(position_of(joints++));
    const bool has_parent = link.parent >= 0 && link.parent < std::ssize(links);
    links.push_back((has_parent ? links[link.parent] : base) *
                    frame_of(link.position, link.rotation) * moved.matrix());

    // Links are painted in turn, so that the joints show.
    Figure figure = {.gloss = look.gloss};
    wardrobe_.add(link.parts, mat4(1), figure);
    if (look.is_varied)
      set_tint(instance, joints % 2 == 1 ? vec3(236, 128, 44) : vec3(206, 210, 216));
    troupe_.add(figure, links.back(), instance);
  }
}

void Cast::add_wheels(const Vehicle& vehicle, const mat4& body, Instance instance) {
  set_tint(instance, vec3(255));
  for (const Wheel& wheel : vehicle.wheels) {
    const mesh::Pose pose = {
        mesh::from(wheel.position) - dvec3(0, vehicle.travel * (1 - wheel.compression), 0),
        turn_about({0, 1, 0}, wheel.steered ? static_cast<float>(vehicle.steer) : 0),
        vec3(2 * static_cast<float>(vehicle.wheel_radius))};
    troupe_.add(wardrobe_.wheel(), body * pose.matrix(), instance);
  }
}

}  // namespace corrie::view
