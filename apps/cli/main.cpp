#include <cerrno>
#include <csignal>
#include <cstdio>
#include <new>
#include <system_error>

#include "commands.hpp"
#include "sweep.hpp"

namespace corrie::cli {
namespace {

enum ExitStatus { done = 0, failed = 1, wrong_usage = 2 };

std::string answer(const Reply& reply) {
  return reply.text;
}

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

ExitStatus run_program(int count, const char* const* arguments) {
  try {
    if (count > 1 && std::string_view(arguments[1]) == "sweep") become_sweep(count, arguments);
    print(std::visit([](const auto& request) { return answer(request); },
                     parse_arguments(count, arguments)));
    return done;
  } catch (const UsageError& error) {
    tell("error", error.what());
    return wrong_usage;
  } catch (const std::bad_alloc&) {
    tell("error", "out of memory; try a larger world.voxel_size, or a terrain.crop");
  } catch (const std::exception& error) {
    tell("error", error.what());
  }
  return failed;
}

}  // namespace

// It allocates nothing, and so works when memory has run out.
void tell(std::string_view kind, std::string_view text) {
  std::fprintf(stderr, "%.*s: %.*s\n", static_cast<int>(kind.size()), kind.data(),
               static_cast<int>(text.size()), text.data());
}

}  // namespace corrie::cli

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a file over the user's size limit then fails like a full disk
  return corrie::cli::run_program(argc, argv);
}
