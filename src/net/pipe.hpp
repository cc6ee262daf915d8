// Either end of a WebSocket. It lives for as long as it has something under way.
#pragma once

#include <utility>  // which Asio uses, and does not include

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <optional>

#include "net/peer.hpp"

namespace corrie::net {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;

using Executor = asio::io_context::executor_type;
using Socket = asio::basic_stream_socket<asio::ip::tcp, Executor>;
using Timer = asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Executor>;
using Failure = const boost::system::error_code&;

// One connection's part of a count that many share, which it takes back when it goes.
class Share {
 public:
  explicit Share(std::atomic<std::int64_t>& total) : total_(&total) {}
  Share(const Share&) = delete;
  Share& operator=(const Share&) = delete;
  ~Share() { *total_ -= own_; }

  void add(std::int64_t amount) {
    own_ += amount;
    *total_ += amount;
  }
  [[nodiscard]] std::int64_t own() const { return own_; }

 private:
  std::atomic<std::int64_t>* total_;
  std::atomic<std::int64_t> own_ = 0;
};

struct Load {
  std::atomic<std::int64_t> connections = 0, known = 0, unsent = 0;
};

// Ends the connection that holds it, which lets go of it once it is known.
using Eviction = std::shared_ptr<std::function<void()>>;

class Pipe final : public Peer, public std::enable_shared_from_this<Pipe> {
 public:
  Pipe(Socket socket, Load& load);

  // For the handshake, after which it is to be started.
  [[nodiscard]] auto& stream() { return stream_; }
  void start(Receiver receiver);
  // From now on it ends if it goes so long without being admitted, or with a write that is stuck.
  Eviction watch(double timeout);
  void end();

  void send(Bytes message) override;
  void close() override;
  [[nodiscard]] std::size_t unsent() const override { return unsent_.own(); }
  void admit(std::size_t longest_message) override;

  [[nodiscard]] std::size_t arriving() const { return inbox_.size(); }  // bytes of a message

 private:
  void read();
  void write();
  void check_later();

  beast::websocket::stream<Socket, /*deflateSupported=*/false> stream_;
  Timer watchdog_;
  Share connection_, known_, unsent_;
  Eviction eviction_;
  Receiver receiver_;
  beast::flat_buffer inbox_;
  std::deque<Bytes> outbox_;
  std::size_t written_ = 0;  // of the first in the outbox

  double timeout_ = 0;
  std::optional<Clock::time_point> stranger_since_, writing_since_;
  bool started_ = false, closing_ = false, ended_ = false;
};

}  // namespace corrie::net
