// The parts of corrie._native. corrie/_native.pyi lists what they define, and the rest of the
// package makes an API of it.
#pragma once

#include "formats/scene.hpp"
#include "guarded.hpp"

namespace corrie::python {

using SharedScene = Guarded<BuiltScene>;

nb::class_<SharedScene> bind_world(nb::module_& module);
void bind_reading(nb::class_<SharedScene>& type);
void bind_systems(nb::module_& module, nb::class_<SharedScene>& world);
void bind_pictures(nb::module_& module, nb::class_<SharedScene>& world);

}  // namespace corrie::python
