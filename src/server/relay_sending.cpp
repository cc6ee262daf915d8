// What one session is sent in one round of the relay.
#include "server/relay.hpp"

namespace corrie::serve {
namespace {

using net::Clock;

enum MessageKind : std::uint8_t { of_snapshot, of_changes, of_heartbeat, of_other };
constexpr std::array kind_names = {"snapshot", "changes", "heartbeat", "other"};

constexpr double heartbeat_period = 1;         // seconds
constexpr std::size_t most_unread = 64 << 10;  // bytes, beyond what the kernel holds
constexpr std::size_t most_remembered = 16;    // updates of each session
constexpr std::size_t most_answers = 4096;

}  // namespace

void Relay::serve(Session& session, net::Peer& peer) {
  const World& world = *moment_.world;
  if (session.revision != revision_) session.aim.follow(world);
  if (session.answers.size() > most_answers) throw Refusal(429, "too many answers are unread");
  const Clock::time_point now = Clock::now();
  const bool slow = peer.unsent() > most_unread;
  if (slow || now < session.not_before || (session.revision == 0 && listener_.congested())) {
    if (slow && session.sent.size() > 1) session.sent = {session.sent.back()};
    ++passed_over_;
    behind_ = true;
    return;
  }

  Feed& feed = feed_of(session.aim.realm());
  const std::uint32_t every = feed.replication().every;
  const bool prompt = moment_.paused || session.revision == 0 || !session.answers.empty();
  const bool due = prompt || session.sent.back().glimpse->tick / every != world.tick() / every;
  if (due && session.revision != revision_) update(session, peer, feed);

  const Glimpse& shown = *session.sent.back().glimpse;
  const std::pair clock(shown.tick, shown.paused);
  const bool news = session.told_clock != clock &&
                    (prompt || !session.told_clock || session.told_clock->second != shown.paused);
  if (news || now - session.last_sent >= net::seconds(heartbeat_period)) {
    wire::Builder builder(64);
    const auto beat = wire::CreateHeartbeat(builder, shown.tick, shown.realm_tick, shown.paused);
    send(session, peer, wire::finish(builder, beat), of_heartbeat);
    session.told_clock = clock;
  }
  for (const net::Bytes& message : std::exchange(session.answers, {})) {
    send(session, peer, message, of_other);
  }
}

void Relay::update(Session& session, net::Peer& peer, Feed& feed) {
  const Clock::time_point start = Clock::now();
  const Entity entity = session.aim.entity();
  if (std::exchange(session.told_entity, entity) != entity) {
    wire::Builder builder(64);
    const auto role = static_cast<wire::AccessRole>(session.grant->role);
    const auto welcome = wire::CreateWelcome(builder, session.key, role, entity.id());
    send(session, peer, wire::finish(builder, welcome), of_other);
  }
  const Area area = session.aim.area(*moment_.world, feed.replication());
  const GlimpsePtr after = feed.glimpse(moment_, revision_, content_, area, serial_);
  const GlimpsePtr before = session.sent.empty() ? nullptr : session.sent.back().glimpse;
  const Encoder::Encoded& encoded = encoder_.encode(before, after, feed.events());
  const bool chosen = std::exchange(session.revision, revision_) == 0;
  if (!encoded.bytes) {
    session.sent.back().glimpse = after;
    return;
  }
  send(session, peer, encoded.bytes, encoded.snapshot ? of_snapshot : of_changes);
  session.told_clock = {after->tick, after->paused};
  if (encoded.snapshot) session.sent.clear();
  if (session.sent.size() == most_remembered) session.sent.pop_front();
  session.sent.push_back({after->serial, after});
  // So that one who keeps looking elsewhere has at most a quarter of this thread.
  if (chosen && before) session.not_before = start + 4 * (Clock::now() - start);
}

void Relay::send(Session& session, net::Peer& peer, const net::Bytes& message, std::size_t kind) {
  ++traffic_[kind].messages;
  traffic_[kind].bytes += message->size();
  session.last_sent = Clock::now();
  peer.send(message);
}

// A realm's tags, and so its settings, may have changed.
Feed& Relay::feed_of(RealmId realm) {
  const Replication& replication = replication_of(moment_.world->realm(realm), options_);
  const auto known = feeds_.find(number_of(realm));
  if (known != feeds_.end() && &known->second.replication() != &replication) feeds_.erase(known);
  return feeds_.try_emplace(number_of(realm), realm, replication).first->second;
}

void Relay::report(Metrics& metrics) const {
  Metrics::Labelled messages;
  Metrics::Labelled bytes;
  for (std::size_t kind = 0; kind < kind_names.size(); ++kind) {
    messages.emplace_back(kind_names.at(kind), traffic_[kind].messages);
    bytes.emplace_back(kind_names.at(kind), traffic_[kind].bytes);
  }
  metrics.gauge("sessions", "Sessions that have joined", session_count_);
  metrics.family("sent_messages_total", "counter", "Messages to sessions", "kind", messages);
  metrics.family("sent_bytes_total", "counter", "Bytes to sessions", "kind", bytes);
  metrics.counter("encodings_total", "Updates encoded, for any number of sessions", encodings_);
  metrics.counter("passed_over_total", "Times that a slow session was left for later",
                  passed_over_);
  metrics.counter("replication_seconds_total", "Time spent in making updates", seconds_);
}

}  // namespace corrie::serve
