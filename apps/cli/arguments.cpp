#include "arguments.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <charconv>
#include <cmath>
#include <sstream>

#include "core/text.hpp"
#include "corrie/error.hpp"
#include "formats/strings.hpp"
#include "options.hpp"

namespace corrie::cli {
namespace {

constexpr std::uint64_t max_threads = 1024;
constexpr const char* source_help =
    "A scene (.toml, .json), a terrain file (.tif, .png, .asc, .hgt),\na voxel file (.vox, .vdb), "
    "a model (.gltf, .glb), a saved world (.corrie),\n"
    "demo:valley, demo:meadow,\ndemo:pyramid, demo:bridge or demo:dam";

double millimetres(const std::string& text) {
  const double depth = parse_number(text).value_or(-1);
  if (!std::isfinite(depth) || depth < 0) {
    throw UsageError("--rain must be a depth in millimetres, such as 50, not " + quote(text));
  }
  return depth;
}

// Both sides of the first "=" are there, though a setting's value may be empty.
CLI::Validator pair_of(const std::string& form) {
  const auto check = [form](const std::string& text) {
    const std::size_t equals = text.find('=');
    return equals == 0 || equals == std::string::npos ? quote(text) + " must be " + form : "";
  };
  return {check, ""};
}

// A name with no extension, such as /dev/stdout, is let through.
void add_output(CLI::App& command, const char* option, std::string& file,
                const std::string& extension, const char* help) {
  const auto check = [extension](const std::string& name) {
    const std::string given = extension_of(name);
    const bool fits = !name.empty() && (given.empty() || given == extension);
    return fits ? "" : quote(name) + " must end in " + extension;
  };
  command.add_option(option, file, help)
      ->type_name("FILE" + extension)
      ->check(CLI::Validator(check, ""));
}

void add_save(CLI::App& command, std::string& file, const char* help) {
  const auto check = [](const std::string& name) {
    return extension_of(name) == ".corrie" ? "" : quote(name) + " must end in .corrie";
  };
  command.add_option("--out", file, help)
      ->type_name("FILE.corrie")
      ->check(CLI::Validator(check, ""));
}

void add_serve(CLI::App& program, RunRequest& run) {
  CLI::App& command = add_run_command(program, "serve", "Host a world, over HTTP and WebSocket",
                                      run, RunRequest::Verb::serve);
  for (const char* option : {"--picture", "--plot", "--record"}) {
    command.remove_option(command.get_option(option));
  }
  ServeRequest& request = run.serve;
  add_save(command, run.out, "Keep the world here, and go on from it if it exists");
  add_whole_number(command, "--autosave", request.autosave, "Ticks between saves (default: 200)");
  add_whole_number(command, "--port", request.port, "0 for any that is free (default: 7420)",
                   UINT16_MAX);
  command.add_option("--address,--host", request.address, "To listen on (default: 127.0.0.1)")
      ->type_name("IP");
  command.add_option("--token", request.token, "An admin's; CORRIE_TOKEN does the same")
      ->type_name("TOKEN");
  command.add_option("--config", request.config, "Tokens, limits and replication")
      ->type_name("FILE.toml");
  command.add_option("--assets", request.assets, "The one folder whose files commands may name")
      ->type_name("FOLDER");
  command.add_flag("--paused", request.paused, "Run only the ticks that /v1/step asks for");
}

void add_run(CLI::App& program, RunRequest& request) {
  CLI::App& run = add_run_command(program, "run", "Simulate, and print the summary", request,
                                  RunRequest::Verb::run);
  add_save(run, request.out, "Save the world at the end, or at Ctrl-C");
  add_whole_number(run, "--autosave", request.autosave, "Also save every so many ticks");
  run.get_option("--autosave")->needs("--out");
}

CLI::App& add_verify(CLI::App& program, VerifyRequest& request) {
  CLI::App& verify = *program.add_subcommand("verify", "Check that a saved world is whole");
  verify.add_option("FILE", request.file, "A .corrie file")->type_name("")->required();
  verify.add_flag("--json", request.json, "Print JSON");
  return verify;
}

CLI::App& add_replay(CLI::App& program, ReplayRequest& request) {
  CLI::App& replay =
      *program.add_subcommand("replay", "Run a saved world's log again, and print the summary");
  replay.add_option("FILE", request.file, "A .corrie file")->type_name("")->required();
  add_whole_number(replay, "--to", request.to, "Stop at this tick");
  replay.add_option("--realm", request.realm, "Sum up this realm alone")->type_name("NAME");
  add_whole_number(replay, "--threads", request.threads,
                   "Never changes a result (default: one a core)", max_threads);
  replay.add_flag("--json", request.json, "Print JSON");
  return replay;
}

void add_query(CLI::App& program, RunRequest& request) {
  CLI::App& query = add_run_command(program, "query", "Print the entities as a table", request,
                                    RunRequest::Verb::query);
  query.add_option("--with", request.with, "Only those that have all of these")
      ->type_name("COMPONENT,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->take_all();
  const auto store_all = [&](const std::vector<std::string>& conditions) {
    request.where = conditions.size() == 1 ? conditions.front()
                                           : fmt::format("({})", fmt::join(conditions, ") and ("));
  };
  query
      .add_option_function<std::vector<std::string>>(
          "--where", store_all, "Such as \"flavour == 'cow' and health.current < 10\"")
      ->type_name("EXPR")
      ->allow_extra_args(false)
      ->take_all();
  query.add_flag("--all-realms", request.all_realms, "List the entities of every realm")
      ->excludes("--realm");
  query.add_flag("--csv", request.csv, "Print CSV")->excludes("--json");
}

CLI::App& add_flavours(CLI::App& program, RunRequest& list, FlavourRequest& edit) {
  using Verb = FlavourRequest::Verb;
  CLI::App& flavours =
      *program.add_subcommand("flavours", "List a scene's flavours, or edit them in its file");
  flavours.require_subcommand(1);
  flavours.footer(
      "Examples:\n"
      "  corrie flavours create farm.toml calf base=cow health.max=40\n"
      "  corrie flavours set farm.toml calf --unset health.max");
  add_run_command(flavours, "list", "Print them", list, RunRequest::Verb::list_flavours)
      .add_flag("--toml", list.toml, "Print them as a scene's tables")
      ->excludes("--json");

  const auto add_edit = [&](const char* name, const char* help, Verb verb) -> CLI::App& {
    CLI::App& command = *flavours.add_subcommand(name, help);
    command.callback([&edit, verb] { edit.verb = verb; });
    command.add_option("SCENE", edit.scene, "A .toml or .json file")->type_name("")->required();
    command.add_option("NAME", edit.flavour, "The flavour")->type_name("")->required();
    if (verb == Verb::create || verb == Verb::set) {
      command.add_option("KEY=VALUE", edit.settings, "Such as base=cow or health.max=40")
          ->type_name("")
          ->take_all()
          ->check(pair_of("KEY=VALUE, such as health.max=40"));
    }
    return command;
  };
  add_edit("create", "Add one", Verb::create);
  add_edit("copy", "Add one that is like another", Verb::copy)
      .add_option("COPY", edit.copy, "The name of the new one")
      ->type_name("")
      ->required();
  add_edit("set", "Change one", Verb::set)
      .add_option("--unset", edit.unset, "Take a key out, so that it is inherited; may be repeated")
      ->type_name("KEY")
      ->allow_extra_args(false)
      ->take_all();
  add_edit("delete", "Remove one that nothing uses", Verb::erase);
  return flavours;
}

// CLI11 would list every argument after a misspelt one as unexpected.
void check_spelling(const CLI::App& program) {
  const std::vector<std::string> left = program.remaining(true);
  if (left.empty()) return;
  const std::string word = left.front().substr(0, left.front().find('='));
  std::vector<std::string> names;
  const bool is_option = word.starts_with('-');
  const CLI::App* command = &program;
  while (command->remaining().empty()) command = command->get_subcommands().front();
  if (is_option) {
    for (const CLI::Option* option : command->get_options()) {
      if (option->nonpositional()) names.push_back(option->get_name());
    }
    if (command == &program) throw UsageError(quote(word) + " must follow a command");
  } else {
    for (const CLI::App* known : command->get_subcommands({})) names.push_back(known->get_name());
    if (names.empty() || !command->get_subcommands().empty()) return;
  }
  throw UsageError(fmt::format("unknown {} {}{}", is_option ? "option" : "command", quote(word),
                               suggestion(word, Names(names.begin(), names.end()))));
}

}  // namespace

// CLI11 would read "010" as octal, and let "-1" wrap round.
std::uint64_t whole_number(std::string_view option, const std::string& text, std::uint64_t most) {
  std::uint64_t whole = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), whole);
  bool valid = result.ec == std::errc() && result.ptr == text.data() + text.size();
  if (const double number = parse_number(text).value_or(-1); !valid && number >= 0) {
    valid = number <= 0x1p53 && number == std::floor(number);  // such as 1e5
    whole = valid ? static_cast<std::uint64_t>(number) : 0;
  }
  if (!valid || whole > most) {
    const std::string range = most == UINT64_MAX ? "" : fmt::format(" to {}", most);
    throw UsageError(
        fmt::format("{} must be a whole number from 0{}, not {}", option, range, quote(text)));
  }
  return whole;
}

