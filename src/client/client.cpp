#include "corrie/client.hpp"

#include <fmt/core.h>

#include <deque>
#include <set>
#include <thread>

#include "client/mirror.hpp"
#include "formats/document.hpp"
#include "net/link.hpp"
#include "world/command_writer.hpp"

namespace corrie {
namespace {

constexpr std::size_t most_kept = 1 << 16;
constexpr double first_retry = 0.05, slowest_retry = 2;  // seconds

std::string commands_json(const std::vector<Command>& commands) {
  Value::Array all;
  all.reserve(commands.size());
  for (const Command& command : commands) all.push_back(to_value(command));
  return to_json(std::move(all));
}

BatchAnswer answer_from(const wire::Answer& message) {
  const Value body = parse_json(wire::text_of(message.body()), "an answer");
  const Reader keys(body, "an answer");
  if (const auto error = keys.find("error"))
    return {message.batch(), error->string(), {}, message.status()};
  BatchAnswer answer = {message.batch()};
  for (const Reader& result : keys["results"].items()) {
    Outcome& outcome = answer.outcomes.emplace_back();
    for (const Reader& id : result["entities"].items())
      outcome.entities.emplace_back(id.integer(0));
    if (const auto realm = result.find("realm")) {
      const std::int64_t id = realm->integer(0);
      outcome.realm = {static_cast<RealmIndex>(id), static_cast<std::uint32_t>(id >> 32)};
    }
  }
  return answer;
}

template <class T>
void keep_latest(std::deque<T>& kept, T item) {
  if (kept.size() == most_kept) kept.pop_front();
  kept.push_back(std::move(item));
}

template <class T>
std::vector<T> take_all(std::deque<T>& kept) {
  std::vector<T> all(std::make_move_iterator(kept.begin()), std::make_move_iterator(kept.end()));
  kept.clear();
  return all;
}

}  // namespace

class Client::Connection {
 public:
  Connection(const std::string& url, const ClientOptions& options)
      : mirror(options.schema),
        url_(url),
        address_(net::Address::from(url)),
        token_(options.token),
        timeout_(options.timeout_seconds),
        interest_(options.interest) {
    if (!(timeout_ > 0 && timeout_ <= 1e6))
      throw Error("timeout_seconds must be above 0 and at most 1e6");
    if (address_.path.empty()) address_.path = "/v1/session";
    while (!connected) {
      update(timeout_);
      if (!link_) throw Error(fmt::format("{}: {}", url_, lost_because_));
    }
  }

  bool update(double wait) {
    if (!ending_.empty()) throw Error(ending_);
    wait = wait > 0 ? std::min(wait, timeout_) : 0;
    if (!link_ && !dial(wait)) return false;
    changed_ = false;
    const std::vector<std::string> messages = link_->poll(wait);
    // Asked now, since the time that it takes to read the messages is not the server's.
    const bool silent = link_->silence() >= timeout_;
    try {
      for (const std::string& message : messages) {
        if (link_) take(wire::open(message));
      }
    } catch (const Error& error) {
      ending_ = fmt::format("{}: {}", url_, error.what());
      lose(error.what());
      throw Error(ending_);
    }
    if (link_ && !link_->failure().empty()) lose(link_->failure());
    if (link_ && silent) lose("the server does not answer");
    return changed_;
  }

  void look(const AreaOfInterest& interest) {
    interest_ = interest;
    if (link_) link_->send(wire::look_message(interest));
  }

  std::uint64_t send(const std::vector<Command>& commands, bool answered) {
    const std::string json = commands_json(commands);
    const std::uint64_t batch = answered ? ++batches_ : 0;
    if (!connected) {
      keep_latest(answers, {batch, "not sent, since " + lost_because_, {}, 503});
      return batch;
    }
    if (answered) unanswered_.insert(batch);
    link_->send(wire::do_message(batch, json));
    return batch;
  }

  BatchAnswer await(std::uint64_t batch) {
    while (unanswered_.contains(batch)) update(timeout_);
    const auto found = std::ranges::find(answers, batch, &BatchAnswer::batch);
    if (found == answers.end()) throw Error("the answer was lost among too many others");
    BatchAnswer answer = std::move(*found);
    answers.erase(found);
    return answer;
  }

