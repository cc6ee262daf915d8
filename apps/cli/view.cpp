#include "view.hpp"

#include "corrie/error.hpp"

#ifdef CORRIE_EDITOR
#include "editor/launch.hpp"
#endif

namespace corrie::cli {

#ifdef CORRIE_EDITOR

void require_window() {
  editor::require_display();
}

World open_editor(World world, const RunRequest& request, const std::function<Scene()>& rebuild) {
  const Shot& shot = request.view.shot;
  const EditorOptions options = {
      .scene = {.threads = request.threads},
      .window = {.width = shot.width, .height = shot.height, .scale = request.view.scale}};
  auto project =
      std::make_unique<editor::Project>(std::move(world), editor::Source{request.source, rebuild},
                                        options, editor::recovery_folder());
  return editor::run_editor(std::move(project), options.window,
                            {request.realm.value_or("main"), shot.eye, shot.look});
}

#else

void require_window() {
  throw Error(
      "this corrie was built without its editor (CORRIE_EDITOR is off); install the Debian package "
      "or run ./dev build to have it, or draw a picture with: corrie render SOURCE --out "
      "picture.png");
}

World open_editor(World world, const RunRequest& /*request*/,
                  const std::function<Scene()>& /*rebuild*/) {
  require_window();
  return world;
}

#endif

}  // namespace corrie::cli
