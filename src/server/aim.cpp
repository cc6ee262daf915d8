#include "server/aim.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/text.hpp"
#include "server/refusal.hpp"
#include "world/entity_commands.hpp"

namespace corrie::serve {

Columns::Columns(const RealmView& realm) : size_(realm.size()), voxel_size_(realm.voxel_size()) {
  constexpr std::int32_t far = 1 << 24;
  all_ = size_ == Int3{} ? Area{{-far, -far}, {far, far}}
                         : Area{{}, StackKey::of(size_ - Int3{1, 1, 1})};
}

StackKey Columns::under(Vec3 position) const {
  const auto along = [&](double metres, double first, double last) {
    const double column = std::floor(metres / (voxel_size_ * chunk_side));
    return static_cast<std::int32_t>(column >= first ? std::min(column, last) : first);
  };
  return {along(position.x, all_.first.x, all_.last.x),
          along(position.z, all_.first.z, all_.last.z)};
}

Area Columns::round(Vec3 position, std::int32_t radius) const {
  const Vec3 reach = Vec3{1, 0, 1} * (radius * voxel_size_);
  return {under(position - reach), under(position + reach)};
}

Box Columns::voxels_of(const Area& area) const {
  const Box box = {area.first.corner(), area.last.corner() + Int3{chunk_side, size_.y, chunk_side}};
  return size_ == Int3{} ? box : box.clipped({{}, size_});
}

const Replication& replication_of(const RealmView& realm, const ServerOptions& options) {
  const auto& own = options.realm_replication;
  if (const auto named = own.find(realm.name()); named != own.end()) return named->second;
  for (const std::string& tag : realm.tags()) {
    if (const auto tagged = own.find(tag); tagged != own.end()) return tagged->second;
  }
  return options.replication;
}

Aim::Aim(const AreaOfInterest& interest, const AccessGrant& grant, const World& world)
    : followed_(grant.role == AccessRole::play ? grant.entity : interest.follow),
      radius_(interest.radius) {
  if (radius_ < 0) throw Refusal(400, "a radius must not be negative");
  if (!followed_.empty()) {
    follow(world);
    if (!entity_) throw Refusal(404, fmt::format("there is no entity {}", quote(followed_)));
    return;
  }
  if (!world.has_realm(interest.realm)) {
    throw Refusal(404, fmt::format("there is no realm {}", quote(interest.realm)));
  }
  const RealmView realm = world.realm(interest.realm);
  const Int3 size = realm.size();
  const Int3 at = interest.centre.value_or(Int3{size.x / 2, 0, size.z / 2});
  realm_ = realm.id();
  centre_ = Vec3{at.x + 0.5, 0, at.z + 0.5} * realm.voxel_size();
  if (const auto& bounds = realm.entity_bounds(); bounds && size == Int3{} && !interest.centre) {
    centre_ = (bounds->low + bounds->high) * 0.5;
  }
}

void Aim::follow(const World& world) {
  entity_ = followed_.empty() ? Entity() : entity_called(world.entities(), followed_);
  if (entity_) {
    realm_ = world.realm_of(entity_).id();
    if (const auto* const position = world.entities().get<Position>(entity_)) centre_ = *position;
  }
  if (!world.has_realm(realm_)) throw Refusal(410, "the session's realm has been closed");
}

Area Aim::area(const World& world, const Replication& replication) const {
  const std::int32_t most = replication.radius;
  return Columns(world.realm(realm_)).round(centre_, radius_ > 0 ? std::min(radius_, most) : most);
}

}  // namespace corrie::serve
