// Breaks a dam and waits for the lake to settle, and then rains on a landscape.
#include <corrie/corrie.hpp>

#include <iostream>

int main(int argc, char** argv) try {
  corrie::World basin({.size = corrie::Int3{32, 8, 4}});
  basin.apply(corrie::Fill{{{0, 0, 0}, {32, 1, 4}}, "bedrock"});
  basin.apply(corrie::Pour{{{0, 1, 0}, {16, 5, 4}}});
  while (!basin.at_rest()) basin.step();
  std::cout << "The lake is " << basin.map(corrie::MapLayer::depth).at(31, 0) << " m deep.\n";

  corrie::Scene scene = corrie::load_scene(argc > 1 ? argv[1] : "demo:valley");
  scene.world.apply(corrie::PourDepth{.depth = 0.05});
  scene.world.step(10);
  const corrie::WaterLedger water = scene.world.water_ledger();
  std::cout << corrie::to_string(water.removed) << " units have left the landscape.\n";
  return water.balances() ? 0 : 1;
} catch (const corrie::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
