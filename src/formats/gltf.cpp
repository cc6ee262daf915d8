#include "formats/gltf.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "corrie/appearance.hpp"
#include "corrie/world.hpp"
#include "formats/gltf_model.hpp"
#include "formats/input_file.hpp"
#include "formats/strings.hpp"

namespace corrie {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_bytes = 1 << 29;
constexpr std::string_view own_file = "";  // the key of the model itself, among those that it names
constexpr std::array<std::string_view, 5> known_extensions = {
    "KHR_materials_emissive_strength", "KHR_materials_transmission", "KHR_materials_unlit",
    "KHR_mesh_quantization", "KHR_texture_transform"};

// Gives the bytes of a file that the model names, or null.
using Shelf = std::function<const Value*(const std::string& name)>;

tinygltf::FsCallbacks callbacks_for(Shelf& shelf) {
  return {[](const std::string& name, void* from) {
            return (*static_cast<Shelf*>(from))(name) != nullptr;
          },
          [](const std::string& name, void* /*from*/) { return name; },
          [](std::vector<unsigned char>* into, std::string* /*error*/, const std::string& name,
             void* from) {
            const auto* const bytes = (*static_cast<Shelf*>(from))(name)->get_if<std::string>();
            if (bytes != nullptr) into->assign(bytes->begin(), bytes->end());
            return bytes != nullptr;
          },
          nullptr, &shelf};
}

// Images are decoded later, once the buffer view that one lies in has been checked.
bool keep_encoded(tinygltf::Image* image, int /*number*/, std::string* /*error*/,
                  std::string* /*warning*/, int /*width*/, int /*height*/,
                  const unsigned char* bytes, int size, void* /*user*/) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

// Returns its JSON. tinygltf lets the second chunk run eight bytes past the end.
std::string_view check_container(std::string_view bytes) {
  if (bytes.empty()) throw Error("is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    throw Error("is a Git LFS pointer, and not the model; run git lfs pull");
  }
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    throw Error("is in UTF-16, and glTF must be UTF-8; save it as that");
  }
  if (!bytes.starts_with("glTF")) return bytes;
  const auto word_at = [&](std::size_t at) -> std::size_t {
    std::uint32_t word = 0;
    if (at + sizeof word <= bytes.size()) std::memcpy(&word, &bytes[at], sizeof word);
    return word;
  };
  constexpr std::size_t json_start = 20, chunk_header = 8;
  const std::size_t json_end = json_start + word_at(12), length = word_at(8);
  if (const std::size_t version = word_at(4); version != 2 && bytes.size() >= json_start) {
    throw Error(fmt::format("is glTF {}, and only 2 can be read", version));
  }
  const std::size_t end =
      json_end < length ? json_end + chunk_header + word_at(json_end) : json_end;
  if (std::max(length, end) > bytes.size()) {
    throw Error(fmt::format("is cut short: it has {} of its {} bytes", bytes.size(),
                            length > bytes.size() ? length : end));
  }
  return bytes.substr(json_start, json_end - json_start);
}

// tinygltf copies "extras" and extensions by recursion.
void check_nesting(std::string_view json) {
  constexpr int deepest = 256;
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char letter = json[at];
    if (letter == '\\') ++at;
    if (letter == '"') quoted = !quoted;
    if (quoted) continue;
    if (letter == ']' || letter == '}') --depth;
    if ((letter == '[' || letter == '{') && ++depth > deepest) throw Error("is nested too deeply");
  }
}

