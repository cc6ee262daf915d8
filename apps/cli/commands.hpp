// Each command returns what belongs on standard output, or throws Error.
#pragma once

#include <string>
#include <string_view>

#include "arguments.hpp"

namespace corrie::cli {

std::string answer(const RunRequest& request);
std::string answer(const FlavourRequest& request);
std::string answer(const InfoRequest& request);
std::string answer(const VerifyRequest& request);
std::string answer(const ReplayRequest& request);

// A line on standard error, such as "warning: TEXT".
void tell(std::string_view kind, std::string_view text);

}  // namespace corrie::cli
