// Seeded commands of every kind, for the worlds of saga.hpp. Many name something that is not there,
// or is there already, and are refused.
#pragma once

#include <array>
#include <string>

#include "core/random.hpp"
#include "corrie/commands.hpp"

namespace corrie {

class Whims {
 public:
  Whims(std::uint64_t seed, std::uint64_t tick, Int3 size)
      : seed_(seed), tick_(tick), rolls_(tick << 16), size_(size) {}

  int below(int limit) { return static_cast<int>(random_bits(seed_, rolls_++) % limit); }
  // All happens in the top of the world, in which the ground lies this far down.
  static constexpr int height = 18, sky = 10;

  Int3 voxel() { return voxel({size_.x, height, size_.z}) + Int3{0, size_.y - height, 0}; }

  Command command() {
    constexpr std::array subjects = {&Whims::on_voxels,   &Whims::on_voxels, &Whims::on_entities,
                                     &Whims::on_entities, &Whims::on_life,   &Whims::on_realms,
                                     &Whims::on_bodies,   &Whims::on_pieces, &Whims::on_porters,
                                     &Whims::on_machines};
    Command made = {(this->*subjects.at(below(subjects.size())))()};
    if (below(4) == 0) made.tick = tick_ + below(25);
    if (below(3) == 0) made.realm = below(2) == 0 ? "cellar" : name("room");
    return made;
  }

 private:
  Int3 voxel(Int3 within) { return {below(within.x), below(within.y), below(within.z)}; }
  [[nodiscard]] int ground() const { return size_.y - sky; }
  std::string name(const char* stem) { return stem + std::to_string(below(3)); }
  Region region() {
    const Int3 low = voxel();
    if (below(3) == 0) return Ball{{low.x + 0.25, 1. * low.y, 1. * low.z}, 1.5 + below(4)};
    return Box{low, low + voxel({14, 6, 14}) + Int3{1, 1, 1}};
  }

  std::shared_ptr<const Model> post() {
    return std::make_shared<const Model>(Model{
        .size = {1, 6, 2},
        .palette = {{3, {.name = name("paint"), .colour = {9, 9, 9}}}},
        .layers = {{Layer::material, {{0, 0, 0, 6, 3}}}, {Layer::water, {{0, 1, 2, 4, 5e5}}}}});
  }

  static Value flail() {
    const Value link = {{"mass", 2},
                        {"inertia", Value::array({0.3, 0.3, 0.3, 0, 0, 0})},
                        {"parts", Value::array({Value::table()})}};
    Value end = link;
    end["joint"] = "wrist";
    end["parent"] = 0;
    end["kind"] = "revolute";
    end["position"] = Vec3{0.5, 1.5, 0};
    return {{"links", Value::array({link, end})}};
  }

