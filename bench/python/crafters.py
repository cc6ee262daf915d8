"""Steps a peer with random actions: crafters.py crafter|craftax SECONDS.

It says "ready" once it is warm, waits for a line, and then prints its steps a second.
"""

import contextlib
import random
import sys
import time
from collections.abc import Callable
from typing import Any


def crafter_steps() -> Callable[[], int]:
    import crafter

    env = crafter.Env(seed=0)
    env.reset()

    def step() -> int:
        if env.step(random.randrange(env.action_space.n))[2]:
            env.reset()
        return 1

    return step


def craftax_steps(batch: int = 256, length: int = 50) -> Callable[[], int]:
    """Symbolic, and in one compiled loop.

    Its own reset makes a new world for every member in every step. It is spared that: as in
    Forage, an episode that ends goes back to a level that was made beforehand.
    """
    import jax
    from craftax.craftax_env import make_craftax_env_from_name

    env = make_craftax_env_from_name("Craftax-Classic-Symbolic-v1", auto_reset=False)
    key = jax.random.PRNGKey(0)
    level = env.reset(key)
    carry = jax.tree.map(lambda part: jax.numpy.stack([part] * batch), level)

    def one(key: Any, state: Any, action: Any) -> Any:
        seen, state, _, done, _ = env.step(key, state, action)
        return jax.tree.map(lambda new, old: jax.numpy.where(done, new, old), level, (seen, state))

    def once(carry: Any, key: Any) -> Any:
        actions = jax.random.randint(key, (batch,), 0, env.num_actions)
        return jax.vmap(one)(jax.random.split(key, batch), carry[1], actions), None

    many = jax.jit(lambda carry, key: jax.lax.scan(once, carry, jax.random.split(key, length))[0])

    def step() -> int:
        nonlocal key, carry
        key, own = jax.random.split(key)
        carry = jax.block_until_ready(many(carry, own))
        return batch * length

    return step


def main() -> None:
    with contextlib.redirect_stdout(sys.stderr):
        step = crafter_steps() if sys.argv[1] == "crafter" else craftax_steps()
        step()
        step()  # JAX may compile again, for the types that a step leaves
    print("ready", flush=True)
    sys.stdin.readline()
    steps, start = 0, time.perf_counter()
    while time.perf_counter() < start + float(sys.argv[2]):
        steps += step()
    print(steps / (time.perf_counter() - start))


if __name__ == "__main__":
    main()
