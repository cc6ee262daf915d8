#include "fracture/loads.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <utility>

#include "voxel/boxes.hpp"
#include "voxel/matter.hpp"

namespace corrie {
namespace {

constexpr std::size_t most_posts = 1 << 16;
constexpr int ground_reach = 16;
constexpr double as_bad_as_the_worst = 0.99;
constexpr int unreached = std::numeric_limits<int>::max();
constexpr std::array<Int3, 4> sideways = {{{-1, 0, 0}, {1, 0, 0}, {0, 0, -1}, {0, 0, 1}}};

struct Post {
  std::int32_t x = 0, z = 0, low = 0, high = 0;
  bool footed = false;
  bool explored = false;     // all that it touches is in `beside`
  int ground = unreached;    // columns from the nearest post that hangs or was edited
  int distance = unreached;  // from the nearest that holds
  std::vector<Post*> beside;

  // From the bottom up. They are read when they are first needed.
  std::vector<double> loads;  // kg that enter at each voxel, its own among them
  std::vector<float> capacities;
  std::vector<bool> in_a_section;
  double moment = 0;  // kg m

  [[nodiscard]] bool has(std::int32_t y) const { return y >= low && y < high; }
  [[nodiscard]] bool holds() const { return footed || !explored; }
};

// The levels that two posts share.
Region::Run contact(const Post& a, const Post& b) {
  return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

class Structure {
 public:
  Structure(const Terrain& terrain, const Box& near) : terrain_(terrain) {
    gather(grown(near, 1).clipped(terrain.bounds()));
    pass_loads_on();
    for (Post* post : posts_) check_sections(*post);
  }

  [[nodiscard]] std::vector<Int3> weakest() const {
    double worst = 0;
    for (const auto& [stress, at] : failures_) worst = std::max(worst, stress);
    std::vector<Int3> voxels;
    for (const auto& [stress, at] : failures_) {
      if (stress >= worst * as_bad_as_the_worst) voxels.push_back(at);
    }
    std::ranges::sort(voxels);
    voxels.erase(std::unique(voxels.begin(), voxels.end()), voxels.end());
    return voxels;
  }

 private:
  [[nodiscard]] bool resident(Int3 at) const {
    return !terrain_.bounds().contains(at) ||
           terrain_.resident(at.x / chunk_side, at.z / chunk_side);
  }

  std::vector<Post>& column(Int3 at) {
    const auto [found, is_new] = columns_.try_emplace({at.x, at.z});
    std::vector<Post>& posts = found->second;
    if (!is_new || !terrain_.bounds().contains(at)) return posts;
    const Stack* stack = terrain_.matter().stack(StackKey::of(at));
    for (std::int32_t base = 0; stack != nullptr && base < stack->height(); base += block_side) {
      const Block block = block_at(stack->chunk(base), {at.x, base, at.z});
      for (std::int32_t y = base; y < base + block_side && !block.blank(); ++y) {
        const Word matter = block[word_index({at.x, y, at.z})];
        if (matter == 0) continue;
        if (posts.empty() || posts.back().high != y) posts.push_back({at.x, at.z, y});
        posts.back().high = y + 1;
        posts.back().footed |= y == 0 || material_in(matter) == material::bedrock;
      }
    }
    return posts;
  }

  void gather(const Box& box) {
    std::deque<Post*> open;
    const auto reach = [&](Post& post, int ground) {
      if (ground >= post.ground) return;
      if (post.ground == unreached) posts_.push_back(&post);
      post.ground = ground;
      if (ground < ground_reach) open.push_back(&post);
    };
    for (std::int32_t x = box.low.x; x < box.high.x && columns_.size() < most_posts; ++x) {
      for (std::int32_t z = box.low.z; z < box.high.z; ++z) {
        for (Post& post : column({x, 0, z})) {
          if (post.low < box.high.y && post.high > box.low.y) reach(post, 0);
        }
      }
    }
    for (; !open.empty() && posts_.size() < most_posts; open.pop_front()) {
      Post& post = *open.front();
      if (post.beside.empty()) explore(post);
      for (Post* next : post.beside) reach(*next, next->footed ? post.ground + 1 : 0);
    }
  }

  void explore(Post& post) {
    post.explored = true;
    for (const Int3 step : sideways) {
      const Int3 at = Int3{post.x, 0, post.z} + step;
      if (!resident(at)) post.explored = false;
      for (Post& next : column(at)) {
        if (next.low < post.high && next.high > post.low) post.beside.push_back(&next);
      }
    }
  }

  Post& weighed(Post& post) const {
    if (!post.loads.empty()) return post;
    const Box box = {{post.x, post.low, post.z}, {post.x + 1, post.high, post.z + 1}};
    post.capacities.resize(post.high - post.low);
    terrain_.read<float>(Layer::mass, box, post.capacities);
    post.loads.assign(post.capacities.begin(), post.capacities.end());
    terrain_.read<float>(Layer::load_capacity, box, post.capacities);
    return post;
  }

  // From the posts that are furthest from a support, inwards.
  void pass_loads_on() {
    std::vector<Post*> order;
    for (Post* post : posts_) {
      if (post->holds()) post->distance = 0;
    }
    for (Post* post : posts_) {
      if (post->holds() || std::ranges::none_of(post->beside, &Post::holds)) continue;
      post->distance = 1;
      order.push_back(post);
    }
    for (std::size_t next = 0; next < order.size(); ++next) {
      for (Post* post : order[next]->beside) {
        if (post->distance != unreached) continue;
        post->distance = order[next]->distance + 1;
        order.push_back(post);
      }
    }
    for (auto post = order.rbegin(); post != order.rend(); ++post) hang(weighed(**post));
  }

  void hang(Post& post) {
    const double side = terrain_.voxel_size();
    double weight = 0;
    for (const double load : post.loads) weight += load;
    const double moment = post.moment + weight * side / 2;

    std::vector<Post*> supports;
    double area = 0;      // in voxels
    double strength = 0;  // the sum of capacity * w h^2 / 6
    for (Post* next : post.beside) {
      if (next->distance >= post.distance) continue;
      supports.push_back(next);
      const auto [low, high] = contact(post, *next);
      area += high - low;
      for (std::int32_t y = low; y < high; ++y) {
        strength += post.capacities[y - post.low] * side * side * side * (high - low) / 6;
      }
    }
    for (Post* next : supports) {
      const auto [low, high] = contact(post, *next);
      const double share = (high - low) / area;
      weighed(*next).loads[low - next->low] += weight * share;
      post.loads[low - post.low] -= weight * share;
      next->moment += (moment + weight * side / 2) * share;
      for (std::int32_t y = low; y < high; ++y) check(moment, strength, {post.x, y, post.z});
    }
  }

  void check_sections(Post& post) {
    if (!post.explored || post.distance == unreached) return;
    for (std::int32_t y = post.low; y < post.high; ++y) {
      const auto at_this_level = [&](const Post* next) { return next->has(y); };
      const bool bare = std::ranges::count_if(post.beside, at_this_level) < std::ssize(sideways);
      if (bare && claim(post, y)) check_section(post, y);
    }
  }

  static bool claim(Post& post, std::int32_t y) {
    post.in_a_section.resize(post.high - post.low);
    if (post.in_a_section[y - post.low]) return false;
    post.in_a_section[y - post.low] = true;
    return true;
  }

  void check_section(Post& first, std::int32_t y) {
    std::vector<Post*> section = {&first};
    for (std::size_t next = 0; next < section.size(); ++next) {
      for (Post* post : section[next]->beside) {
        if (post->has(y) && claim(*post, y)) section.push_back(post);
      }
    }
    if (!std::ranges::all_of(section, &Post::explored)) return;
    double weight = 0;
    double strength = 0;
    for (Post* post : section) {
      const auto level = static_cast<std::size_t>(y - weighed(*post).low);
      for (std::size_t above = level + 1; above < post->loads.size(); ++above) {
        weight += post->loads[above];
      }
      strength += post->capacities[level] * terrain_.voxel_size() * terrain_.voxel_size();
    }
    for (const Post* post : section) check(std::abs(weight), strength, {post->x, y, post->z});
  }

  // Bedrock never gives way. The least strength keeps rounding from crushing what has none.
  void check(double load, double strength, Int3 at) {
    const double stress = load / std::max(strength, 1e-6);
    if (stress > 1 && material_in(terrain_.matter().get(at)) != material::bedrock) {
      failures_.emplace_back(stress, at);
    }
  }

  const Terrain& terrain_;
  std::map<std::pair<std::int32_t, std::int32_t>, std::vector<Post>> columns_;
  std::vector<Post*> posts_;  // those that were reached, in that order
  std::vector<std::pair<double, Int3>> failures_;
};

}  // namespace

std::vector<Int3> overloaded(const Terrain& terrain, const Box& near) {
  return Structure(terrain, near).weakest();
}

}  // namespace corrie
