#include "water/surface.hpp"

#include "water/ground.hpp"

namespace corrie {
namespace {

// Energy a round, for one unit of difference in warmth. Sixteen columns share a cell, and together
// they must not overshoot it.
constexpr double contact = 20'000;
constexpr double most_of_cell = 1. / 32;

constexpr Units pores = full_voxel / 20;          // what ground of permeability 1 can hold
constexpr Units settled_snow = full_voxel / 200;  // the wind takes none of this
constexpr double freezing = warmth_of(freezing_point);

class Surface {
 public:
  Surface(Tile& tile, const Setting& setting, const Sky& sky)
      : tile_(tile),
        shape_(*tile.shape),
        air_(tile.air.write()),
        liquid_(tile.liquid.write()),
        sky_(sky),
        brim_(setting.brim()),
        end_(setting.tick + 1),
        start_(end_ - std::min<std::uint64_t>(end_, round_ticks)),
        contact_(contact * setting.constants.conduction),
        soaking_(setting.climate.soaking),
        drying_(due(setting.climate.drying, start_, end_)),
        drifting_(due(8 * setting.climate.moisture, start_, end_)),
        evaporation_(due(setting.units_in(setting.constants.evaporation_rate / 1e6), start_, end_)),
        least_depth_(setting.units_in(setting.constants.evaporation_minimum / 1e6) - 0.5),
        least_warmth_(warmth_of(setting.constants.evaporation_heat)),
        evaporates_(setting.constants.evaporation_rate > 0) {}

  [[gnu::flatten]] Effect run() {
    for (int span = 0; span < tile_.columns(); ++span) {
      if (tile_.has_top(span)) weather(span);
    }
    for (int span = tile_.first_roofed(); span < tile_.spans(); ++span) weather(span);
    tile_.exchange.book({0, sunshine_});
    return effect_;
  }

 private:
  void weather(int span) {
    if (liquid_.volume(span) == 0 && liquid_.heat[span] == 0 && tile_.ice(span) == 0 &&
        tile_.soaked(span) == 0) {
      return;
    }
    span_ = span;
    top_ = tile_.top(span, brim_);
    cell_ = ground_cell(tile_, span);
    const Units height = std::min(liquid_.level[span], top_ - 1);
    node_ = shape_.node_at(tile_.voxel(tile_.column_of(span), height / full_voxel));

    if (volume() > 0) {
      evaporate();
      conduct(cell_);
      if (shape_.cell_of(node_) != cell_) conduct(shape_.cell_of(node_));
      if (!tile_.roofed(span)) bask(height / full_voxel / cell_side);
      freeze();
      soak();
    }
    if (tile_.ice(span) > 0) thaw();
    if (!tile_.roofed(span)) {
      dry();
      blow_snow_away();
    }
    if (volume() == 0) pass_heat(std::exchange(liquid_.heat[span], 0), cell_);
  }

  [[nodiscard]] Units volume() const { return liquid_.volume(span_); }
  [[nodiscard]] double contact_with(int cell) const {
    return std::min(contact_, shape_.dry_capacity(cell) * most_of_cell);
  }
  // Of the liquid.
  [[nodiscard]] Energy heat_above_freezing() const {
    return liquid_.heat[span_] - volume() * heat_in_ice;
  }
  [[nodiscard]] Units room_for_vapour() const {
    return std::max(most_airborne - air_.vapour[node_], 0);
  }

  void pass_heat(Energy heat, int cell) {
    air_.heat[cell] += heat;
    if (heat != 0) effect_ |= {.liquid = true, .weather = true};
  }
  // Returns the latent heat that it takes.
  Energy give_to_air(Parcel parcel) {
    air_.vapour[node_] += static_cast<Units>(parcel.amount);
    air_.heat[shape_.cell_of(node_)] += parcel.heat;
    effect_ = liquid_moved;
    return parcel.amount * heat_of_vaporisation;
  }

  void conduct(int cell) {
    // Whole units of difference leave a dead band, so that heat comes to rest.
    const auto difference = static_cast<Energy>(liquid_.warmth(span_) - air_.warmth(shape_, cell));
    const Energy heat =
        difference * static_cast<Energy>(std::min(volume() / 2., contact_with(cell)));
    liquid_.heat[span_] -= heat;
    pass_heat(heat, cell);
  }

  // The sun and the wind reach the top voxel of a lake.
  void bask(int y) {
    if (sky_.radiation == 0) return;
    const double share = std::min(sky_.radiation * round_ticks, 1.F);
    const double short_by = sky_.warmth[y] + sky_.sun - liquid_.warmth(span_);
    const Energy heat = round_energy(short_by * share * std::min(volume(), full_voxel));
    liquid_.heat[span_] += heat;
    sunshine_ += heat;
    effect_ |= {.liquid = true, .weather = true};
  }

  // However fast it is tuned, it stops short of freezing what is left.
  void evaporate() {
    if (!evaporates_ || volume() < least_depth_ || liquid_.level[span_] >= tile_.ceiling(span_) ||
        liquid_.warmth(span_) < least_warmth_) {
      return;
    }
    const Energy affordable = heat_above_freezing() / heat_of_vaporisation;
    const auto most = std::min<Energy>({volume(), affordable, room_for_vapour()});
    if (most <= 0) return;
    effect_ |= heat_moved;  // at a slow rate, nothing may be due in this round
    if (evaporation_ == 0) return;
    const Parcel parcel =
        liquid_.take(span_, static_cast<Units>(std::min<Energy>(evaporation_, most)));
    liquid_.heat[span_] -= give_to_air(parcel);
  }

