#include "client/messages.hpp"

#include <fmt/core.h>

#include "corrie/error.hpp"

namespace corrie::wire {
namespace {

Offset<Look> add_look(Builder& builder, const AreaOfInterest& interest) {
  const Int3 at = interest.centre.value_or(Int3());
  const Point centre(at.x, at.y, at.z);
  const auto realm = builder.CreateString(interest.realm);
  const auto follow = builder.CreateString(interest.follow);
  return CreateLook(builder, realm, interest.centre ? &centre : nullptr, follow, interest.radius);
}

}  // namespace

const Message& open(const std::string& bytes) {
  const auto* const first = reinterpret_cast<const std::uint8_t*>(bytes.data());
  constexpr std::uint32_t deepest = 8;
  flatbuffers::Verifier verifier(first, bytes.size(), deepest, bytes.size());
  if (!VerifyMessageBuffer(verifier) || GetMessage(first)->body() == nullptr) {
    throw Error(R"(a message must be a FlatBuffer of /v1/session.fbs, with the identifier "Cor1")");
  }
  return *GetMessage(first);
}

net::Bytes join_message(const std::string& token, const AreaOfInterest& interest,
                        std::uint64_t session, std::uint64_t serial) {
  Builder builder;
  const auto look = add_look(builder, interest);
  return finish(builder, CreateJoin(builder, builder.CreateString(token), look, session, serial));
}

net::Bytes look_message(const AreaOfInterest& interest) {
  Builder builder;
  return finish(builder, add_look(builder, interest));
}

net::Bytes do_message(std::uint64_t batch, const std::string& commands) {
  Builder builder;
  return finish(builder, CreateDo(builder, batch, builder.CreateString(commands)));
}

net::Bytes answer_message(std::uint64_t batch, int status, const std::string& body) {
  Builder builder;
  return finish(builder, CreateAnswer(builder, batch, status, builder.CreateString(body)));
}

net::Bytes goodbye_message(int status, const std::string& reason) {
  Builder builder;
  return finish(builder, CreateGoodbye(builder, status, builder.CreateString(reason)));
}

AreaOfInterest interest_in(const Look* look) {
  if (look == nullptr) return {};
  AreaOfInterest interest = {.follow = text_of(look->follow()), .radius = look->radius()};
  if (std::string realm = text_of(look->realm()); !realm.empty()) interest.realm = std::move(realm);
  if (const Point* const at = look->centre()) interest.centre = {at->x(), at->y(), at->z()};
  return interest;
}

Offset<flatbuffers::Vector<std::uint8_t>> add_bytes(Builder& builder, std::string_view bytes) {
  if (bytes.empty()) return {};
  return builder.CreateVector(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

std::string text_of(const flatbuffers::String* text) {
  return text != nullptr ? text->str() : std::string();
}

std::string_view bytes_in(const flatbuffers::Vector<std::uint8_t>* bytes) {
  if (bytes == nullptr) return {};
  return {reinterpret_cast<const char*>(bytes->data()), bytes->size()};
}

void expect(bool sound, std::string_view what) {
  if (!sound) throw Error(fmt::format("an update makes no sense in {}", what));
}

}  // namespace corrie::wire
