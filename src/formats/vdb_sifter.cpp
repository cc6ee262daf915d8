// The layout is that of versions 222 to 224, as openvdb/io/Compression.h and openvdb/tree read it.
#include "formats/vdb_sifter.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cstring>
#include <fstream>
#include <map>
#include <set>

#include "core/reader.hpp"

namespace corrie {
namespace {

class VdbSifter {
 public:
  explicit VdbSifter(const std::filesystem::path& file) : input_(file, std::ios::binary) {
    std::error_code failure;
    size_ = std::filesystem::file_size(file, failure);
    if (failure) throw Error("is a pipe or a device, and a .vdb must be a file");
  }

  std::string run() && {
    pass(8);  // the magic number
    if (const auto version = number<std::uint32_t>(); version < 222 || version > 224) {
      throw Error(fmt::format("has file version {}, and only 222 to 224 can be read", version));
    }
    pass(8);  // the version of the library that wrote it
    has_offsets_ = number<char>() != 0;
    out_.back() = 0;
    pass(36);  // a UUID
    sift_metadata();
    sift_list([&] { return sift_grid(); });
    return std::move(out_);
  }

 private:
  enum Compression : std::uint8_t { zip = 1, active_mask = 2, blosc = 4 };
  struct Mask {
    std::size_t bits = 0, on = 0;
  };

  static void require(bool sound) {
    if (!sound) throw Error("is cut short, or damaged");
  }

  // These three copy what they read to the output. The view is good until the next.
  std::string_view pass(std::uint64_t count) {
    require(count <= size_ - at_);
    at_ += count;
    const std::size_t first = out_.size();
    out_.resize(first + count);
    require(!input_.read(&out_[first], static_cast<std::streamsize>(count)).fail());
    return std::string_view(out_).substr(first);
  }
  template <class T>
  T number() {
    T value{};
    std::memcpy(&value, pass(sizeof value).data(), sizeof value);
    return value;
  }
  std::string text() { return std::string(pass(number<std::uint32_t>())); }

  // A count, and so many items, of which those that say so are kept.
  void sift_list(const auto& sift_item) {
    const std::size_t count_at = out_.size();
    std::uint32_t kept = 0;
    for (auto left = number<std::uint32_t>(); left > 0; --left) {
      const std::size_t start = out_.size();
      if (sift_item()) {
        ++kept;
      } else {
        out_.resize(start);
      }
    }
    std::memcpy(&out_[count_at], &kept, sizeof kept);
  }

  void sift_metadata() {
    halved_ = false;
    sift_list([&] {
      const std::string name = text();
      const std::string type = text();
      const std::string value = text();
      if (name != "is_saved_as_half_float") return type == "string";
      halved_ = value == "\1";
      require(type == "bool" && (halved_ || value == std::string(1, '\0')));
      return true;
    });
  }

  bool sift_grid() {
    static const std::map<std::string, std::size_t> value_bytes = {{"Tree_float_5_4_3", 4},
                                                                   {"Tree_double_5_4_3", 8},
                                                                   {"Tree_int32_5_4_3", 4},
                                                                   {"Tree_vec3s_5_4_3", 12},
                                                                   {"Tree_vec3d_5_4_3", 24}};
    const std::string name = text();
    std::string type = text();
    type.resize(std::min(type.size(), type.rfind("_HalfFloat")));
    const std::string original = text();  // of an instance, which shares its tree
    const std::uint64_t end = number<std::array<std::uint64_t, 3>>()[2];

    const auto known = value_bytes.find(type);
    const bool wanted = known != value_bytes.end() && known->second <= 8;
    if (!wanted && has_offsets_) {
      require(end >= at_ && end <= size_);
      input_.seekg(static_cast<std::streamoff>(at_ = end));
      return false;
    }
    if (known == value_bytes.end()) {
      throw Error(fmt::format("was saved as a stream, in which a grid of {} cannot be passed over",
                              quote(type)));
    }
    require(names_.insert(name).second);
    compression_ = number<std::uint32_t>();
    sift_metadata();
    pass_transform();
    value_bytes_ = stored_bytes_ = known->second;
    halved_ = halved_ && type != "Tree_int32_5_4_3";
    if (halved_) stored_bytes_ = wanted ? 2 : 6;
    if (original.empty()) pass_tree();
    return wanted;
  }