  // The ground gives the heat, since a puddle has too little.
  void dry() {
    const Units most = std::min(drying_, room_for_vapour());
    if (most == 0 || (volume() == 0 && tile_.soaked(span_) == 0)) return;
    if (air_.warmth(shape_, cell_) <= freezing) return;
    Parcel parcel = liquid_.take(span_, std::min(most, volume()));
    if (parcel.amount == 0) {
      parcel.amount = std::min(most, tile_.soaked(span_));
      tile_.write_stores().soaked[span_] -= static_cast<Units>(parcel.amount);
    }
    air_.heat[cell_] -= give_to_air(parcel);
  }

  // Where it never thaws, snow would otherwise pile up for ever.
  void blow_snow_away() {
    if (tile_.ice(span_) <= settled_snow || volume() > 0) return;
    const Units amount = std::min((tile_.ice(span_) - settled_snow) / 32, drifting_);
    if (amount == 0) return;
    tile_.exchange.book({-amount, -lay_ice(tile_, span_, {-amount})});
    effect_ = liquid_moved;
  }

  void soak() {
    const int permeability = tile_.bed->permeability[span_];
    if (soaking_ == 0 || permeability == 0 || tile_.ice(span_) > 0) return;
    const Units most = std::min(volume(), pores / 255 * permeability - tile_.soaked(span_));
    if (most <= 0) return;
    effect_ |= heat_moved;
    if (permeability != known_permeability_) {
      known_permeability_ = permeability;
      known_soaking_ = due(soaking_ * permeability / 255, start_, end_);
    }
    const Parcel parcel = liquid_.take(span_, std::min(most, known_soaking_));
    if (parcel.amount == 0) return;
    tile_.write_stores().soaked[span_] += static_cast<Units>(parcel.amount);
    air_.heat[cell_] += parcel.heat;
    effect_ = liquid_moved;
  }

  // Water that is below freezing turns to ice until the rest is not. Water that is nearly freezing
  // also turns to ice as frozen ground draws the heat off.
  void freeze() {
    if (heat_above_freezing() > volume() * static_cast<Energy>(warmth_per_kelvin)) return;
    const auto turn = [&](Energy heat, Energy& receiver) {
      const auto amount = static_cast<Units>(
          std::min<Energy>({heat / heat_of_fusion, volume(), top_ - liquid_.floor[span_]}));
      if (amount <= 0) return;
      const Parcel parcel = liquid_.take(span_, amount);
      receiver += lay_ice(tile_, span_, parcel);
      effect_ = liquid_moved;
    };
    // Ice has no temperature of its own, so cold beyond what freezes it all is made good from
    // outside.
    const Energy beyond_freezing = -heat_above_freezing() - volume() * heat_of_fusion;
    if (beyond_freezing > 0) {
      liquid_.heat[span_] += beyond_freezing;
      tile_.exchange.book({0, beyond_freezing});
      effect_ |= {.liquid = true, .weather = true};
    }
    turn(-heat_above_freezing(), liquid_.heat[span_]);
    turn(-ground_heat(), air_.heat[cell_]);
  }

  void thaw() {
    const auto turn = [&](Energy heat, Energy& giver) {
      const auto amount =
          static_cast<Units>(std::min<Energy>(heat / heat_of_fusion, tile_.ice(span_)));
      if (amount <= 0) return;
      tile_.write_stores().ice[span_] -= amount;
      liquid_.floor[span_] -= amount;
      liquid_.heat[span_] += amount * heat_in_ice;
      giver -= amount * heat_of_fusion;
      effect_ = liquid_moved;
    };
    turn(heat_above_freezing(), liquid_.heat[span_]);
    turn(ground_heat(), air_.heat[cell_]);
  }

  // What the ground would pass to ice in this round.
  [[nodiscard]] Energy ground_heat() const {
    return static_cast<Energy>(above_freezing(tile_, sky_, span_, cell_) * contact_with(cell_));
  }

  Tile& tile_;
  const AirShape& shape_;
  Air& air_;
  Liquid& liquid_;
  const Sky& sky_;
  Units brim_;
  std::uint64_t end_, start_;
  double contact_, soaking_;
  Units drying_, drifting_, evaporation_;
  double least_depth_, least_warmth_;
  bool evaporates_;
  int known_permeability_ = 0;
  Units known_soaking_ = 0;

  // The span in hand, its top, the cell under it and the node over it.
  int span_ = 0;
  Units top_ = 0;
  int cell_ = 0, node_ = 0;

  Energy sunshine_ = 0;
  Effect effect_;
};

}  // namespace

Effect weather_surface(Tile& tile, const Setting& setting, const Sky& sky) {
  const Effect effect = Surface(tile, setting, sky).run();
  count_room(tile, setting);
  return effect;
}

void count_room(Tile& tile, const Setting& setting) {
  const AirShape& shape = *tile.shape;
  Lanes<std::uint8_t>& room = tile.air.write().room;
  room = shape.voxels;
  for (int span = 0; span < tile.spans(); ++span) {
    const int low = tile.ground(span) / full_voxel;
    const int high =
        std::min(tile.liquid->level[span], tile.top(span, setting.brim())) / full_voxel;
    for (int y = low; y < high;) {
      const int next = std::min((y / cell_side + 1) * cell_side, high);
      room[shape.node_at(tile.voxel(tile.column_of(span), y))] -= next - y;
      y = next;
    }
  }
}

}  // namespace corrie