  wire::Mirror mirror;
  Entity entity;
  AccessRole role = AccessRole::watch;
  bool connected = false, paused = false;
  std::deque<BatchAnswer> answers;
  std::deque<EventRow> events;

 private:
  // Returns false if it is too soon to try again.
  bool dial(double wait) {
    std::this_thread::sleep_until(std::min(retry_at_, net::Clock::now() + net::seconds(wait)));
    if (net::Clock::now() < retry_at_) return false;
    link_.emplace(address_);
    link_->send(wire::join_message(token_, interest_, session_, serial_));
    return true;
  }

  void lose(std::string why) {
    lost_because_ = std::move(why);
    link_.reset();
    connected = false;
    retry_at_ = net::Clock::now() + net::seconds(retry_after_);
    retry_after_ = std::min(2 * retry_after_, slowest_retry);
    for (const std::uint64_t batch : std::exchange(unanswered_, {})) {
      keep_latest(answers,
                  {batch, lost_because_ + "; the commands may or may not have landed", {}, 504});
    }
  }

  void take(const wire::Message& message) {
    if (const auto* const update = message.body_as_Update()) {
      take(*update);
    } else if (const auto* const beat = message.body_as_Heartbeat()) {
      changed_ = mirror.set_clocks(beat->tick(), beat->realm_tick()) || changed_;
      note_contact(beat->paused());
    } else if (const auto* const welcome = message.body_as_Welcome()) {
      session_ = welcome->session();
      role = static_cast<AccessRole>(welcome->role());
      entity = Entity(welcome->entity());
    } else if (const auto* const answer = message.body_as_Answer()) {
      keep_latest(answers, answer_from(*answer));
      unanswered_.erase(answer->batch());
    } else if (const auto* const goodbye = message.body_as_Goodbye()) {
      const std::string reason = wire::text_of(goodbye->reason());
      if (goodbye->status() != 429 && goodbye->status() != 503) throw Error(reason);
      lose(reason);
    }
  }

  void take(const wire::Update& update) {
    mirror.apply(update);
    wire::for_each(update.events(), [&](const wire::Event* event) {
      keep_latest(events, {wire::text_of(event->type()),
                           parse_json(wire::text_of(event->fields()), "an event")});
    });
    serial_ = update.serial();
    changed_ = true;
    note_contact(update.paused());
  }

  void note_contact(bool is_paused) {
    connected = true;
    paused = is_paused;
    retry_after_ = first_retry;
  }

  std::string url_;
  net::Address address_;
  std::string token_;
  double timeout_;
  AreaOfInterest interest_;

  std::optional<net::Link> link_;
  std::string lost_because_, ending_;  // the second is for good
  net::Clock::time_point retry_at_;
  double retry_after_ = first_retry;

  std::uint64_t session_ = 0, serial_ = 0, batches_ = 0;
  std::set<std::uint64_t> unanswered_;
  bool changed_ = false;
};

Client::Client(const std::string& url, const ClientOptions& options)
    : connection_(std::make_unique<Connection>(url, options)) {}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

bool Client::update(double wait) {
  return connection_->update(wait);
}

const World& Client::world() const {
  return connection_->mirror.world();
}
const std::string& Client::realm() const {
  return connection_->mirror.realm();
}
Box Client::region() const {
  return connection_->mirror.region();
}
Entity Client::entity() const {
  return connection_->entity;
}
AccessRole Client::role() const {
  return connection_->role;
}
bool Client::connected() const {
  return connection_->connected;
}
bool Client::paused() const {
  return connection_->paused;
}

void Client::look(const AreaOfInterest& interest) {
  connection_->look(interest);
}

std::uint64_t Client::send(const std::vector<Command>& commands) {
  return connection_->send(commands, true);
}

void Client::post(const std::vector<Command>& commands) {
  connection_->send(commands, false);
}

std::vector<Outcome> Client::apply(const std::vector<Command>& commands) {
  BatchAnswer answer = connection_->await(send(commands));
  if (!answer.error.empty()) throw Error(answer.error);
  return std::move(answer.outcomes);
}

std::vector<BatchAnswer> Client::take_answers() {
  return take_all(connection_->answers);
}

std::vector<EventRow> Client::take_events() {
  return take_all(connection_->events);
}

}  // namespace corrie
