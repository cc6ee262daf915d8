#include "net/pipe.hpp"

#include <netinet/tcp.h>

#include <boost/asio/post.hpp>
#include <boost/beast/core/buffers_to_string.hpp>

namespace corrie::net {
namespace {

constexpr std::size_t longest_greeting = 4 << 10;
constexpr int piece_bytes = 64 << 10;       // each that leaves counts as progress
constexpr std::size_t most_waiting = 8192;  // messages

}  // namespace

Pipe::Pipe(Socket socket, Load& load)
    : stream_(std::move(socket)),
      watchdog_(stream_.get_executor()),
      connection_(load.connections),
      known_(load.known),
      unsent_(load.unsent) {
  connection_.add(1);
  stream_.binary(true);
  stream_.auto_fragment(false);
  stream_.read_message_max(longest_greeting);
}

void Pipe::start(Receiver receiver) {
  // Or the kernel would take megabytes for a slow reader, who would then be shown the past.
  const int descriptor = stream_.next_layer().native_handle();
  const int on = 1;
  ::setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &piece_bytes, sizeof piece_bytes);
  ::setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  receiver_ = std::move(receiver);
  started_ = true;
  read();
  write();
}

Eviction Pipe::watch(double timeout) {
  timeout_ = timeout;
  stranger_since_ = Clock::now();
  check_later();
  return eviction_ = std::make_shared<std::function<void()>>([this] { end(); });
}

void Pipe::check_later() {
  watchdog_.expires_after(seconds(timeout_ / 4));
  watchdog_.async_wait([this, self = shared_from_this()](Failure failure) {
    const auto overdue = [&](const auto& since) {
      return since && seconds_since(*since) > timeout_;
    };
    if (failure || ended_ || overdue(stranger_since_) || overdue(writing_since_)) return end();
    check_later();
  });
}

void Pipe::admit(std::size_t longest_message) {
  stranger_since_.reset();
  eviction_.reset();
  known_.add(1 - known_.own());
  stream_.read_message_max(longest_message);
}

void Pipe::end() {
  if (std::exchange(ended_, true)) return;
  boost::system::error_code ignored;
  stream_.next_layer().close(ignored);
  watchdog_.cancel();
  if (receiver_.closed) receiver_.closed();
}

void Pipe::send(Bytes message) {
  unsent_.add(std::ssize(*message));
  asio::post(stream_.get_executor(), [this, self = shared_from_this(), sent = std::move(message)] {
    if (closing_ || ended_) return unsent_.add(-std::ssize(*sent));
    outbox_.push_back(sent);
    if (outbox_.size() > most_waiting) return end();
    if (!writing_since_) write();
  });
}

void Pipe::close() {
  asio::post(stream_.get_executor(), [this, self = shared_from_this()] {
    if (!std::exchange(closing_, true) && !writing_since_) write();
  });
}

void Pipe::read() {
  stream_.async_read(inbox_, [this, self = shared_from_this()](Failure failure, std::size_t count) {
    if (failure || ended_) return end();
    const std::string message = beast::buffers_to_string(inbox_.data());
    inbox_.clear();
    if (count > piece_bytes) inbox_.shrink_to_fit();
    if (!closing_) receiver_.receive(message);
    read();
  });
}

void Pipe::write() {
  writing_since_.reset();
  if (!started_ || ended_ || (outbox_.empty() && !closing_)) return;
  writing_since_ = Clock::now();
  if (outbox_.empty()) {
    return stream_.async_close(beast::websocket::close_code::normal,
                               [self = shared_from_this()](Failure /*failure*/) { self->end(); });
  }
  const std::string_view rest = std::string_view(*outbox_.front()).substr(written_);
  const std::size_t piece = std::min<std::size_t>(rest.size(), piece_bytes);
  const auto written = [this, self = shared_from_this(), piece](Failure failure, std::size_t) {
    if (failure) return end();
    unsent_.add(-static_cast<std::int64_t>(piece));
    written_ += piece;
    if (written_ == outbox_.front()->size()) {
      outbox_.pop_front();
      written_ = 0;
    }
    write();
  };
  stream_.async_write_some(piece == rest.size(), asio::const_buffer(rest.data(), piece), written);
}

}  // namespace corrie::net
