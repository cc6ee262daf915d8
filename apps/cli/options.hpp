// What the files that declare the commands and their options share.
#pragma once

#include <CLI/CLI.hpp>

#include "arguments.hpp"

namespace corrie::cli {

// Throws UsageError unless the text is one, from 0 to `most`.
std::uint64_t whole_number(std::string_view option, const std::string& text, std::uint64_t most);

template <class Target>
void add_whole_number(CLI::App& command, const char* option, Target& target, const char* help,
                      std::uint64_t most = UINT64_MAX) {
  const auto store = [&target, option, most](const std::string& text) {
    target = static_cast<Target>(whole_number(option, text, most));
  };
  command.add_option_function<std::string>(option, store, help)->type_name("N");
}

// With SOURCE, and the options that go with that.
CLI::App& add_run_command(CLI::App& parent, const char* name, const char* help, RunRequest& request,
                          RunRequest::Verb verb);

// picture_options.cpp
void add_render(CLI::App& program, RunRequest& run);
void add_view(CLI::App& program, RunRequest& request);
void check_render(const RenderRequest& request);

}  // namespace corrie::cli
