// What Corrie writes, as GDAL and xmllint read it.
#include <cmath>
#include <limits>

#include "formats/files.hpp"
#include "formats/map_writers.hpp"
#include "formats/output_file.hpp"
#include "formats/recording.hpp"
#include "formats/terrain_import.hpp"

namespace corrie {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr float outside = std::numeric_limits<float>::quiet_NaN();

class MapFile : public InScratchFolder {
 protected:
  using Writer = void (*)(const ColumnMap&, const Georeference&, const std::filesystem::path&);
  static constexpr std::array<std::pair<const char*, Writer>, 2> writers = {
      {{"out.tif", write_geotiff}, {"out.asc", write_ascii_grid}}};

  static std::vector<float> cells_of(std::string_view file) {
    translate(fmt::format("-of ENVI -ot Float32 {} cells.raw", file));
    return values_in<float>(contents("cells.raw"));
  }

  // The corners in degrees too, if the file's coordinate system is known.
  static std::string corners_of(std::string_view file) {
    return shell(fmt::format("gdalinfo {} | grep -E '^(Upper Left|Lower Right)'", file));
  }
};

TEST_F(MapFile, EveryBitOfEveryValueSurvivesAndOutsideIsNoData) {
  ColumnMap map{700, 300};
  for (int i = 0; i < 700 * 300; ++i) {
    map.values.push_back(std::ldexp(static_cast<float>(i % 977) / 7 - 30, -(i % 23)));
  }
  std::vector<float> expected = map.values;
  for (const int i : {0, 699, 700 * 300 - 1}) {
    map.values[i] = outside;
    expected[i] = -9999;
  }
  for (const auto& [file, write] : writers) {
    write(map, {}, file);
    EXPECT_TRUE(cells_of(file) == expected) << file;
    EXPECT_THAT(shell(fmt::format("gdalinfo {}", file)),
                AllOf(HasSubstr("Size is 700, 300"), HasSubstr("NoData Value=-9999")));
  }
}

TEST_F(MapFile, AnOceanTrenchIsNotTakenForNoData) {
  for (const auto& [file, write] : writers) {
    write({3, 1, {-9999, outside, -10001}}, {}, file);
    EXPECT_THAT(shell(fmt::format("gdalinfo -stats {}", file)),
                HasSubstr("Minimum=-10001.000, Maximum=-9999.000, Mean=-10000.000"));
  }
}

TEST_F(MapFile, LiesWhereItsTerrainLayEvenWhenResampled) {
  put_raw("in", 40, 20, [](int x, int z) { return x + z; });
  for (const char* place : {
           "-a_srs EPSG:32611 -a_ullr 400000 3800600 401200 3800000",
           "-a_srs EPSG:2229 -a_ullr 6400000 1900200 6400400 1900000",
           "-a_srs EPSG:32611 -a_ullr 400000 3800300 400400 3800000",
           "-a_srs EPSG:4326 -a_ullr 10 0.010067395 10.02 0",
       }) {
    translate(fmt::format("{} in.raw in.tif", place));
    const ImportedTerrain terrain = import_terrain("in.tif");
    const Heightfield& field = terrain.heightfield;
    const ColumnMap map{field.columns, field.rows, std::vector<float>(field.heights.size())};
    for (const auto& [file, write] : writers) {
      write(map, terrain.georeference, file);
      EXPECT_EQ(corners_of(file), corners_of("in.tif")) << place << ' ' << file;
    }
  }
}

TEST_F(MapFile, AnUnregisteredSystemStaysInATiffAndLeavesAGridNoStalePrj) {
  put_raw("in", 1, 1, [](int, int) { return 0; });
  translate("-a_srs '+proj=laea +lat_0=47 +lon_0=9 +datum=WGS84' -a_ullr 0 9 9 0 in.raw in.tif");
  const Georeference place = import_terrain("in.tif").georeference;
  write_geotiff({1, 1, {0}}, place, "out.tif");
  EXPECT_EQ(corners_of("out.tif"), corners_of("in.tif"));

  write_ascii_grid({1, 1, {0}}, {.system = {.epsg = 32611}}, "out.asc");
  EXPECT_THAT(contents("out.prj"), HasSubstr("UTM_Zone_11N"));
  write_ascii_grid({1, 1, {0}}, place, "out.asc");
  EXPECT_FALSE(std::filesystem::exists("out.prj"));
}

TEST_F(MapFile, APngSpansItsGreysAndSaysWhatTheyStandFor) {
  EXPECT_EQ(write_grey_png({3, 1, {100, 120, 200}}, false, "m", "out.png"),
            "black is 100 m and white is 200 m");
  EXPECT_THAT(cells_of("out.png"), ElementsAre(0, 13107, 65535));
  EXPECT_THAT(shell("gdalinfo out.png"), HasSubstr("black is 100 m and white is 200 m"));

  write_grey_png({2, 1, {1, 5}}, true, "m", "out.png");
  EXPECT_THAT(cells_of("out.png"), ElementsAre(13107, 65535));

  write_grey_png({3, 1, {0, outside, 5}}, true, "m", "out.png");
  EXPECT_THAT(cells_of("out.png"), ElementsAre(1, 0, 65535));
  EXPECT_THAT(shell("gdalinfo out.png"), HasSubstr("NoData Value=0"));
}

using Output = InScratchFolder;

TEST_F(Output, AFileThatIsNotFinishedLeavesTheOldOneAndNothingElse) {
  put("old.txt", "old");
  OutputFile("old.txt").write("new");
  check_writable("other.txt");
  EXPECT_EQ(contents("old.txt"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator("."), {}), 1);
  EXPECT_THAT(refusal([] {
                write_geotiff({1, 1, {0}}, {}, "nowhere/a.tif");
              }),
              StartsWith("nowhere/a.tif: "));
}

TEST_F(Output, AFileThatNoDiskCouldHoldIsRefusedBeforeItIsWritten) {
  EXPECT_THAT(refusal([] { OutputFile("a.npy").expect(500'000'000'000'000); }),
              StartsWith("a.npy: would take 500000.0 GB"));
  EXPECT_TRUE(std::filesystem::is_empty("."));
}

TEST_F(Output, StandardOutputIsAddedToEvenWhenItIsAFile) {
  testing::internal::CaptureStdout();
  write_text_file("/dev/stdout", "one ");
  write_text_file("/dev/stdout", "two");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "one two");
}

