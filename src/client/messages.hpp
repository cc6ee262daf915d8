// The messages of session.fbs, to and from bytes.
#pragma once

#include <session_generated.h>

#include <span>
#include <string_view>

#include "corrie/client.hpp"
#include "net/peer.hpp"

namespace corrie::wire {

using Builder = flatbuffers::FlatBufferBuilder;
template <class T>
using Offset = flatbuffers::Offset<T>;

template <class T>
net::Bytes finish(Builder& builder, Offset<T> body) {
  FinishMessageBuffer(builder, CreateMessage(builder, BodyTraits<T>::enum_value, body.Union()));
  return std::make_shared<const std::string>(
      reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize());
}

// It borrows the bytes. Throws Error unless they are a sound Message with a body.
const Message& open(const std::string& bytes);

net::Bytes join_message(const std::string& token, const AreaOfInterest& interest,
                        std::uint64_t session = 0, std::uint64_t serial = 0);
net::Bytes look_message(const AreaOfInterest& interest);
net::Bytes do_message(std::uint64_t batch, const std::string& commands);
net::Bytes answer_message(std::uint64_t batch, int status, const std::string& body);
net::Bytes goodbye_message(int status, const std::string& reason);
AreaOfInterest interest_in(const Look* look);

Offset<flatbuffers::Vector<std::uint8_t>> add_bytes(Builder& builder, std::string_view bytes);

// Each of these takes a field that is absent for an empty one.
std::string text_of(const flatbuffers::String* text);
std::string_view bytes_in(const flatbuffers::Vector<std::uint8_t>* bytes);
template <class T, class Visit>
void for_each(const flatbuffers::Vector<T>* items, const Visit& visit) {
  for (std::uint32_t at = 0; items != nullptr && at < items->size(); ++at) visit(items->Get(at));
}

// Throws Error, for what the other end should not have sent.
void expect(bool sound, std::string_view what);

}  // namespace corrie::wire
