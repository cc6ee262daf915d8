// The engine's own way past `private`. Like all of corrie::detail, it is no part of the interface.
#pragma once

namespace corrie::detail {

struct Inside;

}  // namespace corrie::detail
