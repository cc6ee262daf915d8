// Random operations, on the ECS and on plain maps.
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "ecs/samples.hpp"

namespace corrie::samples {
namespace {

struct Held {
  std::int64_t value = 0;
  int changed = 0;  // the clock, when it last was
};

struct Modelled {
  RealmIndex realm = 0;
  std::map<char, Held> parts;

  [[nodiscard]] bool has(char name) const { return parts.contains(name); }
  [[nodiscard]] std::int64_t value(char name) const {
    return has(name) ? parts.at(name).value : -1;
  }
};

template <char Name>
Number<Name> make(Number<Name> /*tag*/, std::int64_t value) {
  return {value};
}
template <char Name>
Words<Name> make(const Words<Name>& /*tag*/, std::int64_t value) {
  return {{std::string(30, '.'), std::to_string(value)}};
}

template <char Name>
std::int64_t value_of(const Number<Name>* number) {
  return number != nullptr ? number->value : -1;
}
template <char Name>
std::int64_t value_of(const Words<Name>* words) {
  return words != nullptr ? std::stoll(words->all.at(1)) : -1;
}

template <class T>
char letter(const T& /*tag*/) {
  return type_of<T>()->name[0];
}

template <class Visit>
void for_each_type(Visit visit) {
  visit(A{}), visit(B{}), visit(Diary{}), visit(Rare{}), visit(Note{});
}

class Game {
 public:
  explicit Game(std::uint64_t seed) : dice_(seed) {}

  [[nodiscard]] std::uint64_t hash() const { return entities_.hash(); }
  void reload() { entities_ = reloaded(entities_); }

  void play(int moves) {
    for (int move = 0; move < moves; ++move) {
      const std::uint64_t kind = below(100);
      if (kind < 12 || ever_.empty()) {
        spawn(below(60) == 0 ? 3000 : 1 + below(3));
      } else if (kind < 25) {
        const Entity entity = pick();
        ASSERT_EQ(entities_.destroy(entity), model_.erase(entity) == 1);
      } else if (kind < 90) {
        const std::uint64_t which = below(5);
        std::uint64_t at = 0;
        for_each_type([&](const auto& tag) {
          if (at++ == which) alter(pick(), tag);
        });
      } else if (kind < 97) {
        teleport(pick());
      } else if (kind < 99) {
        step(entities_);
        ++clock_;
      } else {
        sweep();
      }
    }
  }

  void check() const {
    ASSERT_EQ(entities_.size(), model_.size());
    for_each_type([&](const auto& tag) { check_gets(tag); });
    const Query all = entities_.query();
    const int since = std::max(0, clock_ - 2);
    const auto changed = [&](const Modelled& row, char name) {
      return row.parts.at(name).changed >= since;
    };
    expect(all, [](const Modelled&) { return true; });
    expect(Query(all).in(1), [](const Modelled& row) { return row.realm == 1; });
    expect(Query(all).with<A, Diary>().without<B>(),
           [](const Modelled& row) { return row.has('a') && row.has('d') && !row.has('b'); });
    expect(Query(all).with<A>().without<Rare>(),
           [](const Modelled& row) { return row.has('a') && !row.has('r'); });
    expect(Query(all).with<Note>().in(0),
           [](const Modelled& row) { return row.has('n') && row.realm == 0; });
    expect(Query(all).changed<A>().since(since),
           [&](const Modelled& row) { return row.has('a') && changed(row, 'a'); });
    expect(Query(all).changed<A, B>().since(since), [&](const Modelled& row) {
      return row.has('a') && row.has('b') && (changed(row, 'a') || changed(row, 'b'));
    });
    expect(Query(all).changed<Rare, B>().since(since), [&](const Modelled& row) {
      return row.has('r') && row.has('b') && (changed(row, 'r') || changed(row, 'b'));
    });
    all.each([&](Entity entity, const A& a, const B* b, const Note* note) {
      const Modelled& row = model_.at(entity);
      ASSERT_EQ(a.value, row.value('a'));
      ASSERT_EQ(value_of(b), row.value('b'));
      ASSERT_EQ(value_of(note), row.value('n'));
    });
  }

 private:
  std::uint64_t below(std::uint64_t limit) { return dice_.bits() % limit; }
  // Often a recent one, so that entities are changed more than once; sometimes a dead one.
  Entity pick() {
    const std::size_t among = below(2) == 0 ? 40 : ever_.size();
    return ever_[ever_.size() - 1 - below(std::min(among, ever_.size()))];
  }
  Held fresh() { return {static_cast<std::int64_t>(below(1000)), clock_}; }

