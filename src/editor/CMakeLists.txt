find_package(SDL2 REQUIRED)
find_package(Threads REQUIRED)
find_library(IMGUI_LIBRARY imgui REQUIRED)
find_path(IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui REQUIRED)
find_file(ICON_FONT materialdesignicons-webfont.ttf PATHS /usr/share/fonts
  PATH_SUFFIXES truetype/materialdesignicons-webfont REQUIRED)

corrie_module(editor
  SOURCES
    # What is edited
    avatar.cpp brush.cpp document.cpp parts.cpp project.cpp readings.cpp recovery.cpp remote.cpp
    runner.cpp scene_export.cpp timeline.cpp
    # How it is seen
    cutaway.cpp overlay.cpp picking.cpp projection.cpp quality.cpp viewport.cpp
    # A window
    charts.cpp display.cpp game_window.cpp input.cpp lettering.cpp number_field.cpp stage.cpp
    theme.cpp widgets.cpp
    # The editor's
    bars.cpp desk.cpp dialogs.cpp editor.cpp fields.cpp file_dialog.cpp filing.cpp
    flavour_panel.cpp handles.cpp menus.cpp scene_panel.cpp stage_tools.cpp timeline_panel.cpp
    verbs.cpp world_panel.cpp view_controls.cpp hud.cpp
  USES core world store formats render client
  LIBRARIES SDL2::SDL2 ${IMGUI_LIBRARY} ${STB_LIBRARY} Threads::Threads)
target_include_directories(corrie_editor SYSTEM PRIVATE ${IMGUI_INCLUDE_DIR})
# Its time goes to the engine and the driver, and it takes twice as long to compile at -O3.
target_compile_options(corrie_editor PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(theme.cpp PROPERTIES COMPILE_DEFINITIONS
  "CORRIE_ICON_FONT=\"${ICON_FONT}\"")
