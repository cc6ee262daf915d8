// Opening, saving and closing, with the questions that those raise.
#include <fmt/format.h>

#include <algorithm>

#include "editor/panels.hpp"
#include "formats/strings.hpp"

namespace corrie::editor {
namespace {

namespace fs = std::filesystem;

// From "demo:valley" or "valley.tif" to "valley".
std::string stem_of(const Desk& desk) {
  const std::string stem = fs::path(desk.title()).stem().string();
  return stem.starts_with("demo:") ? stem.substr(5) : stem;
}

void load_model(Desk& desk, const fs::path& file) {
  const auto model = std::make_shared<Model>();
  desk.runner.post({.work = [=](Project& /*project*/) { *model = read_model(file); },
                    .then =
                        [&desk, model, file] {
                          desk.brush.model = model;
                          desk.brush.model_name = file.filename().string();
                          desk.tool = Tool::model;
                        },
                    .doing = "Reading"});
}

void save_to(Desk& desk, const fs::path& file, const std::function<void()>& then) {
  desk.runner.post(
      {.work = [=](Project& project) { project.save(file); },
       .then =
           [&desk, file, then] {
             desk.toasts.add("Saved " + file.filename().string(), tone::good);
             if (then) then();
           },
       .otherwise = [&desk](const std::string& error) { tell(desk, "It was not saved", error); },
       .doing = "Saving"});
}

std::string how_long_ago(fs::file_time_type then) {
  const auto minutes =
      std::chrono::duration_cast<std::chrono::minutes>(fs::file_time_type::clock::now() - then)
          .count();
  if (minutes < 2) return "a moment ago";
  if (minutes < 120) return fmt::format("{} minutes ago", minutes);
  return minutes < 48 * 60 ? fmt::format("{} hours ago", minutes / 60)
                           : fmt::format("{} days ago", minutes / (24 * 60));
}

}  // namespace

void open_source(Desk& desk, const std::string& source) {
  desk.runner.play(false);
  desk.runner.post(
      {.work = [=](Project& project) { project.open({source}); },
       .otherwise = [&desk](const std::string& error) { tell(desk, "It cannot be opened", error); },
       .doing = "Opening"});
}

void choose_source(Desk& desk) {
  ask_for_file(desk, {"Open",
                      "Open",
                      {".corrie", ".toml", ".json", ".tif", ".tiff", ".png", ".asc", ".hgt", ".vox",
                       ".vdb", ".glb", ".gltf"},
                      "",
                      [&desk](const fs::path& file) { open_source(desk, file.string()); }});
}

void export_scene(Desk& desk) {
  const auto write = [&desk](const fs::path& file) {
    desk.runner.post(
        {.work = [=](Project& project) { project.export_scene(file); },
         .then = [&desk,
                  file] { desk.toasts.add("Exported " + file.filename().string(), tone::good); },
         .otherwise =
             [&desk](const std::string& error) { tell(desk, "It was not exported", error); },
         .doing = "Exporting"});
  };
  ask_for_file(desk,
               {"Export as a scene", "Export", {".toml"}, stem_of(desk) + "-edited.toml", write});
}

void choose_model(Desk& desk) {
  ask_for_file(desk,
               {"Choose a model", "Choose", {".vox", ".vdb"}, "", [&desk](const fs::path& file) {
                  load_model(desk, file);
                }});
}

void open_dropped(Desk& desk, const fs::path& file) {
  if (extension_of(file) == ".vox") return load_model(desk, file);
  unless_unsaved(desk, [&desk, file] { open_source(desk, file.string()); });
}

void quit(Desk& desk) {
  unless_unsaved(desk, [&desk] { desk.done = true; });
}

void offer_recovery(Desk& desk) {
  const Standing& standing = desk.now->standing;
  if (desk.dialog || std::exchange(desk.checked, standing.opened) == standing.opened ||
      !standing.unsaved.empty() || desk.is_remote())
    return;
  const std::vector<Orphan> orphans = find_orphans(recovery_folder());
  // Work on a world that had no file is offered as the editor starts, too.
  const auto found = std::ranges::find_if(orphans, [&](const Orphan& it) {
    if (it.source.empty() && it.save.empty())
      return standing.source.empty() || standing.opened == 1;
    return it.source == standing.source || (!it.save.empty() && it.save == standing.source);
  });
  if (found == orphans.end()) return;
  const auto body = [&desk, orphan = *found] {
    const std::string name =
        fs::path(orphan.save.empty() ? orphan.source : orphan.save).filename().string();
    paragraph(fmt::format("The editor stopped {} with changes to {} that had not been saved.",
                          how_long_ago(orphan.written), name.empty() ? "an untitled world" : name),
              tone::text);
    const int answer = answers(
        desk, {{"Recover", Look::chosen}, {"Discard", Look::danger}, {"Later", Look::plain}});
    if (answer == 1) orphan.discard();
    if (answer == 0) {
      desk.runner.post(
          {.work = [orphan](Project& project) { project.recover(orphan); },
           .otherwise =
               [&desk](const std::string& error) { tell(desk, "It cannot be recovered", error); },
           .doing = "Recovering"});
    }
    return answer >= 0;
  };
  open_dialog(desk, {"Recover your work?", 440, body});
}

// Each branch is saved by itself, so it asks again until none is left.
void unless_unsaved(Desk& desk, const std::function<void()>& then) {
  const auto body = [&desk, then] {
    const Snapshot& now = *desk.now;
    const std::vector<std::size_t>& unsaved = now.standing.unsaved;
    if (unsaved.empty()) return then(), true;
    const std::size_t branch =
        std::ranges::count(unsaved, now.branch) > 0 ? now.branch : unsaved[0];
    std::vector<int> numbers;
    numbers.reserve(unsaved.size());
    for (const std::size_t at : unsaved) numbers.push_back(now.branches[at].number);
    paragraph(
        now.branches.size() == 1
            ? desk.title() + " has changes that will be lost if you do not."
            : fmt::format("A file holds one branch, and {} {} would be lost. This saves branch {}.",
                          numbers.size() == 1 ? "branch" : "branches", fmt::join(numbers, ", "),
                          now.branches[branch].number),
        tone::text);
    const int answer = answers(
        desk, {{"Save", Look::chosen}, {"Don't save", Look::danger}, {"Cancel", Look::plain}});
    if (answer == 0) {
      desk.runner.post(
          {[branch](Project& project) { project.document().timeline().seek(branch, UINT64_MAX); },
           [&desk, then] { save(desk, false, [&desk, then] { unless_unsaved(desk, then); }); }});
    }
    if (answer == 1) then();
    return answer >= 0;
  };
  const auto ask = [&desk, then, body] {
    if (desk.now->standing.unsaved.empty()) return then();
    desk.runner.play(false);
    open_dialog(desk, {"Save your work?", 460, body});
  };
  // An edit may be on its way.
  desk.busy ? desk.runner.post({[](Project& /*project*/) {}, ask}) : ask();
}

void save(Desk& desk, bool anew, const std::function<void()>& then) {
  const fs::path& known = desk.now->standing.save;
  if (!anew && !known.empty()) return save_to(desk, known, then);
  ask_for_file(desk, {"Save as",
                      "Save",
                      {".corrie"},
                      stem_of(desk) +
                          (desk.now->branch > 0
                               ? fmt::format("-{}", desk.now->branches[desk.now->branch].number)
                               : "") +
                          ".corrie",
                      [&desk, then](const fs::path& file) { save_to(desk, file, then); }});
}

void show_banner(Desk& desk) {
  const Standing& standing = desk.now->standing;
  if (standing.problem.empty() && !standing.outdated) return;
  const bool is_error = !standing.problem.empty();
  const auto contents = [&] {
    label(is_error ? icon::alert : icon::info, is_error ? tone::bad : tone::marked);
    ImGui::SameLine();
    ImGui::BeginGroup();
    label(fs::path(standing.source).filename().string() +
              (is_error ? " has an error, so the world is as it was" : " has changed on the disk"),
          tone::text, Face::bold);
    paragraph(
        is_error ? standing.problem : "To load it again would put it in the place of your edits.",
        is_error ? tone::text : tone::dim);
    if (!is_error && button("Reload", Look::chosen))
      desk.runner.post({.work = &Project::reload, .doing = "Reloading"});
    if (!is_error) ImGui::SameLine();
    if (button(is_error ? "Dismiss" : "Keep mine")) desk.runner.post({&Project::ignore_the_disk});
    ImGui::EndGroup();
  };
  const Stage& stage = desk.stage;
  pane("banner",
       {stage.corner() + ImVec2(stage.size().x / 2, px(54)),
        {std::min(px(600), stage.size().x - px(20)), 0},
        {0.5F, 0},
        is_error ? shade(0x3a1f22, 245) : faded(tone::bar, 245),
        px(14, 12),
        true},
       contents);
}

}  // namespace corrie::editor
