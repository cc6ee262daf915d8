#pragma once

namespace corrie::view {

// Columns further than this from what the camera looks at are left out.
inline constexpr int drawn_reach = 2048;

}  // namespace corrie::view
