// Everything at once. One world plays a saga from end to end, on one thread, and is never reloaded.
// At intervals a twin goes through one trial after another, and must have its hash at every tick.
//
// CORRIE_SOAK_TICKS and CORRIE_SOAK_SEED choose a longer run, as `./dev soak` does.
#include <gtest/gtest.h>
#include <malloc.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <numeric>
#include <span>

#include "core/function_ref.hpp"
#include "store/load.hpp"
#include "world/saga.hpp"
#include "world/saving.hpp"
#include "world/soak_annals.hpp"
#include "world/state.hpp"

namespace corrie {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t short_run = 1000;  // ticks
constexpr std::uint64_t trial_ticks = 20;
constexpr std::uint64_t most_trials = 1000;  // a longer run leaves gaps between them

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

bool has_failed() {
  return testing::Test::HasFailure();
}

double heap_megabytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

double resident_megabytes() {
  double mapped = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * static_cast<double>(::sysconf(_SC_PAGESIZE)) / 1e6;
}

// Units of each material over terrain, pieces and grains, but for what fire can take.
std::map<MaterialId, Total> count_solid(const World& world) {
  std::map<MaterialId, Total> units;
  for (const RealmId id : world.realms()) {
    const RealmView realm = world.realm(id);
    if (realm.size() == Int3{}) continue;
    const auto materials = realm.layer(Layer::material, realm.bounds()).values();
    const auto solid = realm.layer(Layer::solid, realm.bounds()).values();
    std::int64_t voxels = 0;
    for (std::size_t at = 0; at < solid.size(); ++at) {
      if (solid[at] == 0) continue;
      units[static_cast<MaterialId>(materials[at])] += solid[at];
      ++voxels;
    }
    EXPECT_EQ(voxels, realm.summary().solid_voxels);
  }
  world.entities().query().each([&](const Grain& grain) { units[grain.material] += grain.solid; });
  world.entities().query().each([&](const PieceVoxels& piece) {
    for (const VoxelBox& box : piece.boxes) {
      const Int3 size = box.high - box.low;
      units[box.material] += Total{box.solid} * size.x * size.y * size.z;
    }
  });
  units.erase(material::wood);
  return units;
}

class Soak {
 public:
  Soak(std::uint64_t ticks, std::uint64_t seed, const SagaOptions& options)
      : ticks_(ticks), seed_(seed), saga_(seed, options) {
    fs::create_directories(folder_);
    store_columns_on_disk(world_);
    // So short a log fills many times over, even in a short run.
    world_.keep_history({.snapshot_every = 50, .check_every = 10, .max_log_bytes = 64 << 10});
    save_.emplace(file_);
  }
  Soak(const Soak&) = delete;
  Soak& operator=(const Soak&) = delete;
  ~Soak() {
    save_.reset();
    fs::remove_all(folder_);
  }

  void run() {
    constexpr std::array trials = {&Soak::on_threads, &Soak::from_a_file, &Soak::without_caches,
                                   &Soak::through_a_rewind, &Soak::counting_solid};
    const std::uint64_t period = std::max(trial_ticks, ticks_ / most_trials);
    for (std::size_t round = 0; !is_over() && !has_failed(); ++round) {
      SCOPED_TRACE(testing::Message() << "seed " << seed_ << ", from tick " << world_.tick());
      const World start = world_.fork();
      lead();
      (this->*trials.at(round % trials.size()))(start);
      // The world has gone on, and so has a twin, from the pages that they shared with this.
      EXPECT_EQ(through_bytes(start).hash(), hashes_.front()) << "a fork has changed";
      while (world_.tick() < std::min(start.tick() + period, ticks_) && !has_failed()) {
        annals_.is_complete() ? saga_.play(world_, 1) : play_watched();
        if (world_.tick() % trial_ticks == 0) check_ledgers(world_);
      }
      note_memory();
    }
    if (has_failed() || ticks_ < short_run) return;
    check_coverage();
    check_memory();
  }

 private:
  // A short run goes on for a while, if it must, until it has seen everything.
  [[nodiscard]] bool is_over() const {
    const bool is_enough = annals_.is_complete() || ticks_ < short_run;
    return world_.tick() >= (is_enough ? ticks_ : std::max(ticks_, 10 * short_run));
  }