  void spawn(std::size_t count) {
    const Held held = fresh();
    const bool both = below(2) == 0;
    for (const Entity entity : both ? entities_.spawn_batch(count, B{held.value}, A{held.value})
                                    : entities_.spawn_batch(count, A{held.value})) {
      ASSERT_TRUE(entity && issued_.insert(entity).second) << "an id was given out twice";
      ever_.push_back(entity);
      model_[entity].parts['a'] = held;
      if (both) model_[entity].parts['b'] = held;
    }
  }

  template <class T>
  void alter(Entity entity, const T& tag) {
    const auto row = model_.find(entity);
    const bool had = row != model_.end() && row->second.has(letter(tag));
    const Held held = fresh();
    const std::uint64_t kind = below(4);
    if (kind == 0) {
      ASSERT_EQ(entities_.remove<T>(entity), had);
      if (had) row->second.parts.erase(letter(tag));
    } else if (kind == 1) {
      T* const value = entities_.write<T>(entity);
      ASSERT_EQ(value != nullptr, had);
      if (!had) return;
      *value = make(tag, held.value);
      row->second.parts[letter(tag)] = held;
    } else if (row == model_.end()) {
      ASSERT_THROW(entities_.add(entity, tag), Error);
    } else {
      entities_.add(entity, make(tag, held.value));
      row->second.parts[letter(tag)] = held;
    }
  }

  void teleport(Entity entity) {
    const auto row = model_.find(entity);
    const auto realm = static_cast<RealmIndex>(below(3));
    if (row == model_.end() || row->second.realm == realm) return;
    entities_.move(entity, realm);
    row->second.realm = realm;
    for (auto& part : row->second.parts) part.second.changed = clock_;
  }

  // Writes through a query: one component in every row, and another in a few.
  void sweep() {
    entities_.query().without<Rare>().in(0).each([](Entity entity, B& b, Editable<A> a) {
      ++b.value;
      if (entity.index() % 97 == 0) ++a.write().value;
    });
    for (auto& [entity, row] : model_) {
      if (row.realm != 0 || row.has('r') || !row.has('a') || !row.has('b')) continue;
      row.parts['b'] = {row.value('b') + 1, clock_};
      if (entity.index() % 97 == 0) row.parts['a'] = {row.value('a') + 1, clock_};
    }
  }

  template <class T>
  void check_gets(const T& tag) const {
    const Lookup<T> lookup = entities_.lookup<T>();
    for (const Entity entity : ever_) {
      const auto row = model_.find(entity);
      const T* const value = entities_.get<T>(entity);
      ASSERT_EQ(lookup[entity], value);
      ASSERT_EQ(entities_.alive(entity), row != model_.end());
      ASSERT_EQ(value_of(value), row != model_.end() ? row->second.value(letter(tag)) : -1);
    }
  }

  void expect(const Query& query, const std::function<bool(const Modelled&)>& wanted) const {
    std::vector<Entity> found;
    query.each([&](Entity entity) { found.push_back(entity); });
    std::ranges::sort(found);
    std::vector<Entity> expected;
    for (const auto& [entity, row] : model_) {
      if (wanted(row)) expected.push_back(entity);
    }
    ASSERT_EQ(found, expected);
  }

  Dice dice_;
  Entities entities_ = sample_entities();
  std::map<Entity, Modelled> model_;
  std::vector<Entity> ever_;
  std::set<Entity> issued_;
  int clock_ = 0;
};

TEST(Model, RandomOperationsAgreeWithPlainMaps) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Game game(seed);
    for (int round = 0; round < 10; ++round) {
      ASSERT_NO_FATAL_FAILURE(game.play(400));
      ASSERT_NO_FATAL_FAILURE(game.check());
    }
  }
}

TEST(Model, SavingAndLoadingNeverChangesThePath) {
  Game unbroken(8);
  Game broken(8);
  for (int round = 0; round < 8; ++round) {
    unbroken.play(400);
    broken.play(400);
    broken.reload();
    ASSERT_EQ(broken.hash(), unbroken.hash());
    ASSERT_NO_FATAL_FAILURE(broken.check());
  }
}

TEST(Model, AForkIsUntouchedByItsOriginalAndThenTakesTheSamePath) {
  Game game(7);
  for (int round = 0; round < 8; ++round) {
    const std::uint64_t before = game.hash();
    Game fork = game;
    game.play(400);
    ASSERT_NE(game.hash(), before);
    ASSERT_EQ(fork.hash(), before);
    ASSERT_NO_FATAL_FAILURE(fork.check());
    fork.play(400);
    ASSERT_EQ(fork.hash(), game.hash());
  }
  // This one was never hashed on the way, so it shows that no remembered hash went stale.
  Game unforked(7);
  unforked.play(8 * 400);
  EXPECT_EQ(unforked.hash(), game.hash());
}

}  // namespace
}  // namespace corrie::samples
