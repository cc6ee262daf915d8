#include "server/relay.hpp"

#include <fmt/core.h>

#include <random>

namespace corrie::serve {
namespace {

using net::Clock;

constexpr double parking_time = 30;             // seconds
constexpr std::size_t most_encoded = 16 << 20;  // bytes
constexpr std::size_t most_parked = 256;
constexpr std::size_t most_of_one_player = 4;
constexpr std::size_t most_unheard = 1 << 14;  // ticks of a realm's events

void dismiss(const std::weak_ptr<net::Peer>& whom, int status, const std::string& reason) {
  const auto peer = whom.lock();
  if (!peer) return;
  peer->send(wire::goodbye_message(status, reason));
  peer->close();
}

std::uint64_t random_key() {
  std::random_device chance;
  return std::uint64_t{chance()} << 32 | chance() | 1;
}

}  // namespace

Relay::Relay(Host& host, const net::Listener& listener, const ServerOptions& options)
    : host_(host), listener_(listener), options_(options), thread_([this] { run(); }) {}

void Relay::show(Moment moment) {
  const std::lock_guard hold(mutex_);
  if (latest_) {
    std::vector<TickEvents>& events = latest_->events;
    if (events.size() < most_unheard) std::ranges::move(moment.events, std::back_inserter(events));
    moment.events = std::move(events);
  }
  latest_ = std::move(moment);
  wake_.notify_one();
}

void Relay::post(std::function<void()> job) {
  const std::lock_guard hold(mutex_);
  if (!stopping_) jobs_.push_back(std::move(job));
  wake_.notify_one();
}

void Relay::join(std::uint64_t connection, Joining joining) {
  post([this, connection, given = std::move(joining)] {
    try {
      admit(connection, given);
    } catch (const std::exception& failure) {
      dismiss(given.peer, status_of(failure), failure.what());
    }
  });
}

void Relay::look(std::uint64_t connection, AreaOfInterest interest) {
  post([this, connection, wish = std::move(interest)] {
    const auto found = sessions_.find(connection);
    if (found == sessions_.end()) return;
    Session& session = found->second;
    try {
      session.aim = Aim(wish, *session.grant, *moment_.world);
      session.revision = 0;
    } catch (const Refusal& refusal) {
      session.answers.push_back(
          wire::answer_message(0, refusal.status(), Receipt::of(refusal).json()));
    }
    wanted_ = true;
  });
}

void Relay::leave(std::uint64_t connection) {
  post([this, connection] {
    auto gone = sessions_.extract(connection);
    if (!gone) return;
    gone.mapped().last_sent = Clock::now();
    parked_.push_back(std::move(gone.mapped()));
    wanted_ = true;
  });
}

void Relay::with_realm(std::uint64_t connection, std::function<void(const std::string&)> then) {
  post([this, connection, next = std::move(then)] {
    const auto found = sessions_.find(connection);
    if (found == sessions_.end() || !moment_.world->has_realm(found->second.aim.realm())) return;
    if (wanted_) take_attendance();  // so that the tick after its commands observes its realm
    next(moment_.world->realm(found->second.aim.realm()).name());
  });
}

void Relay::answer(std::uint64_t connection, net::Bytes message) {
  post([this, connection, bytes = std::move(message)] {
    const auto found = sessions_.find(connection);
    if (found != sessions_.end()) found->second.answers.push_back(bytes);
    wanted_ = true;
  });
}

void Relay::stop() {
  {
    const std::lock_guard hold(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
  for (const auto& [connection, session] : std::exchange(sessions_, {})) {
    const auto peer = session.peer.lock();
    if (!peer) continue;
    for (const net::Bytes& message : session.answers) peer->send(message);
    dismiss(peer, 503, "the server is stopping");
  }
}

void Relay::run() {
  Clock::time_point next_round = Clock::now();
  for (bool last = false; !last;) {
    std::unique_lock hold(mutex_);
    wake_.wait_until(hold, next_round, [&] { return stopping_ || latest_ || !jobs_.empty(); });
    last = stopping_;
    std::optional<Moment> moment = std::exchange(latest_, {});
    const std::vector<std::function<void()>> jobs = std::exchange(jobs_, {});
    hold.unlock();

    const Clock::time_point start = Clock::now();
    if (moment) take(std::move(*moment));
    for (const auto& job : jobs) job();
    if (wanted_ || start >= next_round) {
      round();
      next_round = Clock::now() + net::seconds(behind_ ? 0.02 : 0.25);
    }
    seconds_ = seconds_ + net::seconds_since(start);
  }
}

void Relay::take(Moment moment) {
  for (const TickEvents& events : std::exchange(moment.events, {})) {
    const auto feed = feeds_.find(number_of(events.realm));
    if (feed != feeds_.end()) feed->second.hear(events, *moment.world);
  }
  moment_ = std::move(moment);
  ++revision_;
  encoder_.forget();
  if (!sessions_.empty()) content_.update(*moment_.world);
  wanted_ = true;
}

void Relay::admit(std::uint64_t connection, const Joining& joining) {
  std::optional<Session> old = resume(joining);
  const auto same_token = [&](const auto& it) { return it.second.grant == joining.grant; };
  const AccessRole role = joining.grant->role;
  const std::size_t most =
      role == AccessRole::play ? most_of_one_player : options_.limits.connections / 2;
  if (role != AccessRole::admin &&
      std::cmp_greater_equal(std::ranges::count_if(sessions_, same_token), most)) {
    throw Refusal(429, fmt::format("that token may have {} sessions", most));
  }
  const auto aim = [&] {
    try {
      return Aim(joining.interest, *joining.grant, *moment_.world);
    } catch (const Refusal&) {
      if (!old) throw;
      return old->aim;  // as when its entity has died meanwhile
    }
  };
  Session session = {old ? old->key : random_key(), joining.grant, aim(), joining.peer};
  for (const Sent& sent : old ? old->sent : std::deque<Sent>()) {
    if (sent.serial == joining.serial) session.sent = {sent};
  }
  if (sessions_.empty()) content_.update(*moment_.world);
  sessions_.emplace(connection, std::move(session));
  wanted_ = true;
}

// The server may not have noticed yet that the old connection is lost.
std::optional<Relay::Session> Relay::resume(const Joining& joining) {
  const auto is_it = [&](const Session& it) {
    return it.key == joining.session && it.grant == joining.grant;
  };
  std::optional<Session> found;
  const auto live =
      std::ranges::find_if(sessions_, [&](const auto& it) { return is_it(it.second); });
  if (live != sessions_.end()) {
    dismiss(live->second.peer, 409, "the session has been resumed on another connection");
    found = std::move(sessions_.extract(live).mapped());
  } else if (const auto parked = std::ranges::find_if(parked_, is_it); parked != parked_.end()) {
    found = std::move(*parked);
    parked_.erase(parked);
  }
  return found;
}

void Relay::round() {
  wanted_ = behind_ = false;
  // Realm by realm, so that what their sessions share is still in the cache.
  std::vector<decltype(sessions_)::iterator> order;
  for (auto entry = sessions_.begin(); entry != sessions_.end(); ++entry) order.push_back(entry);
  std::ranges::stable_sort(order, {}, [](auto entry) { return entry->second.aim.realm().index; });
  for (const auto entry : order) {
    const auto peer = entry->second.peer.lock();
    if (!peer) continue;
    try {
      serve(entry->second, *peer);
    } catch (const std::exception& failure) {
      for (const net::Bytes& message : entry->second.answers) peer->send(message);
      dismiss(peer, status_of(failure), failure.what());
      sessions_.erase(entry);
    }
  }
  if (encoder_.bytes() > most_encoded) {  // a paused world brings no tick to do this
    encoder_.forget();
    for (auto& [realm, feed] : feeds_) feed.forget();
  }
  while (!parked_.empty() && (parked_.size() > most_parked ||
                              net::seconds_since(parked_.front().last_sent) > parking_time)) {
    parked_.pop_front();
  }
  take_attendance();
  session_count_ = sessions_.size();
  encodings_ = encoder_.encodings();
}

void Relay::take_attendance() {
  Audience audience;
  const auto tidy = [](std::vector<RealmId>& ids) {
    std::ranges::sort(ids, {}, number_of);
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  };
  for (const auto& [connection, it] : sessions_) audience.present.push_back(it.aim.realm());
  tidy(audience.present);
  audience.listening = audience.present;
  for (const Session& it : parked_) audience.listening.push_back(it.aim.realm());
  tidy(audience.listening);
  if (audience == audience_) return;
  std::erase_if(feeds_, [&](const auto& feed) {
    return !std::ranges::binary_search(audience.listening, feed.first, {}, number_of);
  });
  host_.observe(audience_ = audience);
}

}  // namespace corrie::serve
