#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <map>
#include <thread>

#include "ecs/samples.hpp"

namespace corrie::samples {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

void idle(Tick& /*tick*/) {}

struct Systems : testing::Test {
  Entities entities = sample_entities();
  Scheduler scheduler;

  void add(System system) { scheduler.add(std::move(system), entities.schema()); }
  void advance() { step(entities, scheduler); }
};

TEST_F(Systems, ShareAWaveUnlessTheyConflictOrAreOrdered) {
  add({.name = "write a", .writes = {"a"}, .run = idle});
  add({.name = "write b", .writes = {"b"}, .run = idle});
  add({.name = "read a", .reads = {"a"}, .run = idle});
  add({.name = "read both", .reads = {"a", "b"}, .run = idle});
  add({.name = "last", .after = {"read a"}, .run = idle});
  add({.name = "first", .before = {"write a", "write b"}, .run = idle});
  EXPECT_THAT(scheduler.waves(),
              ElementsAre(ElementsAre("first"), ElementsAre("write a", "write b"),
                          ElementsAre("read a", "read both"), ElementsAre("last")));
}

TEST_F(Systems, ACycleIsNamedAndRefused) {
  add({.name = "outside", .after = {"eat"}, .run = idle});
  add({.name = "eat", .after = {"hunt"}, .run = idle});
  add({.name = "sleep", .after = {"eat"}, .run = idle});
  EXPECT_EQ(error_of([&] { add({.name = "hunt", .after = {"sleep"}, .run = idle}); }),
            R"(systems form a cycle: "eat" after "hunt" after "sleep" after "eat")");
  EXPECT_THAT(error_of([&] { advance(); }), HasSubstr("\"hunt\", but there is no such system"));
  add({.name = "hunt", .run = idle});
  EXPECT_EQ(error_of([&] { advance(); }), "no error");
}

TEST_F(Systems, TheGuardNamesUndeclaredAccess) {
  const Entity entity = entities.spawn(A{}, B{});
  const auto error = [&](std::function<void(Tick&)> run, bool guarded = true) {
    scheduler = {};
    add({.name = "s", .reads = {"a"}, .run = std::move(run), .guarded = guarded});
    return error_of([&] { advance(); });
  };
  const auto write_a = [](Tick& tick) { tick.query().each([](A&) {}); };
  EXPECT_EQ(error(write_a), R"(system "s" writes "a", which is not among its `writes`)");
  EXPECT_EQ(error(write_a, false), "no error");
  EXPECT_THAT(error([&](Tick& tick) { (void)tick.get<B>(entity); }), HasSubstr("reads \"b\""));
  EXPECT_THAT(error([&](Tick& tick) { (void)tick.write<A>(entity); }), HasSubstr("writes \"a\""));
  EXPECT_THAT(error([](Tick& tick) { (void)tick.query().changed<B>().count(); }),
              HasSubstr("reads \"b\""));
  EXPECT_THAT(error([](Tick& tick) { tick.send(Ping{}); }), HasSubstr("writes \"p\""));
  EXPECT_EQ(error([](Tick& tick) { tick.query().with<B>().each([](const A&) {}); }), "no error");
  EXPECT_THAT(error_of([&] { add({.name = "t", .reads = {"helth"}, .run = idle}); }),
              HasSubstr("did you mean \"health\""));
}

TEST_F(Systems, ALookupFindsOnlyTheEntitiesOfItsRealm) {
  const Entity near = entities.spawn(A{1}, Rare{2});
  const Entity far = entities.spawn(A{3}, Rare{4});
  entities.move(far, 1);
  const auto look = [&](Tick& tick) {
    EXPECT_EQ(tick.lookup<A>()[near]->value + tick.lookup<Rare>()[near]->value, 3);
    EXPECT_FALSE(tick.lookup<A>()[far] || tick.lookup<Rare>()[far]);
  };
  add({.name = "look", .reads = {"a", "r"}, .run = look, .guarded = true});
  advance();
}

TEST_F(Systems, SeeEachChangeOnceAndNeverTheirOwn) {
  const std::vector<Entity> ids = entities.spawn_batch(200, A{});
  std::map<std::string, std::vector<std::size_t>> seen;
  for (const std::string name : {"early", "writer", "late"}) {
    const auto watch = [&seen, name](Tick& tick) {
      seen[name].push_back(tick.query().changed<A>().count());
      if (name != "writer" || tick.number() != 2) return;
      tick.query().each([](Entity entity, Editable<A> a) {
        if (entity.index() <= 3) a.write().value = 1;
      });
    };
    add({.name = name, .writes = {"a"}, .run = watch});
  }
  for (int count = 0; count < 4; ++count) advance();
  entities.write<A>(ids[100])->value = 2;
  advance(), advance();
  EXPECT_THAT(seen["early"], ElementsAre(200, 0, 3, 0, 1, 0));
  EXPECT_THAT(seen["writer"], ElementsAre(200, 0, 0, 0, 1, 0));
  EXPECT_THAT(seen["late"], ElementsAre(200, 3, 0, 0, 1, 0));
}

TEST_F(Systems, EachSeesAnEventOnceWithinTwoTicks) {
  std::map<std::string, std::vector<std::int64_t>> heard;  // tick * 10 + the ping's value
  for (const std::string name : {"early", "sender", "late"}) {
    const auto listen = [&heard, name](Tick& tick) {
      if (name == "sender" && tick.number() == 1) {
        tick.send(Ping{1});
        tick.later().send(Ping{2});
      }
      for (const Ping ping : tick.events<Ping>()) {
        heard[name].push_back(static_cast<std::int64_t>(tick.number()) * 10 + ping.value);
      }
    };
    add({.name = name, .writes = {"p"}, .run = listen});
  }
  const std::uint64_t quiet = entities.hash();
  advance();
  EXPECT_EQ(entities.events<Ping>().size(), 2U);
  advance();
  EXPECT_THAT(entities.events<Ping>(), IsEmpty());
  advance();
  EXPECT_THAT(heard["early"], ElementsAre(21, 22));
  EXPECT_THAT(heard["sender"], ElementsAre(21, 22));
  EXPECT_THAT(heard["late"], ElementsAre(11, 22));
  EXPECT_EQ(entities.hash(), quiet);
}

TEST_F(Systems, WhatIsDeferredLandsAtTheFenceInTheOrderOfSystems) {
  const Entity entity = entities.spawn();
  const auto defer = [entity](std::int64_t value) {
    return [=](Tick& tick) {
      EXPECT_EQ(tick.get<A>(entity), nullptr);
      tick.later().add(entity, A{value});
    };
  };
  add({.name = "second", .reads = {"a"}, .after = {"first"}, .run = defer(2)});
  add({.name = "first", .reads = {"a"}, .run = defer(1)});
  advance();
  EXPECT_EQ(entities.get<A>(entity)->value, 2);
}

TEST_F(Systems, SeeTheirOwnWritesToOtherRowsEvenInAFork) {
  const std::vector<Entity> ids = entities.spawn_batch(5, A{1});
  const auto pass_on = [](Tick& tick) {
    tick.query().each([&](Entity entity, const A& a) {
      if (A* next = tick.write<A>(Entity(entity.id() + 1))) next->value += a.value;
    });
  };
  add({.name = "pass on", .writes = {"a"}, .run = pass_on});
  const Entities fork = entities;
  advance();
  EXPECT_EQ(entities.get<A>(ids[4])->value, 5);
  EXPECT_EQ(fork.get<A>(ids[4])->value, 1);
}

TEST_F(Systems, AParallelQueryMayNotTouchWhatTheWholeSystemOwns) {
  const Entity entity = entities.spawn(A{}, B{});
  const auto error = [&](const std::function<void(Tick&)>& deed) {
    const auto run = [&](Tick& tick) {
      tick.query().parallel().each([&](const A&) { deed(tick); });
      tick.later().send(Ping{static_cast<std::int64_t>(tick.dice().bits() % 2)});
    };
    scheduler = {};
    add({.name = "s", .writes = {"a", "b", "p"}, .run = run, .guarded = false});
    return error_of([&] { advance(); });
  };
  EXPECT_THAT(error([](Tick& tick) { (void)tick.later(); }),
              HasSubstr(R"(system "s" calls later() inside a parallel query)"));
  EXPECT_THAT(error([](Tick& tick) { tick.send(Ping{}); }), HasSubstr("sends an event"));
  EXPECT_THAT(error([&](Tick& tick) { (void)tick.write<B>(entity); }), HasSubstr("write()"));
  EXPECT_THAT(error([](Tick& tick) { tick.dice().bits(); }), HasSubstr("keyed"));
  EXPECT_THAT(error([](Tick& tick) { tick.dice().between(0, 1); }), HasSubstr("keyed"));
  EXPECT_THAT(error([](Tick& tick) { tick.query().each([](B&) {}); }), HasSubstr("only read"));
  EXPECT_THAT(error([](Tick& tick) { tick.query().each([](Deferred&) {}); }),
              HasSubstr("only read"));
  EXPECT_EQ(error([](Tick& tick) { tick.dice().keyed(1).bits(); }), "no error");
  EXPECT_EQ(error([](Tick& tick) { tick.query().each([](const B&) {}); }), "no error");
}

TEST_F(Systems, AParallelQueryLeavesWhatItReadsSharedWithAFork) {
  const Entity entity = entities.spawn(A{}, B{});
  const auto read = [](Tick& tick) {
    tick.query().parallel().each([&](const A&) { tick.query().each([](const B&) {}); });
  };
  add({.name = "read", .writes = {"a", "b"}, .run = read});
  const Entities fork = entities;
  advance();
  EXPECT_EQ(entities.get<A>(entity), fork.get<A>(entity));
  EXPECT_EQ(entities.get<B>(entity), fork.get<B>(entity));
}

TEST_F(Systems, ADeferredChangeThatFailsStopsNoOther) {
  for (const std::string name : {"first", "second"}) {
    const auto defer = [name](Tick& tick) {
      tick.later().call([name](Entities&) { throw Error(name); });
      tick.later().spawn(A{});
    };
    add({.name = name, .run = defer});
  }
  EXPECT_EQ(error_of([&] { advance(); }), "first");
  EXPECT_EQ(entities.size(), 2U);
}

TEST_F(Systems, MissNothingWhenAnotherIsAddedBeforeThem) {
  const Entity entity = entities.spawn(A{});
  std::vector<std::size_t> changes;
  std::vector<std::size_t> pings;
  const auto watch = [&](Tick& tick) {
    changes.push_back(tick.query().changed<A>().count());
    pings.push_back(tick.events<Ping>().size());
  };
  const auto act = [&](Tick& tick) {
    ++tick.write<A>(entity)->value;
    tick.send(Ping{});
  };
  add({.name = "watch", .reads = {"a", "p"}, .run = watch});
  add({.name = "act", .writes = {"a", "p"}, .run = act});
  advance();
  for (const char* name : {"one", "two"}) add({.name = name, .before = {"watch"}, .run = idle});
  advance(), advance();
  EXPECT_THAT(changes, ElementsAre(1, 1, 1));
  EXPECT_THAT(pings, ElementsAre(0, 1, 1));
}

// Systems that run side by side, in parallel within themselves, and that spawn and destroy.
void drift(Tick& tick) {
  tick.query().parallel().each([](Position& at, const Velocity& v) { at = {at + v}; });
}

void gamble(Tick& tick) {
  const Dice& dice = tick.dice();
  tick.query().parallel().each([&](Entity entity, Editable<A> a, Deferred& later) {
    const auto roll = static_cast<std::int64_t>(dice.keyed(entity.id()).bits() % 200);
    if (roll < 40) a.write().value += roll;
    if (roll == 0) later.destroy(entity);
    if (roll == 1) later.spawn(A{a->value}, Position{}, Diary{{"born"}});
    if (roll == 2) later.add(entity, Rare{a->value});
    if (roll == 3) later.send(Ping{a->value});
  });
}

void follow(Tick& tick) {
  std::int64_t mixed = 0;
  for (const Ping ping : tick.events<Ping>()) mixed = (mixed * 31 + ping.value) % 1009;
  tick.query().changed<A>().parallel().each([=](B& b, A a) { b.value += a.value + mixed; });
}

void age(Tick& tick) {
  tick.query().parallel(0).each([](Rare& rare) { ++rare.value; });
}

// It shares a wave with age(), which meanwhile copies the pages of Rare.
void heal(Tick& tick) {
  tick.query().without<Rare>().each([](Health& health) { ++health.current; });
}

Entities crowd(int threads) {
  Entities entities = sample_entities(threads);
  entities.spawn_batch(20'000, A{}, B{}, Position{}, Velocity{{1, 2, 3}});
  entities.spawn_batch(9'000, A{}, Health{}, Position{}, Velocity{{3, 2, 1}});
  return entities;
}

std::vector<std::uint64_t> history(Entities entities) {
  Scheduler scheduler;
  for (System system : std::vector<System>{
           {.name = "drift", .reads = {"velocity"}, .writes = {"position"}, .run = drift},
           {.name = "gamble", .writes = {"a"}, .run = gamble},
           {.name = "follow", .reads = {"a", "p"}, .writes = {"b"}, .run = follow},
           {.name = "age", .writes = {"r"}, .run = age},
           {.name = "heal", .writes = {"health"}, .run = heal}}) {
    system.guarded = true;
    scheduler.add(std::move(system), entities.schema());
  }
  std::vector<std::uint64_t> hashes;
  for (int tick = 0; tick < 6; ++tick) {
    const Entities fork = entities;  // so that every write must copy its page
    step(entities, scheduler);
    hashes.push_back(entities.hash());
    EXPECT_NE(fork.hash(), hashes.back());
  }
  return hashes;
}

TEST(EcsThreads, NeverChangeTheHash) {
  const std::vector<std::uint64_t> serial = history(crowd(1));
  EXPECT_EQ(history(crowd(2)), serial);
  EXPECT_EQ(history(crowd(8)), serial);
}

TEST(EcsGolden, TheHashIsTheSameOnEveryMachine) {
  EXPECT_EQ(history(crowd(1)).back(), 0xaa5a364c23b6856bU);
}

TEST(EcsThreads, StepForksOfOneWorldAtOnce) {
  const Entities original = crowd(1);
  std::vector<std::uint64_t> there;
  std::thread other([&] { there = history(original); });
  const std::vector<std::uint64_t> here = history(original);
  other.join();
  EXPECT_EQ(here, there);
}

TEST(EcsThreads, AParallelQueryMayReadOtherRowsButNotWriteThem) {
  Entities entities = sample_entities(2);
  const Entity other = entities.spawn(B{3});
  entities.spawn_batch(9'000, A{});
  const Query all = entities.query().parallel(0);
  all.each([&](A& a) { entities.query().each([&](const B& b) { a.value = b.value; }); });
  entities.query().each([](const A& a) { ASSERT_EQ(a.value, 3); });
  EXPECT_THAT(error_of([&] { all.each([&](A) { entities.write<B>(other)->value++; }); }),
              HasSubstr("only through its own parameters"));
  EXPECT_NE(entities.write<B>(other), nullptr);
}

// Each caller waits for another, so both return true only if they ran at once.
class Meeting {
 public:
  bool attend() {
    ++arrived_;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    while (arrived_ < 2 && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
    return arrived_ >= 2;
  }

 private:
  std::atomic<int> arrived_ = 0;
};

TEST(EcsThreads, RunSystemsSideBySideAndShareOutOnlyLargeQueries) {
  Entities entities = sample_entities(2);
  Meeting systems;
  Scheduler scheduler;
  for (const char* name : {"a", "b"}) {
    scheduler.add(
        {.name = name, .writes = {name}, .run = [&](Tick&) { EXPECT_TRUE(systems.attend()); }},
        entities.schema());
  }
  step(entities, scheduler);

  entities.spawn_batch(16'000, A{});
  const std::thread::id caller = std::this_thread::get_id();
  entities.query().parallel().each_span([&](std::span<A>) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    EXPECT_EQ(std::this_thread::get_id(), caller);
  });
  entities.spawn_batch(1'000, A{});
  Meeting rows;
  entities.query().parallel().each_span([&](std::span<A>) { EXPECT_TRUE(rows.attend()); });
}

}  // namespace
}  // namespace corrie::samples