  Action on_voxels() {
    switch (below(14)) {
      case 12:
        return PlaceModel{post(), voxel(), Rotation{0.6, 0, 0, 0.8}};
      case 13:
        return Humidify{region(), below(999)};
      case 0:
        return Fill{region(), "clay"};
      case 1:
        return Fill{region(), "air"};
      case 2:
        return SetVoxels{.region = region(),
                         .solid = 1 + below(full_voxel),
                         .mass = 0.1F * static_cast<float>(below(99)),
                         .direction = Direction::west,
                         .stackable = false};
      case 3:
        return Pour{region(), 1 + below(full_voxel)};
      case 4:
        return Drain{region()};
      case 5:
        return Rain{1000. * below(99), 1.3, region()};
      case 6:
        return Spring{voxel(), below(200'000), name("well")};
      case 7:
        return Sink{voxel(), below(200'000), name("well")};
      case 8:
        return Pump{voxel(), voxel(), below(200'000), name("pump")};
      case 9:
        return Heat{region(), 40. + below(200)};
      case 10:
        return SetEdges{below(2) == 0 ? Edges::open : Edges::closed};
      default:
        return Tune{{{"gravity", 1. + below(9)}, {"simultaneous_movement", below(2)}}};
    }
  }

  Action on_entities() {
    switch (below(10)) {
      case 0:
        return Set{name("hen"), {{"health", {{"current", below(99)}}}}};
      case 1:
        return Set{.entity = name("hen"), .remove = {"health"}, .flavour = name("kind")};
      case 2:
        return Destroy{name("hen")};
      case 3:
        return CreateFlavour{name("kind"), {{"base", "hen"}, {"velocity", Vec3{1, 2, 3}}}};
      case 4:
        return CopyFlavour{"hen", name("kind")};
      case 5:
        return SetFlavour{name("kind"), {{"luck", {{"draws", below(9)}}}}};
      case 6:
        return DeleteFlavour{name("kind")};
      default:
        return Spawn{"hen", Vec3{0.1 * below(99), ground() + 1., 1}, Rotation{0, 1, 0, 0},
                     name("hen")};
    }
  }

  Action on_life() {
    const Int3 low = voxel();
    const Box few = {low, low + Int3{2, 2, 2}};
    const Status venom = {.name = "venom", .seconds = 0.3 * (1 + below(9)), .damage = 9};
    switch (below(10)) {
      case 0:
        return Fill{few, std::array{"sand", "wood", "lamp"}[below(3)]};
      case 1:
        return Fling{few, {below(9) - 4., 3, 1}};
      case 2:
        return Ignite{region()};
      case 3:
        return Afflict{Region(few), venom};
      case 4:
        return Afflict{name("vole"), venom};
      case 5:
        return Move{name("vole"), low, Vec3{1. * below(3), 0, 0}};
      case 6:
        return Act{name("vole"), static_cast<Deed>(below(10)), {1, 0, -1}};
      case 7:
        return Scatter{"reed", 3};
      default:
        return Spawn{"vole", Vec3{low.x + 0.5, ground() + 2., low.z + 0.5}, {}, name("vole")};
    }
  }

  Action on_bodies() {
    const Vec3 place = {8 + 0.1 * below(30), ground() + 1 + 0.5 * below(9), 9};
    switch (below(10)) {
      case 0:
      case 1:
        return Push{name("crate"), {below(9) - 4., 9, 1}};
      case 2:
        return Set{name("crate"),
                   {{"joint", {{"kind", "ball"}, {"to", name("crate")}, {"break_force", 40}}}}};
      case 3:
        return Destroy{name("crate")};
      case 4:
        return Teleport{name("crate"), below(2) == 0 ? "cellar" : "main", place};
      case 5:
        return SetFlavour{"crate", {{"collider", {{"shape", below(2) == 0 ? "sphere" : "box"}}}}};
      case 6:
        return Spawn{"walker", place, {}, name("walker")};
      default:
        return Spawn{"crate", place, {}, name("crate")};
    }
  }

  Action on_porters() {
    const Vec3 place = {size_.x - 9.5 + below(2), ground() + 2., 3.5};
    switch (below(8)) {
      case 0:
        return Spawn{"porter", place, {}, name("porter")};
      case 1:
        return Spawn{"stone", place, {}, name("stone")};
      case 2:
      case 3:
        return Act{name("porter"), Deed::take};
      case 4:
        return Move{name("porter"), voxel()};
      case 5:
        return Spawn{"arrow", place, {}, "", {{"velocity", Vec3{below(30) - 20., 0, 1}}}};
      default:
        return Teleport{name("porter"), below(2) == 0 ? "cellar" : "main", place};
    }
  }

  Action on_machines() {
    const Vec3 place = {size_.x - 12. + below(8), ground() + 3., 8};
    switch (below(5)) {
      case 0:
        return Spawn{"cart", place, {}, "cart"};
      case 1:
        return Set{"cart", {{"vehicle", {{"throttle", 0.02 * (below(3) - 1)}, {"steer", 0.3}}}}};
      case 2:
        return Spawn{"", place, {}, "flail", {{"robot", flail()}}};
      case 3:
        return Teleport{below(2) == 0 ? "cart" : "flail", below(2) == 0 ? "cellar" : "main", place};
      default:
        return Destroy{below(2) == 0 ? "cart" : "flail"};
    }
  }

  Action on_pieces() {
    const Int3 at = voxel();
    switch (below(5)) {
      case 0:
        return Explode{{1. * at.x, at.y + 0.5, 1. * at.z}, 1.5 + below(3), 1. * below(20)};
      case 1:
        return Tune{{{"settle_after", 0.2 * below(3)},
                     {"overloading", below(4) == 0},
                     {"fracture_budget", below(3) == 0 ? 20 : 1e5}}};
      case 2:
        return Fill{Box{{at.x, ground() + 5, at.z}, {at.x + 4, ground() + 7, at.z + 3}},
                    below(2) == 0 ? "ice" : "soil"};
      case 3:
        return Teleport{name("log"), name("room"), Vec3{9, ground() + 4., 9}};
      default:
        const Value log = {{"high", Int3{5, 1, 2}}, {"material", material::wood}};
        return Spawn{"",
                     Vec3{1. * at.x, ground() + 4., 1. * at.z},
                     {},
                     name("log"),
                     {{"voxels", {{"boxes", Value::array({log})}}}}};
    }
  }

  Action on_realms() {
    switch (below(12)) {
      case 0:
      case 1:
        return OpenRealm{{.name = name("room"),
                          .like = "cellar",
                          .when_unobserved = Unobserved::sleep,
                          .sleep_after = 6}};
      case 2:
        return SetRealm{.divisor = 1 + below(4)};
      case 3:
        return ResetRealm{.seed = ~std::uint64_t{0}};
      case 4:
        return CloseRealm{};
      case 5:
        return Pin{};
      case 6:
        return Unpin{};
      case 7:
        return Wake{};
      case 8:
        return Reseed{scramble(rolls_)};
      default:
        return Teleport{name("hen"), below(2) == 0 ? "void" : name("room"),
                        Vec3{1, 2, 0.5 * below(9)}};
    }
  }

  std::uint64_t seed_, tick_, rolls_;
  Int3 size_;
};

}  // namespace corrie
