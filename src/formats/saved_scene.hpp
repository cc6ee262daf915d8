// A saved world as a source.
#pragma once

#include "corrie/save.hpp"
#include "formats/scene.hpp"

namespace corrie {

BuiltScene open_saved_scene(const std::filesystem::path& file, const LoadOptions& options);

// Turns a scene's keys into commands, and refuses those that no command can change.
void override_saved_scene(Scene& scene, const Value& overrides, std::optional<std::uint64_t> seed);

// The command that sets every key of a climate.
Tune tune_to(const Climate& climate);

// Puts them in the world's notes, so that what is exported from its save lies in the same place.
void note_provenances(const Provenances& provenances, World& world);

}  // namespace corrie
