// The kinds of command, by the part of a world that carries them out.
#pragma once

#include <concepts>
#include <variant>

#include "corrie/commands.hpp"

namespace corrie {

template <class T, class... Others>
concept OneOf = (std::same_as<T, Others> || ...);

template <class T>
concept LandAction = OneOf<T, Fill, SetVoxels, Pour, PourDepth, Drain, Rain, Spring, Sink, Pump,
                           Heat, Tune, SetEdges, PlaceModel, Humidify, SetStreaming, Explode>;

template <class T>
concept LifeAction = OneOf<T, Move, Act, Afflict, Ignite, Scatter, Fling>;

template <class T>
concept EntityAction =
    LifeAction<T> ||
    OneOf<T, Spawn, Set, Destroy, Push, CreateFlavour, CopyFlavour, SetFlavour, DeleteFlavour>;

template <class T>
concept RealmAction = OneOf<T, Teleport, OpenRealm, SetRealm, ResetRealm, EmptyRealm, CloseRealm,
                            Pin, Unpin, Wake, Reseed>;

inline bool is_about_land(const Action& action) {
  return std::visit([]<class T>(const T&) { return LandAction<T>; }, action);
}

inline bool is_about_entities(const Action& action) {
  return std::visit([]<class T>(const T&) { return EntityAction<T>; }, action);
}

inline bool is_about_life(const Action& action) {
  return std::visit([]<class T>(const T&) { return LifeAction<T>; }, action);
}

inline bool is_about_realms(const Action& action) {
  return std::visit([]<class T>(const T&) { return RealmAction<T>; }, action);
}

}  // namespace corrie
