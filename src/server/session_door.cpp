#include "server/session_door.hpp"

namespace corrie::serve {

net::Receiver SessionDoor::open(std::weak_ptr<net::Peer> peer, std::string token) {
  const auto visitor =
      std::make_shared<Visitor>(Visitor{++visitors_, std::move(peer), std::move(token)});
  const auto on_message = [this, visitor](const std::string& bytes) {
    const auto sender = visitor->peer.lock();
    if (visitor->dismissed) return;
    try {
      receive(*visitor, *sender, wire::open(bytes));
    } catch (const std::exception& failure) {
      visitor->dismissed = true;
      sender->send(wire::goodbye_message(status_of(failure), failure.what()));
      sender->close();
    }
  };
  return {on_message, [this, visitor] { relay_.leave(visitor->number); }};
}

void SessionDoor::receive(Visitor& visitor, net::Peer& peer, const wire::Message& message) {
  if (visitor.account == nullptr) {
    if (message.body_as_Join() == nullptr) throw Error("the first message must be a Join");
    return join(visitor, peer, *message.body_as_Join());
  }
  const wire::Do* const request = message.body_as_Do();
  const wire::Look* const look = message.body_as_Look();
  if (request == nullptr && look == nullptr) throw Error("after a Join, send only Look and Do");
  try {
    visitor.account->charge();
    if (request != nullptr) return pass_on(visitor, *request);
    relay_.look(visitor.number, wire::interest_in(look));
  } catch (const Refusal& refusal) {
    peer.send(wire::answer_message(request != nullptr ? request->batch() : 0, refusal.status(),
                                   Receipt::of(refusal).json()));
  }
}

void SessionDoor::join(Visitor& visitor, net::Peer& peer, const wire::Join& request) {
  if (request.version() != 1) throw Error("this server speaks version 1 of the protocol");
  const std::string token = wire::text_of(request.token());
  Account& account = gate_.admit(token.empty() ? visitor.token : token, listener_.known() + 1);
  visitor.account = &account;
  peer.admit(account.longest_body() + 1024);  // with room for what wraps it
  relay_.join(visitor.number, {visitor.peer, &account.grant(), wire::interest_in(request.look()),
                               request.session(), request.serial()});
}

void SessionDoor::pass_on(const Visitor& visitor, const wire::Do& request) {
  std::string text = wire::text_of(request.commands());
  const std::uint64_t number = visitor.number;
  const std::uint64_t batch = request.batch();
  const Done done = [this, number, batch,
                     held = visitor.account->hold(text.size())](const Receipt& it) {
    if (batch == 0 && it.status == 200) return;
    relay_.answer(number, wire::answer_message(batch, it.status, it.json()));
  };
  const auto submit = [this, batch, done](Batch read) {
    host_.submit(std::move(read), batch != 0 ? Host::Haste::next_tick : Host::Haste::steering,
                 done);
  };
  relay_.with_realm(
      number, [this, &grant = visitor.account->grant(), submit, done, json = std::move(text)](
                  const std::string& realm) { clerk_.read(json, grant, realm, submit, done); });
}

}  // namespace corrie::serve
