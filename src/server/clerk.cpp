#include "server/clerk.hpp"

#include <fmt/core.h>

#include <limits>

#include "core/binary.hpp"
#include "formats/confinement.hpp"
#include "formats/document.hpp"
#include "formats/model_file.hpp"
#include "formats/urdf_reader.hpp"
#include "server/players.hpp"
#include "server/work.hpp"
#include "voxel/models.hpp"

namespace corrie::serve {
namespace {

constexpr std::size_t most_commands = 4096, most_of_a_player = 16;  // in a batch
constexpr std::size_t most_keys = 1024;  // a table is searched from its start

void check_tables(const Value& value) {
  if (const auto* const items = value.get_if<Value::Array>()) {
    for (const Value& item : *items) check_tables(item);
  } else if (const auto* const members = value.get_if<Value::Table>()) {
    if (members->size() > most_keys) {
      throw Refusal(413, fmt::format("an object may have {} keys", most_keys));
    }
    for (const Value::Member& member : *members) check_tables(member.value);
  }
}

bool has_op(const Value& command, const char* op) {
  return command.find("op") != nullptr && *command.find("op") == Value(op);
}

}  // namespace

// What waits is bounded by each token's account, and not by the worker.
Clerk::Clerk(const ServerOptions& options)
    : work_(options.limits.work), worker_(std::numeric_limits<std::size_t>::max(), false) {
  if (options.assets.empty()) return;
  std::error_code failure;
  assets_ = std::filesystem::canonical(options.assets, failure);
  if (failure || !is_directory(assets_, failure)) {
    throw Error(options.assets.string() + ": is not a folder, which the assets must be");
  }
}

void Clerk::read(std::string text, const AccessGrant& grant, std::string realm,
                 std::function<void(Batch)> then, const Done& refused) {
  try {
    worker_.post([this, &grant, refused, json = std::move(text), usual = std::move(realm),
                  next = std::move(then)] {
      try {
        next(batch_from(json, grant, usual));
      } catch (const std::exception& failure) {
        refused(Receipt::of(failure));
      }
    });
  } catch (const Refusal& refusal) {
    refused(Receipt::of(refusal));
  }
}

Batch Clerk::batch_from(const std::string& text, const AccessGrant& grant,
                        const std::string& realm) const {
  Value body = parse_json(text, "body");
  check_tables(body);
  auto* const items = body.get_if<Value::Array>();
  if (items == nullptr) throw Error(R"(give an array of commands, such as [{"op": "wake"}])");
  if (grant.role == AccessRole::watch && !items->empty()) {
    throw Refusal(403, "a watcher may not give commands");
  }
  const bool plays = grant.role == AccessRole::play;
  const std::size_t most = plays ? most_of_a_player : most_commands;
  if (items->size() > most) throw Refusal(413, fmt::format("a batch may have {} commands", most));

  Batch batch = {.grant = &grant};
  Allowance allowance(work_);  // so that it does not read more than could be placed
  for (Value& item : *items) {
    numbering(batch.commands.size(), items->size(), [&] {
      if (plays) screen_for_player(item, grant.entity);
      read_files(item);
      Command command = Command::from(item);
      if (item.find("realm") == nullptr && !has_op(item, "open_realm")) command.realm = realm;
      std::string logged;
      encode(item, logged);
      allowance.spend(static_cast<double>(logged.size()) / 4);
      batch.commands.push_back(std::move(command));
    });
  }
  return batch;
}

void Clerk::read_files(Value& command) const {
  const bool places = has_op(command, "place") && command.find("file") != nullptr;
  if (!places && !(has_op(command, "spawn") && command.find("urdf") != nullptr)) return;
  const Reader keys(command, places ? "place" : "spawn");
  const std::filesystem::path file = asset(keys[places ? "file" : "urdf"].string());
  try {
    if (places) {
      Value model = keys_of(import_model(file, read_model_options(keys)).model);
      command["model"] = std::move(model);
      command["file"] = {};
    } else {
      command["urdf"] = file.string();
      command = with_robot(keys, assets_, /*confine=*/true);
    }
  } catch (const Error& error) {
    // Where the assets lie is the server's own business.
    std::string message = error.what();
    const std::string folder = (assets_ / "").string();
    for (auto at = message.find(folder); at != std::string::npos; at = message.find(folder, at)) {
      message.erase(at, folder.size());
    }
    throw Error(message);
  }
}

std::filesystem::path Clerk::asset(const std::string& name) const {
  if (assets_.empty()) throw Refusal(403, "this server reads no files; start it with --assets");
  const std::filesystem::path file = name;
  if (const auto real = file.is_relative() ? confined(file, assets_) : std::nullopt) return *real;
  throw Refusal(403, quote(name) + " is not a file among the assets");
}

}  // namespace corrie::serve