class Ledgers : public InScratchFolder {
 protected:
  static Recording record(std::uint64_t first, std::uint64_t ticks, std::uint64_t planned) {
    Recording recording(planned);
    for (std::uint64_t tick = first; tick <= first + ticks; ++tick) {
      const Total water = Total{full_voxel} * (tick - first);
      if (!recording.wants(tick) && tick < first + ticks) continue;
      recording.add({tick, {.liquid = water, .added = water}});
    }
    return recording;
  }

  static std::string find(std::string_view path) {
    const std::string found = shell(fmt::format("xmllint --xpath \"string({})\" plot.svg", path));
    return found.substr(0, found.find_last_not_of('\n') + 1);
  }
};

TEST_F(Ledgers, ARunOfAnyLengthKeepsEvenSamplesAndBothEnds) {
  for (const std::uint64_t ticks : {0, 7, 499, 500, 1000, 1999, 100'003}) {
    for (const std::uint64_t planned : {std::uint64_t{0}, ticks}) {
      const Recording recording = record(13, ticks, planned);
      const auto samples = recording.samples();
      EXPECT_LE(samples.size(), Recording::capacity);
      EXPECT_GT(samples.size(), std::min<std::uint64_t>(ticks, Recording::capacity / 3));
      EXPECT_EQ(samples.front().tick, 13);
      EXPECT_EQ(samples.back().tick, 13 + ticks);
      for (std::size_t i = 2; i + 1 < samples.size(); ++i) {
        ASSERT_EQ(samples[i].tick - samples[i - 1].tick, samples[1].tick - samples[0].tick);
      }
    }
  }
}

TEST_F(Ledgers, TheTableIsExactBeyondSixtyFourBits) {
  Recording recording;
  recording.add({5, {Total{1} << 70, 2, 3, 4, 5}, {-(Total{1} << 64), 7, 8, 9}});
  write_csv(recording, "a.csv");
  EXPECT_EQ(contents("a.csv"),
            "tick,water_liquid,water_vapour,water_bound,water_added,water_removed,"
            "energy_stored,energy_latent,energy_added,energy_removed\n"
            "5,1180591620717411303424,2,3,4,5,-18446744073709551616,7,8,9\n");
}

TEST_F(Ledgers, ThePlotsLineEndsLevelWithItsValueOnTheAxis) {
  write_plot(record(0, 100, 100), "plot.svg", "", 2);  // a hundred voxels of 8 m^3
  const std::string chart = "//*[name()='g'][1]/*";
  EXPECT_THAT(find(chart + "[1]"), HasSubstr("Water in the world  m³"));
  EXPECT_NEAR(std::stod(find(chart + "[name()='circle'][1]/@cy")),
              std::stod(find(chart + "[text()='800']/@y")), 5);
}

TEST_F(Ledgers, ThePlotKeepsItsTitleAsTextAndOwnsUpToALeak) {
  Recording recording = record(0, 0, 0);
  write_plot(recording, "plot.svg", "<b>Mongón</b> & \xff\x01", 1);
  EXPECT_EQ(find("//*[name()='title']"), "<b>Mongón</b> & \ufffd\ufffd");
  EXPECT_THAT(contents("plot.svg"), AllOf(HasSubstr("balance to the unit"), Not(HasSubstr("nan"))));

  recording.add({9, {.liquid = 1}});
  write_plot(recording, "plot.svg", "", 1);
  EXPECT_THAT(contents("plot.svg"), HasSubstr("The water ledger does not balance at tick 9."));
}

}  // namespace
}  // namespace corrie
