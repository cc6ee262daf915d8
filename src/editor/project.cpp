#include "editor/project.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>

#include "core/hash.hpp"
#include "editor/scene_export.hpp"
#include "formats/document.hpp"
#include "store/load.hpp"

namespace corrie::editor {
namespace {

namespace fs = std::filesystem;

// So that it means the same to an editor that is started in another folder.
std::string in_full(const std::string& source) {
  std::error_code absent;
  return fs::exists(source, absent) ? fs::weakly_canonical(fs::absolute(source)).string() : source;
}

}  // namespace

Project::Project(World world, Source source, EditorOptions options, fs::path recovery)
    : options_(std::move(options)), document_(World()), recovery_(std::move(recovery)) {
  begin(std::move(world), std::move(source));
}

Project::Project(const Source& source, EditorOptions options, fs::path recovery)
    : options_(std::move(options)), document_(World()), recovery_(std::move(recovery)) {
  open(source);
}

Standing Project::standing() const {
  Standing now = standing_;
  now.source = source_.name;
  now.unsaved = document_.unsaved();
  const Timeline& timeline = document_.timeline();
  if (const auto own = saves_.find(timeline.branches()[timeline.current()].number);
      own != saves_.end())
    now.save = own->second;
  if (remote_) now.visit = remote_->visit();
  return now;
}

void Project::begin(World world, Source source) {
  source_ = {in_full(source.name), std::move(source.load)};
  document_ = Document(std::move(world), source_.name);
  remote_.reset();
  standing_ = {.opened = standing_.opened + 1};
  saves_.clear();
  if (is_save(source_.name)) saves_[1] = source_.name;
  stamp_ = stamp();
  close();
}

World Project::load(const Source& source) {
  const SceneOptions& given = options_.scene;
  Scene scene = source.load ? source.load()
                            : load_scene(source.name, {.threads = given.threads,
                                                       .schema = given.schema,
                                                       .commands = given.commands});
  for (const System& system : options_.systems) scene.world.add_system(system);
  std::ranges::move(scene.warnings, std::back_inserter(warnings_));
  return std::move(scene.world);
}

void Project::open(const Source& source) {
  if (!is_address(source.name)) return begin(load(source), source);
  const char* const usual = std::getenv("CORRIE_TOKEN");
  auto joined = std::make_unique<Remote>(
      source.name,
      ClientOptions{.token = source.token.empty() && usual != nullptr ? usual : source.token,
                    .schema = options_.scene.schema});
  begin(World(), {source.name});
  remote_ = std::move(joined);
}

void Project::open_blank() {
  const auto meadow = [&] {
    constexpr int side = 96;
    World world({.size = Int3{side, 48, side},
                 .threads = options_.scene.threads,
                 .schema = options_.scene.schema});
    for (const auto& [name, run] : options_.scene.commands) world.define_command(name, run);
    world.apply(Fill{{{0, 0, 0}, {side, 1, side}}, "bedrock"});
    world.apply(Fill{{{0, 1, 0}, {side, 6, side}}, "rock"});
    world.apply(Fill{{{0, 6, 0}, {side, 10, side}}, "soil"});
    return Scene{std::move(world)};
  };
  begin(load({"", meadow}), {});
}

// The orphan goes only once its worlds are in copies of this editor's own.
void Project::recover(const Orphan& orphan) {
  std::vector<World> worlds;
  worlds.reserve(orphan.branches.size());
  for (const fs::path& file : orphan.branches) worlds.push_back(load({file.string()}));
  const bool is_untitled = orphan.source.empty() && orphan.save.empty();
  begin(worlds.front(), is_untitled ? Source() : source_);
  for (std::size_t at = 0; at < worlds.size(); ++at) {
    if (at > 0) document_.timeline().add_branch(worlds[at]);
    document_.mark_unsaved();
  }
  if (worlds.size() > 1) saves_.clear();  // there is no telling which of them the file holds
  keep_copies();
  recovery_.wait();
  orphan.discard();
}

void Project::save(const fs::path& file) {
  const Timeline& timeline = document_.timeline();
  save_world(timeline.latest(timeline.current()), file);
  const std::string name = in_full(file.string());
  std::erase_if(saves_, [&](const auto& other) { return other.second == name; });
  saves_[timeline.branches()[timeline.current()].number] = name;
  document_.mark_saved(name);
  safeguard();
}

void Project::export_scene(const fs::path& file) {
  std::ranges::move(write_scene(document_.world(), file, fs::path(source_.name).parent_path()),
                    std::back_inserter(warnings_));
  if (in_full(file.string()) == source_.name) ignore_the_disk();
}

Project::Stamp Project::stamp() const {
  std::error_code absent;
  const fs::file_time_type written = fs::last_write_time(source_.name, absent);
  return {written, absent ? 0 : fs::file_size(source_.name, absent)};
}

void Project::watch() {
  if (remote_) std::ranges::move(remote_->listen(), std::back_inserter(warnings_));
  if (remote_ || !is_document(source_.name)) return;
  // A text editor may save by taking the file away for a moment, or by emptying it first.
  const Stamp now = stamp();
  if (now == stamp_ || now.second == 0) return;
  stamp_ = now;
  if (!document_.is_all_in(source_.name)) {
    standing_.problem.clear();
    standing_.outdated = true;
  } else {
    reload();
  }
}

void Project::reload() {
  ignore_the_disk();
  try {
    document_.reload(load(source_), source_.name);
    saves_.clear();
    if (is_save(source_.name)) saves_[1] = source_.name;
  } catch (const Error& error) {
    standing_.problem = error.what();
  }
}

void Project::ignore_the_disk() {
  stamp_ = stamp();
  standing_.outdated = false;
  standing_.problem.clear();
}

void Project::keep_copies() {
  const Timeline& timeline = document_.timeline();
  std::vector<int> numbers;
  for (const std::size_t at : document_.unsaved()) {
    const Branch& branch = timeline.branches()[at];
    numbers.push_back(branch.number);
    const Hash version =
        Hasher().add(branch.revision, branch.last / Document::ticks_worth_keeping).result();
    recovery_.keep(branch.number, version, timeline.latest(at), source_.name,
                   saves_.empty() ? "" : saves_.begin()->second.string());
  }
  recovery_.forget_all_but(numbers);
}

void Project::safeguard() {
  try {
    keep_copies();
  } catch (const Error& error) {
    if (std::exchange(recovery_failed_, true)) return;
    warnings_.push_back(std::string("Unsaved work would not survive a crash: ") + error.what());
  }
}

}  // namespace corrie::editor
