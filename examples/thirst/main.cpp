#include <corrie/corrie.hpp>

#include <iostream>

struct Thirst {
  double level = 0;
  double rate = 0.01;  // a second

  static auto describe() {
    return corrie::Record<Thirst>("thirst")
        .field("level", &Thirst::level, {.min = 0})
        .field("rate", &Thirst::rate, {.min = 0});
  }
};

void parch(corrie::Tick& tick) {
  tick.query().each([&](corrie::Entity entity, Thirst& thirst, corrie::Health& health) {
    thirst.level += thirst.rate * tick.seconds();
    if (thirst.level > 1) health.current -= 10 * tick.seconds();
    if (health.current <= 0) tick.later().destroy(entity);
  });
}

int main() try {
  corrie::SceneOptions options;
  options.schema.define<Thirst>();
  corrie::World world = corrie::load_scene("desert.toml", options).world;
  world.add_system({.name = "parch", .writes = {"thirst", "health"}, .run = parch});
  world.step(1200);  // a minute

  const corrie::EntityTable table(world, {.with = {"thirst"}});
  for (std::size_t row = 0; row < table.size(); ++row) std::cout << to_json(table.row(row)) << '\n';
} catch (const corrie::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
