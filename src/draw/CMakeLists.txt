find_program(GLSLC glslc REQUIRED)

# Each shader becomes a list of numbers, which one generated source includes.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.vert shaders/*.frag shaders/*.comp)
foreach(source IN LISTS shaders)
  cmake_path(GET source FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} array)
  set(words ${CMAKE_CURRENT_BINARY_DIR}/${name}.inc)
  add_custom_command(OUTPUT ${words} DEPENDS ${source} DEPFILE ${words}.d VERBATIM
    COMMAND ${GLSLC} -O -Werror --target-env=vulkan1.2 -mfmt=num -MD -MF ${words}.d
            ${source} -o ${words})
  list(APPEND compiled ${words})
  string(APPEND arrays "const std::uint32_t ${array}[] = {\n#include \"${name}.inc\"\n};\n")
  string(APPEND table "    {\"${name}\", ${array}},\n")
endforeach()
configure_file(shaders.cpp.in shaders.cpp @ONLY)
# In a batch it would be linted, which happens before the shaders are compiled.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/shaders.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

corrie_module(draw
  SOURCES
    batch.cpp daylight.cpp effects.cpp noise.cpp painter.cpp pieces.cpp residents.cpp uniforms.cpp
    workshop.cpp
    passes/bloom.cpp passes/capture.cpp passes/environment.cpp passes/focus.cpp passes/fxaa.cpp
    passes/motion_blur.cpp passes/occlusion.cpp passes/opaque.cpp passes/outline.cpp
    passes/particles.cpp passes/reflections.cpp passes/shadows.cpp passes/ssao.cpp
    passes/temporal.cpp passes/tone.cpp passes/transparent.cpp passes/velocity.cpp passes/water.cpp
    passes/weather.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/shaders.cpp ${compiled}
  USES core gpu mesh)
