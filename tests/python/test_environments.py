import copy
import hashlib
import pickle
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import corrie
from corrie.envs import SceneEnv, hunt

FORAGE = "corrie/Forage-v0"
NAMES = [FORAGE, "corrie/Dam-v0", "corrie/Walker-v0"]
SEEDS = [0, 1, 2**32 + 1]
REST, EAST, SOUTH, WEST, NORTH, EAT, DRINK, ATTACK = range(8)
DIG, BUILD = 5, 6
SOLID, WATER, FOOD, PREY, THREAT, OTHER = range(6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("observation", ["voxels", "camera"])
@pytest.mark.parametrize("name", NAMES)
def test_gymnasiums_checker_passes(name, observation):
    env = gymnasium.make(name, observation=observation).unwrapped
    check_env(env, skip_render_check=observation == "camera")


@pytest.mark.filterwarnings("error")
def test_pettingzoos_checkers_pass():
    parallel_api_test(pettingzoo.make("parallel", "corrie/Hunt-v0"), num_cycles=300)
    parallel_seed_test(hunt.parallel_env)


def digest(observations):
    return hashlib.sha256(
        b"".join(a.tobytes() for o in observations for a in o.values())
    ).hexdigest()


def fixed_actions(space):
    space.seed(7)
    return [space.sample() for _ in range(100)]


def two_episodes(env, seed):
    """Each has up to 100 steps."""
    digests = []
    for start in (seed, None):
        seen = [env.reset(seed=start)[0]]
        for action in fixed_actions(env.action_space):
            observation, reward, ended, _, _ = env.step(action)
            seen.append(observation | {"reward": np.float64(reward)})
            if ended:
                break
        digests.append(digest(seen))
    return digests


def episodes_of(name):
    return [each for seed in SEEDS for each in two_episodes(gymnasium.make(name), seed)]


def test_every_seed_and_every_later_episode_repeats_in_another_process_and_a_used_environment():
    script = "from test_environments import *; print(*(e for n in NAMES for e in episodes_of(n)))"
    here = Path(__file__).parent
    elsewhere = subprocess.check_output([sys.executable, "-c", script], cwd=here, text=True).split()
    used = [gymnasium.make(name) for name in NAMES]
    for env in used:
        two_episodes(env, 99)
    assert [each for env in used for seed in SEEDS for each in two_episodes(env, seed)] == elsewhere
    assert len(set(elsewhere)) == len(NAMES) * len(SEEDS) * 2


def test_a_member_of_a_vector_repeats_both_episodes_of_its_seed():
    envs = gymnasium.make_vec(FORAGE, len(SEEDS))
    alone = episodes_of(FORAGE)
    for index, seed in enumerate(SEEDS):
        for episode, seeds in enumerate([[5] * index + [seed] + [6] * (2 - index), None]):
            seen = [{key: array[index] for key, array in envs.reset(seed=seeds)[0].items()}]
            for action in fixed_actions(envs.single_action_space):
                observations, rewards, ended, _, _ = envs.step(np.full(3, action))
                seen.append(
                    {key: a[index] for key, a in (observations | {"reward": rewards}).items()}
                )
                if ended[index]:
                    break
            assert digest(seen) == alone[2 * index + episode]


def test_the_native_vector_equals_gymnasiums_own_through_deaths_and_time_limits():
    count, options = 40, {"max_episode_steps": 120}
    native = gymnasium.make_vec(FORAGE, count, threads=4, **options)
    plain = gymnasium.make_vec(FORAGE, count, "sync", **options)
    np.testing.assert_equal(native.reset(seed=10), plain.reset(seed=10))
    deaths = limits = 0
    for step, actions in enumerate(np.random.default_rng(0).integers(7, size=(260, count))):
        ours = native.step(actions)
        np.testing.assert_equal(ours, plain.step(actions))
        deaths, limits = deaths + ours[2].sum(), limits + ours[3].sum()
        if step == 50:
            mask = np.arange(count) % 3 == 0
            np.testing.assert_equal(
                *(e.reset(options={"reset_mask": mask}) for e in (native, plain))
            )
    assert deaths > 0
    assert limits > 0
    assert native.fork_world(7).hash == plain.envs[7].unwrapped.fork_world().hash


def test_a_forage_episode_can_be_logged_and_replayed():
    logged, quick = (gymnasium.make(FORAGE, levels=2, log=log).unwrapped for log in (True, False))
    assert two_episodes(logged, 0) == two_episodes(quick, 0)
    assert logged.fork_world().replay().hash == quick.fork_world().hash


def test_a_copy_or_a_pickle_carries_on_the_episode():
    one, many = gymnasium.make(FORAGE), gymnasium.make_vec(FORAGE, 3, max_episode_steps=25)
    for env in (one, many):
        actions = fixed_actions(env.action_space)
        env.reset(seed=0)
        for action in actions[:20]:
            env.step(action)
        twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
        for action in actions[20:40]:
            np.testing.assert_equal([twin.step(action) for twin in twins], [env.step(action)] * 2)


def test_levels_can_be_held_out():
    envs = gymnasium.make_vec(FORAGE, 12, first_level=100, levels=2)
    levels = envs.reset(seed=0)[1]["level"]
    grounds = [envs.fork_world(index).layer("ground").tobytes() for index in range(12)]
    assert set(levels) == {100, 101}
    assert len(set(grounds)) == len(set(zip(levels, grounds, strict=True))) == 2


def test_a_view_shows_what_the_worlds_layers_and_tables_hold():
    env = gymnasium.make(FORAGE, reach=(24, 12, 24)).unwrapped
    view = env.reset(seed=0)[0]["view"]
    world = env.fork_world()
    rows = world.table("position")
    places = np.stack([rows[f"position.{axis}"] for axis in "xyz"], axis=1).astype(int)
    (me,) = places[rows["flavour"] == "grazer"]
    corner = np.array([24, 12, 24]) - me
    inside = view[
        :, *(slice(low, low + side) for low, side in zip(corner, world.size, strict=True))
    ]
    np.testing.assert_array_equal(inside[SOLID], world.layer("solid") > corrie.FULL_VOXEL / 2)
    np.testing.assert_array_equal(inside[WATER].any(axis=1).T, world.layer("depth") >= 0.005)
    for plane, flavour in ((FOOD, "grass"), (THREAT, "fox"), (OTHER, "rabbit")):
        assert np.argwhere(inside[plane]).tolist() == sorted(
            places[rows["flavour"] == flavour].tolist()
        )


def toward(planes, deed, rng):
    """Does the deed if one of the voxels is at hand, and otherwise steps toward the nearest."""
    offsets = np.argwhere(planes.any(axis=1)) - np.array(planes.shape[::2]) // 2
    if len(offsets) == 0:
        return int(rng.integers(EAST, NORTH + 1))
    x, z = min(offsets.tolist(), key=lambda offset: np.hypot(*offset))
    if max(abs(x), abs(z)) <= 1:
        return deed
    return (EAST if x > 0 else WEST) if abs(x) > abs(z) else (SOUTH if z > 0 else NORTH)


def test_a_grazer_that_eats_and_drinks_outlives_one_that_rests():
    env, rng = gymnasium.make(FORAGE, reach=(12, 3, 12), foxes=0), np.random.default_rng(0)

    def sensible(seen):
        thirsty = seen["body"][3] < 0.4
        return toward(seen["view"][WATER if thirsty else FOOD], DRINK if thirsty else EAT, rng)

    def life(policy):
        seen, _ = env.reset(seed=1)
        for step in range(1, 501):
            seen, _, ended, _, _ = env.step(policy(seen))
            if ended:
                return step
        return 500

    assert life(lambda _: REST) < 130
    assert life(sensible) == 500


def test_a_hunter_kills_and_is_fed_by_a_grazer():
    env, rng = hunt.parallel_env(hunters=1, grazers=1, reach=(24, 3, 24)), np.random.default_rng(0)
    seen, _ = env.reset(seed=0)
    earned = dict.fromkeys(env.agents, 0)
    for _ in range(60):
        view = seen["hunter_0"]["view"]
        action = (
            toward(view[FOOD], EAT, rng) if view[FOOD].any() else toward(view[PREY], ATTACK, rng)
        )
        seen, rewards, _, _, _ = env.step({"hunter_0": action})
        earned = {agent: total + rewards.get(agent, 0) for agent, total in earned.items()}
    assert env.agents == ["hunter_0"]
    assert env.state() in env.state_space
    assert env.state().any(axis=1).tolist() == [True, False]
    assert earned["grazer_0"] < 0 < 1 < earned["hunter_0"]


def test_a_dam_below_the_spillway_keeps_the_village_dry():
    env = gymnasium.make("corrie/Dam-v0")

    def dry_at_the_end(actions):
        for action in actions + [REST] * (120 - len(actions)):
            info = env.step(action)[4]
        return info["dry"]

    env.reset(seed=0)
    assert dry_at_the_end([]) == 0
    env.reset(seed=0)
    world = env.unwrapped.world
    x, _, z = map(int, world.entity("builder")["position"])
    bank = int(np.argmin(world.layer("ground")[:, 17])) - 1
    there = [EAST] * (17 - x) + [NORTH] * (z - bank) + [SOUTH] * (bank - z)
    assert dry_at_the_end([*there, DIG, *[SOUTH, BUILD] * 3]) == 1


def test_the_walker_stands_on_the_ground_and_its_torques_move_their_joints():
    env = gymnasium.make("corrie/Walker-v0")
    env.reset(seed=0)
    for _ in range(5):
        seen, _, ended, _, _ = env.step(np.float32([0, 1] * 4))
    world = env.unwrapped.world
    assert not ended
    assert world.entity("walker")["position"][1] + world.datum == pytest.approx(0.36, abs=0.03)
    np.testing.assert_allclose(seen["body"][13:20:2], 0.1, atol=0.03)  # the knees' limit


def test_a_trot_walks_the_walker_east():
    env = gymnasium.make("corrie/Walker-v0", roughness=0.01)
    seen, _ = env.reset(seed=0)
    for step in range(80):
        phase = 0.66 * step + np.array([0, np.pi, np.pi, 0])
        hips, knees = 0.5 + 0.4 * np.cos(phase), -0.6 - 0.8 * np.sin(phase - 0.5).clip(0)
        wanted = np.stack([hips, knees], axis=1).ravel()
        seen, _, ended, _, info = env.step(2.5 * (wanted - seen["body"][12:20]))
        assert not ended
    assert info["distance"] > 1.5


@pytest.mark.filterwarnings("error")
def test_a_scene_and_a_reward_make_an_environment(basin):
    pour = {"op": "pour", "box": [[0, 1, 0], [1, 2, 1]]}
    basin.do("spawn", name="me", position=[0.5, 1.5, 0.5])
    env = SceneEnv(
        basin,
        reward=lambda world: world.entity("me")["id"] * world.layer("water").sum() / 1e6,
        final_reward=-5,
        actions=[None, pour, {"op": "destroy", "entity": "me", "tick": 99}],
        agent="me",
        ticks=50,
    )
    check_env(env, skip_render_check=True)
    env.reset(seed=0)
    seen, reward, ended, _, _ = env.step(1)
    assert (reward, ended) == (1, False)
    assert seen["view"][WATER, 3, 1, 3] > 0
    assert env.step(2)[1:3] == (-5, True)
    assert basin.tick == 0
