// A model as a table. A layer is one text of numbers, three for each run: the voxels skipped since
// the last run, counting along y, then z, then x; its length; and its value.
#include <fmt/core.h>

#include <array>
#include <charconv>

#include "voxel/boxes.hpp"
#include "voxel/models.hpp"

namespace corrie {
namespace {

std::string text_of(const std::vector<Model::Run>& runs, Int3 size) {
  std::string text;
  const auto add = [&](auto number) {
    std::array<char, 32> digits{};
    if (!text.empty()) text += ' ';
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  };
  std::int64_t end = 0;
  for (const Model::Run& run : runs) {
    const std::int64_t start = (std::int64_t{run.x} * size.z + run.z) * size.y + run.low;
    add(start - end);
    add(run.high - run.low);
    add(run.value);
    end = start + (run.high - run.low);
  }
  return text;
}

std::vector<Model::Run> read_runs(const Reader& key, Int3 size) {
  std::string_view text = key.string();
  const auto take = [&]<class T>(T number) {
    const auto [end, failure] = std::from_chars(text.begin(), text.end(), number);
    if (failure != std::errc()) key.fail(key.name() + " must be numbers, three for each run");
    text = {end, text.end()};
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    return number;
  };
  std::vector<Model::Run> runs;
  const std::int64_t voxels = volume_of({{}, size});
  for (std::int64_t at = 0; !text.empty(); at += runs.back().high - runs.back().low) {
    const std::int64_t skip = take(std::int64_t{});
    const std::int32_t length = take(std::int32_t{});
    if (skip < 0 || skip >= voxels - at || length < 1 || length > size.y - (at + skip) % size.y) {
      key.fail(fmt::format("run {} of {} leaves its column", runs.size() + 1, key.name()));
    }
    at += skip;
    const auto low = static_cast<std::int32_t>(at % size.y);
    runs.push_back({static_cast<std::int32_t>(at / size.y / size.z),
                    static_cast<std::int32_t>(at / size.y % size.z), low, low + length, take(0.F)});
  }
  return runs;
}

}  // namespace

Value keys_of(const Model& model) {
  Value::Array palette;
  for (const auto& [index, swatch] : model.palette) {
    palette.push_back({{"index", index},
                       {"name", swatch.name},
                       {"base", swatch.base},
                       {"colour", Int3{swatch.colour[0], swatch.colour[1], swatch.colour[2]}}});
  }
  Value table = {{"size", model.size}, {"palette", std::move(palette)}};
  for (const auto& [layer, runs] : model.layers) table[name_of(layer)] = text_of(runs, model.size);
  return table;
}

Model read_model_keys(const Reader& table) {
  Names keys = {"size", "palette"};
  for (const Layer layer : model_layers) keys.push_back(name_of(layer));
  table.allow(keys);
  const auto three = [](const Reader& key, std::int32_t low, std::int32_t high) {
    const std::vector<Reader> items = key.items(3);
    const auto item = [&](int at) {
      return static_cast<std::int32_t>(items[at].integer(low, high));
    };
    return Int3{item(0), item(1), item(2)};
  };
  Model model = {.size = three(table["size"], 1, max_realm_size.x)};
  const auto palette = table.find("palette");
  for (const Reader& entry : palette ? palette->items() : std::vector<Reader>()) {
    entry.allow({"index", "name", "base", "colour"});
    Model::Swatch& swatch =
        model.palette[static_cast<int>(entry["index"].integer(0, Materials::capacity))];
    swatch.name = entry["name"].string();
    if (const auto base = entry.find("base")) swatch.base = base->string();
    if (const auto key = entry.find("colour")) {
      const Int3 colour = three(*key, 0, 255);
      swatch.colour = {std::uint8_t(colour.x), std::uint8_t(colour.y), std::uint8_t(colour.z)};
    }
  }
  for (const Layer layer : model_layers) {
    if (const auto key = table.find(name_of(layer)))
      model.layers[layer] = read_runs(*key, model.size);
  }
  return model;
}

}  // namespace corrie