  void play_watched() {
    const World before = world_.fork();
    saga_.play(world_, 1);
    annals_.compare(before, world_);
    annals_.note("the log forgot its past", world_.earliest_tick() > before.earliest_tick());
  }

  // Plays the ticks of a trial first, and notes what the twin must do.
  void lead() {
    hashes_ = {world_.hash()};
    for (std::uint64_t tick = 0; tick < trial_ticks && !has_failed(); ++tick) {
      play_watched();
      hashes_.push_back(world_.hash());
      check_ledgers(world_);
    }
  }

  void follow(World twin, FunctionRef<void(World&)> play_a_tick) {
    ASSERT_EQ(twin.hash(), hashes_.front());
    for (std::size_t tick = 1; tick < hashes_.size(); ++tick) {
      play_a_tick(twin);
      ASSERT_EQ(twin.hash(), hashes_[tick])
          << "the twin differs at tick " << twin.tick() << ", in " << difference(twin);
    }
    // What is counted from the state must agree too.
    EXPECT_EQ(twin.water_ledger(), world_.water_ledger());
    EXPECT_EQ(twin.energy_ledger(), world_.energy_ledger());
    EXPECT_EQ(twin.biomass_ledger(), world_.biomass_ledger());
    EXPECT_EQ(twin.at_rest(), world_.at_rest());
  }
  void follow(World twin) {
    follow(std::move(twin), [&](World& it) { saga_.play(it, 1); });
  }

  [[nodiscard]] std::string difference(const World& twin) const {
    World then = world_;
    then.rewind(twin.tick());
    const Value ours = check_of(then);
    const Value theirs = check_of(twin);
    const auto left = unpack<std::uint32_t>(Reader(ours, "a check"));
    const auto right = unpack<std::uint32_t>(Reader(theirs, "a check"));
    for (std::size_t part = 1; part < state_parts.size(); ++part) {
      if (left[part] != right[part]) return state_parts.at(part);
    }
    return state_parts[0];
  }

  // A save holds no cache, nor even the hash of a page, and no world shares one with another. So
  // this drops them all, those yet to be written included.
  static World through_bytes(World world) {
    world.keep_history({.enabled = false});
    MemoryArchive archive;
    World bare = restore_world(archive, archive_world(world, archive), lucky_schema(), 1);
    bare.keep_history({.enabled = false});
    bare.add_system(gamble());
    return bare;
  }

  void on_threads(const World& start) {
    World twin = start;
    twin.set_threads(std::array{2, 3, 8}.at(start.tick() % 7 % 3));
    follow(std::move(twin));
  }

  // Each save is written over the last, while the world runs on.
  void from_a_file(const World& start) {
    save_->save_in_background(start);
    follow(start);
    save_->wait();
    EXPECT_TRUE(verify_save(file_).warnings.empty());
    World loaded = load_world(file_, {.schema = lucky_schema(), .threads = 2});
    loaded.add_system(gamble());
    EXPECT_EQ(loaded.earliest_tick(), start.earliest_tick());
    const bool replays = ++saves_ % 4 == 0;
    annals_.note("a save was replayed", replays);
    if (replays) follow(loaded.replay());
    follow(std::move(loaded));
  }

  // Every other time, they also go between a tick and its commands.
  void without_caches(const World& start) {
    follow(start, [&](World& twin) {
      const bool midway = twin.tick() % 2 == 0;
      if (!midway) twin = through_bytes(twin);
      saga_.prompt(twin);
      if (midway) twin = through_bytes(twin);
      Saga::advance(twin);
    });
  }

  // The log lacks the commands that were refused, so this also shows that they changed nothing.
  void through_a_rewind(const World& start) {
    World twin = world_;
    const bool reachable = twin.earliest_tick() <= start.tick();
    annals_.note("the world was rewound", reachable);
    if (!reachable) return;
    twin.rewind(start.tick());
    twin.prune();
    follow(std::move(twin));
  }

