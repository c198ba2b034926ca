"""A small training loop: python examples/train.py

A softmax policy over five features of each direction learns from the reward of each step, by REINFORCE.
It needs `pip install ./python`, and no model. Afterwards, `forage diagnose runs/train` reads its logs.
"""

import argparse
import json
from collections import Counter
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from forage_mcp import ForageVectorEnv

OFFSETS = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0)}
FEATURES = ["wall", "unvisited", "visits", "turns back", "nearer a ready task"]
ENVS, STEPS_IN_A_ROUND, LEARNING_RATE = 32, 100, 0.2


class Memory:
    """What the policy keeps of one episode's observations."""

    def __init__(self) -> None:
        self.path: list[tuple[int, int]] = []
        self.visits: Counter[tuple[int, int]] = Counter()
        self.tasks: list[dict[str, Any]] = []
        self.active: set[str] = set()

    def features(self, observation: str, directions: list[str]) -> list[list[float]]:
        seen = json.loads(observation)
        x, y = here = tuple(seen["position"])
        self.path.append(here)
        self.visits[here] += 1
        self.tasks += [{**task, "at": here} for task in seen.get("discovered", [])]
        self.active.update(seen.get("activated", []))
        waiting = [task for task in self.tasks if task["name"] not in self.active]
        ready = [task["at"] for task in waiting if any(self.active.issuperset(way) for way in task["needs"])]

        def describe(direction: str) -> list[float]:
            if direction not in seen["legal_moves"]:
                return [1, 0, 0, 0, 0]
            dx, dy = OFFSETS[direction]
            to = (x + dx, y + dy)
            nearer = any(dx * (at[0] - x) + dy * (at[1] - y) > 0 for at in ready)
            return [0, self.visits[to] == 0, np.log1p(self.visits[to]), [to] == self.path[-2:-1], nearer]

        return [describe(direction) for direction in directions]


def train(envs: ForageVectorEnv, rounds: int) -> NDArray[np.float64]:
    random = np.random.default_rng(0)
    weights = np.zeros(len(FEATURES))
    memories = [Memory() for _ in range(ENVS)]
    observations, _ = envs.reset(seed=0)
    print("round  return  success")
    for round in range(1, rounds + 1):
        scores = []
        for _ in range(STEPS_IN_A_ROUND):
            features = np.array(
                [one.features(text, envs.actions) for one, text in zip(memories, observations, strict=True)]
            )
            odds = np.exp(features @ weights)
            chances = odds / odds.sum(axis=1, keepdims=True)
            actions = random.multinomial(1, chances).argmax(axis=1)
            observations, rewards, _, _, info = envs.step(actions)

            # An environment that has just been reset made no move.
            fresh = info.get("_episode_id", np.zeros(ENVS, bool))
            memories = [Memory() if is_fresh else one for one, is_fresh in zip(memories, fresh, strict=True)]
            slopes = features[np.arange(ENVS), actions] - np.einsum("ea,eaf->ef", chances, features)
            # Rewards are scaled by each map's budget, and their sign is not.
            weights += LEARNING_RATE * np.sign(rewards) @ slopes / ENVS
            scores += [score for score in info.get("score", []) if score]
        mean_return, success = (np.mean([score[key] for score in scores]) for key in ("return", "success"))
        print(f"{round:5}  {mean_return:6.2f}  {success:7.0%}")
    return weights


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rounds", type=int, default=10)
parser.add_argument("--log-dir", default="runs/train")
args = parser.parse_args()

levels = {"exploration": "low", "tasks": "easy"}
envs = ForageVectorEnv(
    ENVS, levels, exclude=["quick", "standard"], log_dir=args.log_dir, agent_name="reinforce"
)
with closing(envs):
    weights = train(envs, args.rounds)
print(", ".join(f"{name} {weight:+.1f}" for name, weight in zip(FEATURES, weights, strict=True)))