CLI::App& add_run_command(CLI::App& parent, const char* name, const char* help, RunRequest& request,
                          RunRequest::Verb verb) {
  CLI::App& command = *parent.add_subcommand(name, help);
  command.callback([&request, verb] { request.verb = verb; });
  const char* const ticks_help =
      verb == RunRequest::Verb::run
          ? "How many to run (default: the scene's world.ticks, else 1000)"
          : "How many to run first (default: 0)";
  command.add_option("SOURCE", request.source, source_help)->type_name("")->required();
  add_whole_number(command, "--ticks", request.ticks, ticks_help);
  command.add_flag("--until-rest", request.until_rest,
                   "Stop when no water moves; --ticks is the cap (default 1000000)");
  const auto store_rain = [&](const std::string& text) { request.rain_mm = millimetres(text); };
  command
      .add_option_function<std::string>(
          "--rain", store_rain, "Pour this depth everywhere, with no climate and open edges")
      ->type_name("MM");
  command.add_option("--set", request.settings, "Override a scene key; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false)
      ->take_all()
      ->check(pair_of("KEY=VALUE, such as world.edges=open"));
  add_whole_number(command, "--seed", request.seed, "Replace the scene's world.seed");
  add_whole_number(command, "--threads", request.threads,
                   "Never changes a result (default: one a core)", max_threads);
  command
      .add_option_function<std::string>(
          "--realm",
          [&](const std::string& realm) { request.realm = realm == "0" ? "main" : realm; },
          "The realm to export, query, draw (default: main) or sum up (default: all)")
      ->type_name("NAME");
  add_output(command, "--picture", request.picture, ".png", "Draw a map of the result");
  add_output(command, "--plot", request.plot, ".svg", "Chart the ledgers over time");
  add_output(command, "--record", request.record, ".csv", "Write the ledgers over time");
  add_output(command, "--trace", request.trace, ".json", "Write a profile that Perfetto opens");
  command.add_flag("--json", request.json, "Print one JSON value, and nothing else");
  return command;
}

Request parse_arguments(int count, const char* const* arguments) {
  CLI::App program("Corrie builds voxel worlds from real terrain, and runs a water cycle on them.",
                   "corrie");
  program.set_version_flag("--version", "corrie " CORRIE_VERSION);
  program.require_subcommand(1);
  program.option_defaults()->take_last();  // so that a script can override its own options
  program.footer(
      "Examples:\n"
      "  corrie run demo:valley --picture valley.png\n"
      "  corrie render demo:valley --ticks 1000 --out valley.png\n"
      "  corrie export hills.tif depth=lakes.tif --rain 50 --until-rest");

  RunRequest run;
  add_run(program, run);
  CLI::App& exporting = add_run_command(program, "export", "Write layers, and print the summary",
                                        run, RunRequest::Verb::export_layers);
  exporting
      .add_option("LAYER=FILE", run.layers,
                  "solid, water, vapour, cloud, ice, soaked, biomass, material, heat or light,\n"
                  "to .npy or .vdb; model, to .vox or .glb;\n"
                  "ground, depth, max_depth or flow, to .npy, .tif, .asc or .png")
      ->type_name("")
      ->required()
      ->take_all()
      ->check(pair_of("LAYER=FILE, such as depth=lakes.tif"));

  add_query(program, run);
  add_render(program, run);
  add_serve(program, run);
  add_view(program, run);
  FlavourRequest edit;
  const CLI::App& flavours = add_flavours(program, run, edit);

  InfoRequest info;
  CLI::App& describing = *program.add_subcommand("info", "Say what a file holds");
  describing.add_option("FILE", info.file, source_help)->type_name("")->required();
  describing.add_flag("--json", info.json, "Print JSON");

  VerifyRequest verify;
  const CLI::App& verifying = add_verify(program, verify);
  ReplayRequest replay;
  const CLI::App& replaying = add_replay(program, replay);
  program.add_subcommand("sweep", "Run many seeds and settings (needs the Python package)");

  if (count < 2) throw UsageError("name a command\n\n" + program.help());
  if (count == 2 && std::string_view(arguments[1]) == "help") return Reply{program.help()};
  try {
    program.parse(count, arguments);
  } catch (const CLI::Success& success) {
    std::ostringstream text;
    program.exit(success, text);
    return Reply{text.str()};
  } catch (const CLI::ParseError& error) {
    check_spelling(program);
    throw UsageError(fmt::format("{}; see corrie --help", error.what()));
  }
  if (program.get_subcommand("run")->count("--autosave") > 0 && run.autosave == 0) {
    throw UsageError("--autosave must be at least 1 tick");
  }
  if (run.verb == RunRequest::Verb::render) check_render(run.render);
  if (describing.parsed()) return info;
  if (verifying.parsed()) return verify;
  if (replaying.parsed()) return replay;
  if (!flavours.parsed() || flavours.got_subcommand("list")) return run;
  if (edit.verb == FlavourRequest::Verb::set && edit.settings.empty() && edit.unset.empty()) {
    throw UsageError("flavours set needs KEY=VALUE or --unset KEY");
  }
  return edit;
}

}  // namespace corrie::cli
