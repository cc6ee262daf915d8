// `corrie sweep` is written in Python, and comes with the Python package as _corrie-sweep.
#pragma once

namespace corrie::cli {

// Becomes that program, with the arguments after "sweep". Throws Error if it is not installed.
[[noreturn]] void become_sweep(int count, const char* const* arguments);

}  // namespace corrie::cli
