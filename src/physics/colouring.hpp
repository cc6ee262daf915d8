// Deals constraints into bundles. They are coloured so that no two of a colour share a body that
// moves: a colour can then go to lanes and to threads in any way, with the same result.
#pragma once

#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "core/jobs.hpp"
#include "core/maths.hpp"
#include "physics/lanes.hpp"
#include "physics/physics.hpp"

namespace corrie {

// Calls job(first, end) for runs of so many that together cover the count.
template <class Job>
void in_runs(const Jobs& jobs, std::size_t count, std::size_t run, const Job& job) {
  if (count <= run || jobs.threads() == 1) return job(std::size_t{0}, count);
  jobs.for_each(divide_up(count, run),
                [&](std::size_t part) { job(part * run, std::min(count, (part + 1) * run)); });
}

template <class Job>
void share_out(const Jobs& jobs, std::size_t count, std::size_t run, const Job& job) {
  in_runs(jobs, count, run, [&](std::size_t first, std::size_t end) {
    for (std::size_t n = first; n < end; ++n) job(n);
  });
}

// A kinematic body that moves gets a new slot each time, so that it ties no colours together.
inline std::uint32_t slot_of(const Physics& physics, BodyId id, Assembly& assembly) {
  const Body& body = physics.bodies[id];
  if (body.mobility == Mobility::dynamic) return physics.slots[id];
  if (body.mobility != Mobility::kinematic || body.stands_still()) return 0;
  const std::uint32_t slot = assembly.add({body.rotation.matrix(), {}, 0});
  assembly.velocities.set(slot, body.velocity, body.spin);
  return slot;
}

// A Lane has the slots `a` and `b`, and is false if it is empty. Those of one sort lie together.
template <class Lane, std::size_t sorts>
class Colouring {
 public:
  Colouring(const Assembly& assembly, std::size_t expected)
      : used_(expected > 0 ? assembly.bodies + 1 : 0) {
    found_.reserve(expected);
  }

  // It takes the lowest colour that neither body has. Whatever finds none gets one to itself.
  void add(const Lane& lane, std::uint32_t sort) {
    const std::uint32_t a = lane.a < used_.size() ? lane.a : 0;
    const std::uint32_t b = lane.b < used_.size() ? lane.b : 0;
    std::size_t colour = std::countr_one(used_[a] | used_[b]);
    if (colour < 64) {
      used_[a] |= std::uint64_t{1} << colour;
      used_[b] |= std::uint64_t{1} << colour;
      used_[0] = 0;
    } else {
      colour = places_.size();
    }
    if (colour == places_.size()) places_.emplace_back();
    ++places_[colour][sort];
    found_.push_back({lane, static_cast<std::uint32_t>(colour), sort});
  }

  // After the last add(). Unless sorts may `mix`, each begins a new bundle.
  void deal(bool mix) {
    const auto whole = [](std::size_t n) {
      return divide_up<std::size_t>(n, bundle_width) * bundle_width;
    };
    std::size_t next = 0;
    for (std::array<std::size_t, sorts>& counts : places_) {
      for (std::size_t& count : counts) {
        next += std::exchange(count, next);
        if (!mix) next = whole(next);
      }
      next = whole(next);
      ends_.push_back(next / bundle_width);
    }
    lanes_.resize(next);
    for (const Found& one : found_) lanes_[places_[one.colour][one.sort]++] = one.lane;
  }

  [[nodiscard]] std::size_t bundles() const { return lanes_.size() / bundle_width; }

  // How many a body has, up to 64.
  [[nodiscard]] int degree(std::uint32_t slot) const {
    return slot < used_.size() ? std::popcount(used_[slot]) : 0;
  }

  // Calls visit(number, lane).
  template <class Visit>
  void for_each_in(std::size_t bundle, const Visit& visit) const {
    const Lane* lanes = &lanes_[bundle * bundle_width];
    for (int n = 0; n < bundle_width && lanes[n]; ++n) visit(n, lanes[n]);
  }

  // Calls job(first, end) for all the bundles, in an order as good as that of their colours.
  template <class Job>
  void in_order(const Jobs& jobs, const Job& job) const {
    constexpr std::size_t least_share = 24;
    if (jobs.threads() == 1) return job(std::size_t{0}, bundles());
    for (std::size_t first = 0; const std::size_t end : ends_) {
      const std::size_t count = end - first;
      const std::size_t parts = std::clamp<std::size_t>(count / least_share, 1, jobs.threads());
      in_runs(jobs, count, divide_up(count, parts),
              [&](std::size_t from, std::size_t to) { job(first + from, first + to); });
      first = end;
    }
  }

 private:
  struct Found {
    Lane lane;
    std::uint32_t colour, sort;
  };

  std::vector<std::uint64_t> used_;  // for each slot, a bit for each colour
  std::vector<Found> found_;
  std::vector<std::array<std::size_t, sorts>> places_;  // for each colour: counts, then offsets
  std::vector<Lane> lanes_;
  std::vector<std::size_t> ends_;  // of each colour, in bundles
};

}  // namespace corrie
