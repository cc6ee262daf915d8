#include "water/flow_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "water/flow_kernel.cpp"
#include <hwy/foreach_target.h>

#include "water/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace corrie::HWY_NAMESPACE {
namespace {

constexpr int most_spans = chunk_side * chunk_side + 48;

struct Spans {
  const Units* floor;
  const Units* level;
  const Drag* drag;
  const float* warmth;
};

Spans spans_of(const Rim& rim) {
  return {rim.floor.data(), rim.level.data(), rim.drag.data(), rim.warmth.data()};
}

// next_flux() of pipes.hpp, for pipes between top spans, whose only ceiling is the brim.
template <bool warm>
HWY_INLINE void pump(Spans from, int a, Spans to, int b, Ints brim, Units* flux, float* heat) {
  const Ints zero = all(0);
  const Ints level_a = load(from.level + a);
  const Ints level_b = load(to.level + b);
  const Ints sill = hn::Max(load(from.floor + a), load(to.floor + b));
  const Ints head_a = hn::Max(hn::Sub(level_a, sill), zero);
  const Ints head_b = hn::Max(hn::Sub(level_b, sill), zero);

  const Ints old = load(flux);
  const Ints size = hn::Abs(old);
  const Floats drag = to_floats(hn::Max(load(from.drag + a), load(to.drag + b)));
  const Ints lost =
      to_ints(hn::Mul(to_floats(size), hn::Mul(hn::Mul(drag, drag), all(drag_scale))));
  const Ints kept = hn::Max(hn::Sub(hn::Sub(size, all(1)), lost), zero);

  const Ints drop = hn::Sub(head_a, head_b);
  const Ints push = hn::ShiftRight<2>(hn::Add(drop, hn::And(hn::BroadcastSignBit(drop), all(3))));
  const Ints pushed = hn::Add(hn::Clamp(old, hn::Neg(kept), kept), push);

  const Ints most_out = hn::Min(head_a, hn::Max(hn::Sub(brim, level_b), zero));
  const Ints most_in = hn::Min(head_b, hn::Max(hn::Sub(brim, level_a), zero));
  const Ints next =
      hn::Clamp(pushed, hn::Neg(hn::ShiftRight<2>(most_in)), hn::ShiftRight<2>(most_out));
  store(next, flux);

  if constexpr (warm) {
    const Floats moved = to_floats(next);
    const auto outward = hn::Gt(moved, all(0.F));
    store(hn::Mul(moved, hn::IfThenElse(outward, load(from.warmth + a), load(to.warmth + b))),
          heat);
  }
}

template <bool warm>
bool cross_border(const FlowStep& step, Side side, Liquid& liquid, Parcel& left) {
  const Layout::Border border = step.layout.border(side);
  Units* flux = &liquid.flux[step.layout.border_pipes(side)];
  std::array<float, chunk_side> heat;
  Ints moved = all(0);
  for (int at = 0; at < border.count; at += lanes()) {
    pump<warm>(spans_of(step.own[side]), at, spans_of(*step.facing[side]), at, all(step.brim),
               flux + at, &heat[at]);
    moved = hn::Or(moved, load(flux + at));
  }
  if (!any(moved)) return false;

  Units* level = liquid.level.data();
  Energy* stored = liquid.heat.data();
  Parcel sum;
  for (int at = 0, span = border.first; at < border.count; ++at, span += border.stride) {
    const Parcel parcel{flux[at], warm ? round_energy(heat[at]) : 0};
    level[span] -= flux[at];
    if constexpr (warm) stored[span] -= parcel.heat;
    sum += parcel;
  }
  left += sum;
  return true;
}

struct Stretch {
  int begin, end;  // columns; the first is at a whole vector
};

// Outside it no column holds water or borders one that does, and no pipe has a flux to lose.
Stretch wet_stretch(const Layout& layout, const Liquid& liquid) {
  const auto is_dry = [&](int at) HWY_ATTR {
    const Ints depth = hn::Sub(load(&liquid.level[at]), load(&liquid.floor[at]));
    const Ints flux = hn::Or(load(&liquid.flux[Layout::east_pipes + at]),
                             load(&liquid.flux[layout.south_pipes() + at]));
    return !any(hn::Or(depth, flux));
  };
  int first = 0;
  while (first < layout.columns() && is_dry(first)) first += lanes();
  if (first >= layout.columns()) return {0, 0};
  int last = (layout.columns() - 1) / lanes() * lanes();
  while (is_dry(last)) last -= lanes();
  return {std::max(first - chunk_side, 0), std::min(last + lanes() + chunk_side, layout.columns())};
}

template <bool warm>
bool flow(const FlowStep& step, Liquid& liquid, std::array<Parcel, 4>& left) {
  const int width = step.layout.width;
  const auto [begin, end] = wet_stretch(step.layout, liquid);
  const Units* floor = liquid.floor.data();
  Units* level = liquid.level.data();
  Units* deepest = liquid.deepest.data();
  Energy* stored = liquid.heat.data();
  Units* east = &liquid.flux[Layout::east_pipes];
  Units* south = &liquid.flux[step.layout.south_pipes()];

  // The heat that each pipe carries has a row of zeros before it.
  HWY_ALIGN std::array<float, most_spans> warmth;
  HWY_ALIGN std::array<std::array<float, chunk_side + most_spans>, 2> carried;
  float* heat_east = &carried[0][chunk_side];
  float* heat_south = &carried[1][chunk_side];
  if constexpr (warm) {
    for (auto& heat : carried) std::fill_n(heat.begin() + begin, chunk_side, 0.F);
    const int reach = std::min(end + width + lanes(), step.layout.first_roofed());
    for (int at = begin; at < reach; at += lanes()) {
      const Ints volume = hn::Max(hn::Sub(load(level + at), load(floor + at)), all(1));
      store(hn::Div(load(stored + at), to_floats(volume)), &warmth[at]);
    }
  }

  const Spans spans{floor, level, liquid.drag.data(), warmth.data()};
  const Ints brim = all(step.brim);
  for (int at = begin; at < end; at += lanes()) {
    const Ints depth = hn::Sub(load(level + at), load(floor + at));
    store(hn::Max(load(deepest + at), depth), deepest + at);
    pump<warm>(spans, at, spans, at + 1, brim, east + at, heat_east + at);
  }
  for (int at = begin; at < end; at += lanes()) {
    pump<warm>(spans, at, spans, at + width, brim, south + at, heat_south + at);
  }
  // Running straight over the rows joined the end of each to the start of the next.
  for (int last = width - 1; last < step.layout.columns(); last += width) {
    east[last] = 0;
    heat_east[last] = 0;
  }

  Ints moved = all(0);
  for (int at = begin; at < end; at += lanes()) {
    const Ints out = hn::Add(load(east + at), load(south + at));
    const Ints in = hn::Add(load(east + at - 1), load(south + at - width));
    store(hn::Add(load(level + at), hn::Sub(in, out)), level + at);
    moved = hn::Or(moved, hn::Or(load(east + at), load(south + at)));
  }
  if constexpr (warm) {
    for (int at = begin; at < end; at += wide_lanes()) {
      add_to(stored + at, hn::Add(net_energy(heat_east + at - 1, heat_east + at),
                                  net_energy(heat_south + at - width, heat_south + at)));
    }
  }

  bool crossed = false;
  for (const Side side : sides) {
    if (step.facing[side] != nullptr) crossed |= cross_border<warm>(step, side, liquid, left[side]);
  }
  return crossed || any(moved);
}

bool flow_dense(const FlowStep& step, Liquid& liquid, std::array<Parcel, 4>& left) {
  return step.warm ? flow<true>(step, liquid, left) : flow<false>(step, liquid, left);
}

}  // namespace
}  // namespace corrie::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace corrie {

HWY_EXPORT(flow_dense);

bool flow_dense(const FlowStep& step, Liquid& liquid, std::array<Parcel, 4>& left) {
  return HWY_DYNAMIC_DISPATCH(flow_dense)(step, liquid, left);
}

}  // namespace corrie
#endif
