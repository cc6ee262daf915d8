#pragma once

#include "render/viewing.hpp"

namespace corrie::view {

// How each material looks. It returns `last` if that is still right.
TablePtr palette_of(const Materials& materials, const TablePtr& last);

}  // namespace corrie::view
