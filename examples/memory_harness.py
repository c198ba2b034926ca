"""A memory of one's own: python examples/memory_harness.py gpt-4.1

The model gets no history. Each turn it is sent a notebook that the harness keeps, and the last observation.
Change `Notebook`, give the run another --name, and the table shows which kind of error that moved.
It needs `pip install "./python[pandas]" openai`, and OPENAI_API_KEY. OPENAI_BASE_URL names another server.
"""

import argparse
import json
from collections import Counter
from contextlib import closing

from openai import OpenAI

from forage_mcp import ForageEnv, results


class Notebook:
    """All that it holds comes from observations."""

    def __init__(self) -> None:
        self.goal = ""
        self.visits: Counter[str] = Counter()
        self.exits: dict[str, list[str]] = {}
        self.tasks: dict[str, str] = {}
        self.activated: list[str] = []

    def note(self, observation: str) -> None:
        seen = json.loads(observation)
        here = str(seen["position"])
        self.goal = seen.get("goal", self.goal)
        self.visits[here] += 1
        self.exits[here] = seen["legal_moves"]
        self.activated += seen.get("activated", [])
        for task in seen.get("discovered", []):
            self.tasks[task["name"]] = f"at {here}, needs {json.dumps(task['needs'])}"

    def __str__(self) -> str:
        cells = [
            f"{cell}: {count} visits, exits {' '.join(self.exits[cell])}"
            for cell, count in self.visits.items()
        ]
        waiting = [f"Task {name} {facts}" for name, facts in self.tasks.items() if name not in self.activated]
        return "\n".join([f"Goal: {self.goal}", f"Activated: {json.dumps(self.activated)}", *waiting, *cells])


def play(env: ForageEnv, map_id: str, client: OpenAI, model: str) -> None:
    observation, _ = env.reset(options={"map": map_id})
    notebook, ended = Notebook(), False
    while not ended:
        notebook.note(str(observation))
        answer = client.chat.completions.create(
            model=model,
            messages=[
                {"role": "system", "content": env.rules},
                {"role": "user", "content": f"Your notes:\n{notebook}\n\nNow:\n{observation}"},
            ],
        )
        observation, _, won, out_of_steps, _ = env.step(answer.choices[0].message.content or "")
        ended = won or out_of_steps


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model")
parser.add_argument("--name", default="notebook")
parser.add_argument("--suite", default="quick")
parser.add_argument("--log-dir", default="runs/memory")
args = parser.parse_args()

client = OpenAI()
with closing(
    ForageEnv(suite=args.suite, log_dir=args.log_dir, agent_name=f"{args.name}:{args.model}")
) as env:
    for map_id in env.server.maps:
        play(env, map_id, client, args.model)
columns = ["agent", "episodes", "success", "exploration_error_rate", "exploitation_error_rate"]
print(results(args.log_dir, rows="groups")[columns].to_string(index=False))
