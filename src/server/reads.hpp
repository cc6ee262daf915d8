// What can be asked of any world, live or forked. None changes it.
#pragma once

#include "corrie/server.hpp"
#include "net/listener.hpp"
#include "server/parameters.hpp"

namespace corrie::serve {

struct Question {
  const World& world;
  const Parameters& parameters;
  const ServerOptions& options;

  // The one that it names, or else main. Throws a Refusal if there is none.
  [[nodiscard]] RealmView realm() const;
};

net::Response json_response(const Value& value, int status = 200);

net::Response read_summary(const Question& question);
net::Response read_entities(const Question& question);
net::Response read_realms(const Question& question);
net::Response read_realm(const Question& question);
net::Response read_flavours(const Question& question);
net::Response read_voxels(const Question& question);

}  // namespace corrie::serve
