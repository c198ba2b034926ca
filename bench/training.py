"""Steps a second from Python, beside Minigrid, and the server's memory over a million steps. Prints JSON."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

import gymnasium
import minigrid
import numpy as np

from forage_mcp import ForageEnv, ForageVectorEnv

gymnasium.register_envs(minigrid)

# A partly seen room with a key, a door and a goal, and of about the size of a generated map.
MINIGRID = "MiniGrid-DoorKey-8x8-v0"
ROUNDS, STEPS_IN_A_ROUND, MANY, MILLION = 9, 3200, 64, 1_000_000
log_dir = sys.argv[1]
random = np.random.default_rng(0)


def player_of(env: Any, at_once: int = 1) -> Callable[[int], None]:
    """Plays so many random steps. Resets are part of the work, and are not counted as steps."""
    env.reset(seed=0)

    def play_one(steps: int) -> None:
        for action in random.integers(env.action_space.n, size=steps).tolist():
            if any(env.step(action)[2:4]):
                env.reset()

    def play_many(steps: int) -> None:
        while steps > 0:
            _, _, won, out_of_steps, _ = env.step(random.integers(env.single_action_space.n, size=at_once))
            steps -= at_once - int((won | out_of_steps).sum())

    return play_one if at_once == 1 else play_many


def speeds() -> dict[str, Any]:
    players = {
        "minigrid_one": player_of(gymnasium.make(MINIGRID).unwrapped),
        "forage_one": player_of(ForageEnv(log_dir=log_dir)),
        "minigrid_many": player_of(gymnasium.make_vec(MINIGRID, MANY, "sync"), MANY),
        "forage_many": player_of(ForageVectorEnv(MANY, log_dir=log_dir), MANY),
    }
    samples: dict[str, list[tuple[float, float]]] = {name: [] for name in players}
    # They take turns, so that a busy moment falls on all alike.
    for _ in range(ROUNDS):
        for name, play in players.items():
            began, began_here = time.perf_counter(), time.process_time()
            play(STEPS_IN_A_ROUND)
            samples[name].append((time.perf_counter() - began, time.process_time() - began_here))
    return {
        name: {
            "rate": STEPS_IN_A_ROUND / statistics.median(wall for wall, _ in times),
            "cpu_seconds": statistics.median(here for _, here in times) / STEPS_IN_A_ROUND,
        }
        for name, times in samples.items()
    }


def million_steps() -> dict[str, Any]:
    """The server's resident memory after each tenth, and the processor time of a step on each side."""
    began, megabytes = os.times(), []
    with closing(ForageVectorEnv(MANY, log_dir=log_dir)) as envs:
        play = player_of(envs, MANY)
        for _ in range(10):
            play(MILLION // 10)
            kilobytes = subprocess.check_output(["ps", "-o", "rss=", "-p", str(envs.server.pid)])
            megabytes.append(int(kilobytes) / 1024)
    # A child's time is counted once it has ended.
    user, system, child_user, child_system, _ = (np.subtract(os.times(), began) / MILLION).tolist()
    return {"megabytes": megabytes, "python": user + system, "server": child_user + child_system}


print(json.dumps({"minigrid": MINIGRID, "million": million_steps(), "speeds": speeds()}))