mesh::Model parse(const std::string& bytes, Shelf shelf, std::set<std::string>& warnings) {
  check_nesting(check_container(bytes));
  tinygltf::TinyGLTF parser;
  parser.SetFsCallbacks(callbacks_for(shelf));
  parser.SetImageLoader(keep_encoded, nullptr);
  tinygltf::Model file;
  std::string error, ignored;
  const auto size = static_cast<unsigned>(bytes.size());
  const bool parsed =
      bytes.starts_with("glTF")
          ? parser.LoadBinaryFromMemory(&file, &error, &ignored,
                                        reinterpret_cast<const unsigned char*>(bytes.data()), size)
          : parser.LoadASCIIFromString(&file, &error, &ignored, bytes.data(), size, "");
  for (const std::string& extension : file.extensionsRequired) {
    if (std::ranges::count(known_extensions, extension) == 0) {
      throw Error(fmt::format("needs the extension {}; export it without that", extension));
    }
  }
  if (const std::string& version = file.asset.version; !version.empty() && version[0] != '2') {
    throw Error(fmt::format("is glTF {:.8}, and only 2 can be read", version));
  }
  if (!parsed)
    throw Error("is not valid glTF: " +
                error.substr(0, std::min<std::size_t>(error.find('\n'), 200)));
  mesh::Model model = model_of(file, warnings);
  for (const mesh::mat4& node : mesh::pose_nodes(model)) {
    if (!std::isfinite(glm::length(node * mesh::vec4(1))))
      throw Error("a node lies beyond what a float can hold");
  }
  return model;
}

// tinygltf decodes a URI as if it were a form's, in which "+" stands for a space.
std::optional<fs::path> find_beside(const fs::path& model, std::string name) {
  std::error_code unreadable;
  if (!fs::exists(path_in(model.parent_path(), name), unreadable))
    std::ranges::replace(name, ' ', '+');
  const fs::path file = path_in(model.parent_path(), name);
  return fs::is_regular_file(file, unreadable) ? std::optional(file) : std::nullopt;
}

template <class Job>
auto blaming_file(const std::string& name, const Job& job) {
  try {
    return job();
  } catch (const std::runtime_error& error) {
    throw Error(fmt::format("{}: {}", name, error.what()));
  } catch (const std::logic_error& error) {
    throw Error(fmt::format("{}: is not valid glTF: {}", name, error.what()));
  }
}

}  // namespace

bool is_gltf(const fs::path& file) {
  return extension_of(file) == ".gltf" || extension_of(file) == ".glb";
}

PackedModel pack_model(const fs::path& file) {
  std::string bytes = read_bytes(file, most_bytes);
  return blaming_file(file.string(), [&] {
    PackedModel packed;
    const auto from_disk = [&](const std::string& name) -> const Value* {
      const std::optional<fs::path> found = find_beside(file, name);
      if (!found) return nullptr;
      if (packed.files.find(name) == nullptr) packed.files[name] = read_bytes(*found, most_bytes);
      return packed.files.find(name);
    };
    std::set<std::string> warnings;
    packed.model = parse(bytes, from_disk, warnings);
    packed.files[own_file] = std::move(bytes);
    for (const std::string& warning : warnings)
      packed.warnings.push_back(file.string() + ": " + warning);
    return packed;
  });
}

mesh::Model unpack_model(const Value& files, const std::string& name) {
  return blaming_file(name, [&] {
    const Value* const own = files.find(own_file);
    if (own == nullptr || own->get_if<std::string>() == nullptr) throw Error("is not a model");
    std::set<std::string> warnings;
    return parse(
        *own->get_if<std::string>(), [&](const std::string& other) { return files.find(other); },
        warnings);
  });
}

const Value* packed_model_in(const Value& notes, std::string_view name) {
  const Value* const models = notes.find("models");
  return models != nullptr ? models->find(name) : nullptr;
}

void keep_models(World& world, Value::Table models) {
  const Value* const known = world.notes().find("models");
  Value all = known != nullptr ? *known : Value::table();
  for (Value::Member& model : models) all[model.key] = std::move(model.value);
  world.set_note("models", std::move(all));
}

std::vector<std::string> add_model(World& world, const std::string& name, const fs::path& file) {
  PackedModel packed = pack_model(file);
  keep_models(world, {{name, std::move(packed.files)}});
  return std::move(packed.warnings);
}

}  // namespace corrie
