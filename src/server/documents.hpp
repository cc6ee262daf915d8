// The two documents from which a client can be written. Both are built into the program.
#pragma once

#include <string>

namespace corrie::serve {

std::string openapi_document();
std::string session_schema();

}  // namespace corrie::serve
