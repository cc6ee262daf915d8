#include "water/air_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "water/air_kernel.cpp"
#include <hwy/foreach_target.h>

#include "water/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace corrie::HWY_NAMESPACE {
namespace {

// One step of condensation changes a cell's warmth by this much at most.
constexpr float most_warming = 400;
// Vapour does not rise into air that is this much warmer, or it would pump heat up without end.
constexpr float inversion = 200;
// Of a cell, through its downwind face. Diffusion takes an eighth at most through the other.
constexpr float greatest_share = 0.85F;

// One vector of cells.
struct Sample {
  Floats vapour, cloud, room, capacity, warmth;
};

HWY_INLINE Sample sample(const AirShape& shape, const Air& air, int cell) {
  const Floats vapour = to_floats(load(&air.vapour[cell]));
  const Floats cloud = to_floats(load(&air.cloud[cell]));
  const Ints dry = hn::Add(hn::Mul(load(&shape.solid[cell]), all(solid_capacity - air_capacity)),
                           all(cell_voxels * air_capacity));
  const Floats capacity = hn::Add(to_floats(dry), hn::Add(vapour, cloud));
  return {vapour, cloud, to_floats(load(&air.room[cell])), capacity,
          hn::Div(load(&air.heat[cell]), capacity)};
}

HWY_INLINE auto exposed(Ints exposure, AirShape::Exposure to) {
  return hn::RebindMask(FloatTag(), hn::TestBit(exposure, all(to)));
}

// The flux through a face is
//   opening * (diffusion * (a - b) + push * upwind(a, b)),
// where a and b are amounts a voxel. Cloud hangs where it formed: if it sank by diffusion as vapour
// rose, the pair would be an engine that never stopped.
template <bool upward>
void flows_along(const Draught& draught, Cells from, Cells to, const std::uint8_t* opening,
                 Flows flows) {
  const Floats zero = all(0.F);
  for (int at = 0, count = from.shape.stride(); at < count; at += lanes()) {
    const Sample a = sample(from.shape, from.air, from.first + at);
    const Sample b = sample(to.shape, to.air, to.first + at);
    const Floats gap = to_floats(hn::ShiftLeft<2>(load(opening + at)));
    const Floats width = hn::Min(gap, hn::Min(a.room, b.room));
    const Floats above = hn::Iota(FloatTag(), static_cast<float>(at + 1));
    const auto under_ceiling = hn::Lt(above, all(static_cast<float>(draught.ceiling)));

    const Ints exposure = hn::And(load(&from.shape.exposure[from.first + at]),
                                  load(&to.shape.exposure[to.first + at]));
    Floats push = hn::IfThenElseZero(upward ? under_ceiling : exposed(exposure, AirShape::in_wind),
                                     all(draught.push));
    if constexpr (upward) {
      const Floats lid = hn::Mul(hn::Sub(b.warmth, a.warmth), all(1 / inversion));
      push = hn::Mul(push, hn::Clamp(hn::Sub(all(1.F), lid), zero, all(1.F)));
    }
    const Floats spread = hn::Mul(width, all(draught.diffusion));
    const Floats blown =
        hn::Mul(push, upward ? width : hn::IfThenElseZero(hn::Gt(width, zero), gap));
    const auto share = [&](Floats pushed, Floats room) HWY_ATTR {
      return hn::Min(hn::Div(hn::Add(spread, hn::Max(pushed, zero)), hn::Max(room, all(1.F))),
                     all(greatest_share));
    };
    const Floats forth = share(blown, a.room);
    const Floats back = share(hn::Neg(blown), b.room);
    const auto flux = [&](Floats here, Floats there) HWY_ATTR {
      const Floats most = all(static_cast<float>(most_airborne));
      return hn::Clamp(hn::Sub(hn::Mul(here, forth), hn::Mul(there, back)),
                       hn::Min(hn::Sub(here, most), zero), hn::Max(hn::Sub(most, there), zero));
    };
    Floats vapour = flux(a.vapour, b.vapour);
    if constexpr (upward) vapour = hn::IfThenElse(under_ceiling, vapour, hn::Min(vapour, zero));
    const Ints cloud = upward ? all(0) : to_ints(flux(a.cloud, b.cloud));
    store(to_ints(vapour), flows.vapour + at);
    store(cloud, flows.cloud + at);

    // Whole units of difference leave a dead band, so that heat comes to rest.
    const Floats difference = to_floats(to_ints(hn::Sub(a.warmth, b.warmth)));
    const Floats carried = to_floats(hn::Add(to_ints(vapour), cloud));
    const Floats heat =
        hn::Add(hn::Mul(difference, all(draught.conductance)),
                hn::Mul(carried, hn::IfThenElse(hn::Gt(carried, zero), a.warmth, b.warmth)));
    const auto inside =
        hn::Lt(above, all(static_cast<float>(from.shape.height + (upward ? 0 : 1))));
    store(hn::IfThenElseZero(inside, heat), flows.heat + at);
  }
}

void find_flows(const Draught& draught, Cells from, Cells to, const std::uint8_t* opening,
                Flows flows) {
  (draught.axis == y_axis ? flows_along<true> : flows_along<false>)(draught, from, to, opening,
                                                                    flows);
}

Stirring apply_flows(Air& air, int first, int count, Flows in, Flows out) {
  Ints water = all(0);
  Ints heat = all(0);
  const auto move = [&](Units* held, const Units* gained, const Units* lost) HWY_ATTR {
    store(hn::Add(load(held), hn::Sub(load(gained), load(lost))), held);
    water = hn::Or(water, hn::Or(load(gained), load(lost)));
  };
  for (int at = 0; at < count; at += lanes()) {
    move(&air.vapour[first + at], in.vapour + at, out.vapour + at);
    move(&air.cloud[first + at], in.cloud + at, out.cloud + at);
    const Floats conducted = hn::Add(hn::Abs(load(in.heat + at)), hn::Abs(load(out.heat + at)));
    heat = hn::Or(heat, hn::BitCast(IntTag(), conducted));
  }
  for (int at = 0; at < count; at += wide_lanes()) {
    add_to(&air.heat[first + at], net_energy(in.heat + at, out.heat + at));
  }
  return {any(water), any(heat)};
}

// Condensing warms the cell, which then holds more. One step of Newton's method allows for that.
bool condense_cells(const AirShape& shape, Air& air, int first, int count,
                    const float* saturation) {
  constexpr auto latent = static_cast<float>(heat_of_vaporisation);
  HWY_ALIGN std::array<Units, air_lanes> condensed;
  bool changed = false;
  for (int at = 0; at < count; at += lanes()) {
    const int cell = first + at;
    const Sample here = sample(shape, air, cell);
    Floats growth = hn::Clamp(hn::Add(all(1.F), hn::Mul(here.warmth, all(saturation_growth / 16))),
                              all(0.F), all(greatest_growth_root));
    for (int squaring = 0; squaring < 4; ++squaring) growth = hn::Mul(growth, growth);
    const Floats held = hn::Mul(hn::Mul(load(saturation + at), here.room), growth);
    const Floats per_warmth = hn::Mul(here.capacity, all(1 / latent));
    const Floats step = hn::Div(hn::Mul(hn::Sub(here.vapour, held), per_warmth),
                                hn::Add(per_warmth, hn::Mul(held, all(saturation_growth))));
    const Floats most = hn::Mul(per_warmth, all(most_warming));
    const Ints vapour = load(&air.vapour[cell]);
    const Ints cloud = load(&air.cloud[cell]);
    const auto spare = [](Ints amount) HWY_ATTR {
      return hn::Max(hn::Sub(all(most_airborne), amount), all(0));
    };
    const Ints change =
        hn::Clamp(to_ints(hn::Clamp(step, hn::Neg(most), most)),
                  hn::Neg(hn::Min(cloud, spare(vapour))), hn::Min(vapour, spare(cloud)));
    if (!any(change)) continue;
    changed = true;
    store(hn::Sub(vapour, change), &air.vapour[cell]);
    store(hn::Add(cloud, change), &air.cloud[cell]);
    store(change, condensed.data());
    for (int lane = 0; lane < lanes(); ++lane) {
      air.heat[cell + lane] += condensed[lane] * heat_of_vaporisation;
    }
  }
  return changed;
}

Parcel air_column(const Sky& sky, int ticks, const AirShape& shape, Air& air, int first) {
  const Floats airing = all(std::min(sky.airing * static_cast<float>(ticks), 1.F));
  const Floats radiation = all(std::min(sky.radiation * static_cast<float>(ticks), 1.F));
  HWY_ALIGN std::array<Units, air_lanes> vapour;
  HWY_ALIGN std::array<float, air_lanes> heat;
  Parcel sum;
  for (int at = 0, count = shape.stride(); at < count; at += lanes()) {
    const int cell = first + at;
    const Ints exposure = load(&shape.exposure[cell]);
    if (!any(exposure)) continue;
    const Sample here = sample(shape, air, cell);
    const auto sunlit = exposed(exposure, AirShape::in_sun);
    const Floats aired = hn::IfThenElseZero(exposed(exposure, AirShape::in_wind), airing);
    const Floats wanted =
        hn::Min(hn::Mul(load(&sky.vapour[at]), here.room), all(static_cast<float>(most_airborne)));
    const Ints brought = hn::Max(to_ints(hn::Mul(hn::Sub(wanted, here.vapour), aired)),
                                 hn::Neg(load(&air.vapour[cell])));
    const Floats target = hn::Add(load(&sky.warmth[at]), hn::IfThenElseZero(sunlit, all(sky.sun)));
    const Floats warming =
        hn::Mul(hn::Sub(target, here.warmth), hn::IfThenElse(sunlit, radiation, aired));
    store(brought, vapour.data());
    store(hn::Add(hn::Mul(warming, here.capacity), hn::Mul(to_floats(brought), target)),
          heat.data());
    for (int lane = 0; lane < lanes(); ++lane) {
      const Parcel parcel{vapour[lane], round_energy(heat[lane])};
      air.vapour[cell + lane] += vapour[lane];
      air.heat[cell + lane] += parcel.heat;
      sum += parcel;
    }
  }
  return sum;
}

}  // namespace
}  // namespace corrie::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace corrie {

HWY_EXPORT(find_flows);
HWY_EXPORT(apply_flows);
HWY_EXPORT(condense_cells);
HWY_EXPORT(air_column);

void find_flows(const Draught& draught, Cells from, Cells to, const std::uint8_t* opening,
                Flows flows) {
  HWY_DYNAMIC_DISPATCH(find_flows)(draught, from, to, opening, flows);
}

Stirring apply_flows(Air& air, int first, int count, Flows in, Flows out) {
  return HWY_DYNAMIC_DISPATCH(apply_flows)(air, first, count, in, out);
}

bool condense_cells(const AirShape& shape, Air& air, int first, int count,
                    const float* saturation) {
  return HWY_DYNAMIC_DISPATCH(condense_cells)(shape, air, first, count, saturation);
}

Parcel air_column(const Sky& sky, int ticks, const AirShape& shape, Air& air, int first) {
  return HWY_DYNAMIC_DISPATCH(air_column)(sky, ticks, shape, air, first);
}

}  // namespace corrie
#endif