  // Only a command makes or destroys solid.
  void counting_solid(const World& start) {
    follow(start, [&](World& twin) {
      saga_.prompt(twin);
      if (state_of(twin).schedule.entries().contains(twin.tick())) return Saga::advance(twin);
      const std::map<MaterialId, Total> before = count_solid(twin);
      Saga::advance(twin);
      EXPECT_EQ(count_solid(twin), before) << "at tick " << twin.tick();
    });
  }

  static void check_ledgers(const World& world) {
    for (const RealmId id : world.realms()) {
      const RealmView realm = world.realm(id);
      SCOPED_TRACE(testing::Message() << realm.name() << " at tick " << world.tick());
      EXPECT_TRUE(realm.water_ledger().balances());
      EXPECT_TRUE(realm.energy_ledger().balances());
      EXPECT_TRUE(realm.biomass_ledger().balances());
    }
  }

  void check_coverage() {
    for (const auto& [what, count] : annals_.counts()) {
      if (is_long())
        std::printf("%9s times, %s\n", to_string(count).c_str(), std::string(what).c_str());
      EXPECT_GT(count, 0U) << "it was never seen that " << what;
    }
  }

  void note_memory() {
    heaps_.push_back(heap_megabytes());
    if (!is_long() || world_.tick() < ticks_ / 20 * (reports_ + 1)) return;
    ++reports_;
    std::printf("tick %9s  hash %016jx  heap %6.1f MB  resident %6.1f MB  save %5.2f MB\n",
                to_string(world_.tick()).c_str(), std::uintmax_t{world_.hash()}, heaps_.back(),
                resident_megabytes(),
                fs::exists(file_) ? static_cast<double>(fs::file_size(file_)) / 1e6 : 0);
    std::fflush(stdout);
  }

  // The world swells and shrinks, so means are compared. The first quarter warms it up.
  void check_memory() const {
    constexpr std::uint64_t enough = 100'000;  // ticks, for the means to be steady
    if (ticks_ < enough) return;
    const auto mean_of_quarter = [&](std::size_t quarter) {
      const auto part = std::span(heaps_).subspan(heaps_.size() / 4 * quarter, heaps_.size() / 4);
      return std::accumulate(part.begin(), part.end(), 0.) / static_cast<double>(part.size());
    };
    std::printf("mean heap by quarter: %.2f, %.2f, %.2f and %.2f MB\n", mean_of_quarter(0),
                mean_of_quarter(1), mean_of_quarter(2), mean_of_quarter(3));
    if (mean_of_quarter(1) == 0) GTEST_SKIP() << "this allocator does not tell of its heap";
    EXPECT_LE(mean_of_quarter(3), 1.2 * mean_of_quarter(1));
  }

  [[nodiscard]] bool is_long() const { return ticks_ > short_run; }

  std::uint64_t ticks_, seed_;
  Saga saga_;
  World world_ = saga_.begin();
  fs::path folder_ = fs::path(testing::TempDir()) / ("corrie-soak-" + std::to_string(::getpid()));
  fs::path file_ = folder_ / "soak.corrie";
  std::optional<SaveFile> save_;

  std::vector<std::uint64_t> hashes_;  // before the trial's first tick, and after each
  Annals annals_;
  std::vector<double> heaps_;
  std::uint64_t saves_ = 0, reports_ = 0;
};

TEST(Soak, EverythingAtOnceKeepsItsLedgersAndItsHash) {
  const std::uint64_t ticks = setting("CORRIE_SOAK_TICKS", short_run);
  // Ticks that follow commands cost the most, so a very long run gives them less often.
  const int calm = static_cast<int>(std::clamp<std::uint64_t>(ticks / 100'000, 1, 8));
  Soak(ticks, setting("CORRIE_SOAK_SEED", 1), {.size = {40, 18, 14}, .streams = true, .calm = calm})
      .run();
}

// The water shares out no fewer than five tiles, and here the ground is a border of chunks.
TEST(Soak, SoDoesAWorldOfManyChunks) {
  Soak(200, setting("CORRIE_SOAK_SEED", 1), {.size = {72, 42, 40}}).run();
}

}  // namespace
}  // namespace corrie
