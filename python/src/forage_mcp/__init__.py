"""forage from Python. The world and the metric run in forage's server; this package only talks to it."""

import gymnasium

from forage_mcp._program import ForageError
from forage_mcp.env import ForageEnv, ForageVectorEnv
from forage_mcp.frames import results
from forage_mcp.server import CallRefused, Reply, Server, Session

__all__ = [
    "CallRefused",
    "ForageEnv",
    "ForageError",
    "ForageVectorEnv",
    "Reply",
    "Server",
    "Session",
    "results",
]

for _world in ("grid", "voxel"):
    gymnasium.register(
        f"forage/{_world.title()}-v0",
        entry_point="forage_mcp:ForageEnv",
        vector_entry_point="forage_mcp:ForageVectorEnv",
        kwargs={"world": _world},
    )
