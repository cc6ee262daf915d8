// What the editor's panels share: the latest snapshot, the way to change it, and what the author
// has in hand. None of this is saved or undone.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "editor/brush.hpp"
#include "editor/runner.hpp"
#include "editor/stage.hpp"

namespace corrie::editor {

enum class Travel : std::uint8_t { orbit, fly, walk, drive };
enum class Tab : std::uint8_t { scene, flavours, world, charts };

struct Dialog {
  std::string title;
  float width = 420;
  std::function<bool()> body;  // true once it is done with
};

// A handle that is being dragged.
struct Grip {
  static constexpr int freely = 3;

  int axis = 0;
  Vec3 position;  // these two are the entity's, as they were
  Rotation rotation;
  Vec3 grasped;
  ImVec2 pointer;
  std::uint64_t gesture = 0;
  Value sent;
};

struct Desk {
  Desk(Display& window, std::unique_ptr<Project> project, const RendererOptions& renderer);

  [[nodiscard]] const World& world() const { return *now->world; }
  [[nodiscard]] RealmView realm() const { return world().realm(realm_name); }
  [[nodiscard]] bool is_remote() const { return now->standing.visit.has_value(); }
  [[nodiscard]] bool is_embodied() const { return travel >= Travel::walk; }
  // Of its file.
  [[nodiscard]] std::string title() const;

  // At the start of a frame. It lets go of whatever is no longer there.
  void catch_up();

  void submit(Change change, std::function<void(const Outcome&)> then = {},
              std::function<void(const std::string&)> otherwise = {});
  // All that one drag of a control submits is undone as one.
  void adjust(Change change);
  void submit_and_select(Change change);
  void seek(std::size_t branch, std::uint64_t tick);

  void select(Entity entity);
  void enter(const std::string& name);
  void frame_all();
  void frame_selected();
  // Of a server.
  void visit(const std::string& name);
  void set_travel(Travel wanted);
  void show_flavour(const std::string& name);

  Display& display;
  Stage stage;
  Runner runner;
  std::shared_ptr<const Snapshot> now;
  bool busy = false;
  std::string doing;

  std::string realm_name = "main";
  Int3 interest;  // the voxel round which a server was last asked to show the realm
  Travel travel = Travel::orbit;
  Entity avatar;
  double leash = 0;  // how far behind it the camera would like to be
  Value steering;    // as last sent
  std::uint64_t journey = 0;
  Overlay overlay = Overlay::none;
  std::optional<CutPlane> cut;
  bool daylight = true, weather = true, blocks = false;

  Tool tool = Tool::select;
  Brush brush;
  std::optional<Stroke> stroke;
  std::optional<Grip> grip;
  std::optional<Pick> pointed;
  Entity selected;
  std::string entity_name;  // for the next that is placed
  std::string flavour;      // in the browser, and to be placed

  bool sidebar = true, reveal = false, done = false;
  Tab tab = Tab::scene;
  std::string filter;
  std::optional<std::pair<std::size_t, std::uint64_t>> scrubbing;  // a branch and a tick
  std::uint64_t checked = 0;  // the last world opened for which lost work was looked for
  std::shared_ptr<Dialog> dialog;
  std::function<void()> deferred;  // to the next frame
  Toasts toasts;
};

}  // namespace corrie::editor
