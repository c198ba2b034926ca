"""Results as pandas frames."""

import io
import os
import subprocess
import warnings
from typing import TYPE_CHECKING, Literal

from forage_mcp._program import ForageError, find_forage, flags_of

if TYPE_CHECKING:
    import pandas

# Left to guess, pandas would read the id "007" or the version "1.10" as a number.
_TEXT_COLUMNS = [
    *["id", "map_id", "map_hash", "agent", "suite", "condition.suite"],
    *["models", "agent_version", "agent_versions", "said.text", "said.reasoning"],
]
# What the CSV puts before text that a spreadsheet would run.
_FORMULA_GUARD = "^'([-+=@\t\r\uff0b\uff0d\uff1d\uff20])"


def results(
    *paths: str | os.PathLike[str], rows: Literal["groups", "episodes", "steps"] = "episodes", **flags: object
) -> "pandas.DataFrame":
    """Scores logs with `forage evaluate`, into a row for each group, episode or step.

    With no path it reads forage's default log folder. `flags` are the command's, such as `by="tasks"`.
    """
    try:
        import pandas
    except ImportError:
        raise ForageError("Frames need pandas. Install it: pip install pandas") from None
    command = [*find_forage(), "evaluate", *flags_of({**flags, "rows": rows, "format": "csv"}), "--", *paths]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    said = done.stderr.decode(errors="replace").strip()
    if done.returncode != 0:
        raise ForageError(said)
    if said:
        warnings.warn(f"forage: {said}", stacklevel=2)
    if not done.stdout.strip():
        return pandas.DataFrame()
    frame = pandas.read_csv(
        io.BytesIO(done.stdout),
        dtype=dict.fromkeys(_TEXT_COLUMNS, str),
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
    )
    for column in frame.columns.intersection(_TEXT_COLUMNS):
        frame[column] = frame[column].str.replace(_FORMULA_GUARD, r"\1", regex=True)
    return frame
