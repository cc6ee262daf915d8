#pragma once

#include <string_view>

#include "gpu/device.hpp"

namespace corrie::draw {

// What the build made of a file in shaders/.
gpu::Code shader(std::string_view file);

}  // namespace corrie::draw
