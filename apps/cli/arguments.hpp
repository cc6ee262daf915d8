// What the command line asks for.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "corrie/render.hpp"

namespace corrie::cli {

struct RenderRequest {
  enum class Channel : std::uint8_t { colour, flat, depth, segment };

  std::string out;
  Shot shot;
  Channel channel = Channel::colour;
  std::vector<std::string> outlined;  // names or ids
  std::uint64_t frames = 1;
  std::optional<double> every;  // ticks between frames; by default, as they pass in real time
  double frames_a_second = 25;
};

// What is left out is as in ServerOptions.
struct ServeRequest {
  std::optional<std::string> address, token;
  std::optional<std::uint16_t> port;
  std::optional<std::uint64_t> autosave;  // ticks
  std::string config, assets;
  bool paused = false;
};

struct ViewRequest {
  Shot shot = {.height = 800};  // its size is the window's
  double scale = 0;
  std::string token;
};

// The commands that run a world, and then report on it. A file that is not wanted has no name.
struct RunRequest {
  enum class Verb : std::uint8_t { run, export_layers, query, list_flavours, render, serve, view };

  Verb verb = Verb::run;
  std::string source;
  std::vector<std::string> settings;  // KEY=VALUE
  std::optional<std::uint64_t> seed;
  std::optional<double> rain_mm;
  int threads = 0;

  std::optional<std::uint64_t> ticks;
  bool until_rest = false;

  std::optional<std::string> realm;
  bool all_realms = false;          // only `query` has it
  std::vector<std::string> layers;  // LAYER=FILE; only `export` has any
  std::string picture, plot, record, trace, out;
  std::uint64_t autosave = 0;  // ticks
  std::vector<std::string> with;
  std::string where;
  bool json = false, csv = false, toml = false;
  RenderRequest render;
  ServeRequest serve;
  ViewRequest view;
};

// A change to the flavours in a scene's file.
struct FlavourRequest {
  enum class Verb : std::uint8_t { create, copy, set, erase };

  Verb verb = Verb::create;
  std::string scene, flavour, copy;
  std::vector<std::string> settings;  // KEY=VALUE
  std::vector<std::string> unset;
};

struct InfoRequest {
  std::string file;
  bool json = false;
};

struct VerifyRequest {
  std::string file;
  bool json = false;
};

struct ReplayRequest {
  std::string file;
  std::optional<std::uint64_t> to;
  std::optional<std::string> realm;
  int threads = 0;
  bool json = false;
};

// The help, or the version.
struct Reply {
  std::string text;
};

using Request =
    std::variant<RunRequest, FlavourRequest, InfoRequest, VerifyRequest, ReplayRequest, Reply>;

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

Request parse_arguments(int count, const char* const* arguments);

}  // namespace corrie::cli