  void pass_transform() {
    static const std::map<std::string, std::size_t> doubles = {
        {"TranslationMap", 3},     {"ScaleMap", 15},  {"UniformScaleMap", 15},
        {"ScaleTranslateMap", 18}, {"AffineMap", 16}, {"UniformScaleTranslateMap", 18},
        {"UnitaryMap", 16}};
    std::string type = text();
    if (type == "NonlinearFrustumMap") {
      pass(8 * sizeof(double));
      type = text();
    }
    require(doubles.contains(type));
    pass(doubles.at(type) * sizeof(double));
  }

  // The nodes from the root down, and then the values of every leaf.
  void pass_tree() {
    require(number<std::int32_t>() == 1);  // buffers in a leaf
    pass(value_bytes_);                    // the background
    const auto [tiles, children] = number<std::array<std::uint32_t, 2>>();
    std::set<std::array<std::int32_t, 3>> corners;
    std::size_t leaves = 0;
    for (std::uint64_t entry = 0; entry < std::uint64_t{tiles} + children; ++entry) {
      const auto corner = number<std::array<std::int32_t, 3>>();
      for (const std::int32_t along : corner) {
        require(along % 4096 == 0);
        if (along < -Reader::far || along >= Reader::far)
          throw Error("has voxels too far from the origin");
      }
      require(corners.insert(corner).second);
      if (entry < tiles) {
        require(pass(value_bytes_ + 1).back() >> 1 == 0);  // whether it is active
      } else {
        leaves += pass_node(5);
      }
    }
    for (; leaves > 0; --leaves) pass_values(pass_mask(3));
  }

  // A node is 2^order children a side. Returns how many leaves are under it.
  std::size_t pass_node(int order) {
    const Mask children = pass_mask(order);
    if (order == 3) return 1;
    pass_values(pass_mask(order));
    std::size_t leaves = 0;
    for (std::size_t child = 0; child < children.on; ++child) leaves += pass_node(order - 1);
    return leaves;
  }

  Mask pass_mask(int order) {
    Mask mask = {.bits = std::size_t{1} << 3 * order};
    for (const char byte : pass(mask.bits / 8)) {
      mask.on += std::popcount(static_cast<unsigned char>(byte));
    }
    return mask;
  }

  // A code says how the inactive values are given: by none, one or two of them, and a mask to
  // choose between two; or in full.
  void pass_values(Mask active) {
    constexpr std::array inactive_values = {0, 0, 1, 0, 1, 2, 0};
    constexpr std::uint8_t first_with_mask = 3, in_full = 6;
    const auto code = number<std::uint8_t>();
    require(code <= in_full);
    pass(inactive_values[code] * value_bytes_);
    if (code >= first_with_mask && code < in_full) pass(active.bits / 8);
    const bool only_active = (compression_ & active_mask) != 0 && code != in_full;
    const std::size_t bytes = (only_active ? active.on : active.bits) * stored_bytes_;
    if (halved_ && bytes == 0) return;

    // A length that is not positive is that of values which were left as they are.
    const auto plain = -static_cast<std::int64_t>(bytes);
    const auto length = (compression_ & (zip | blosc)) != 0 ? number<std::int64_t>() : plain;
    require(length > 0 || length == plain);
    const std::string_view stored = pass(length > 0 ? length : bytes);
    if (length <= 0 || (compression_ & blosc) == 0) return;
    std::array<std::uint32_t, 4> header{};  // Blosc goes by the last of these, not by the length
    require(stored.size() >= sizeof header);
    std::memcpy(header.data(), stored.data(), sizeof header);
    require(header[3] == stored.size());
  }

  std::ifstream input_;
  std::uint64_t size_ = 0, at_ = 0;
  std::string out_;
  bool has_offsets_ = false;
  std::set<std::string> names_;

  // Of the grid that is being read.
  std::uint32_t compression_ = 0;
  bool halved_ = false;
  std::size_t value_bytes_ = 0, stored_bytes_ = 0;
};

}  // namespace

std::string sift_vdb(const std::filesystem::path& file) {
  return VdbSifter(file).run();
}

}  // namespace corrie
