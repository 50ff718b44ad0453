"""Runs the designs and the searches of `make bench-optimize`, and keeps the answers on disk."""
import hashlib
import json
import sqlite3
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, NamedTuple, Optional, Sequence

from optimize_problems import Design, Problem

FRESH_SEED = 987654  # no search uses it
RESCORING = 200  # replications


@dataclass(frozen=True)
class Axis:
    name: str
    values: list[Any]
    start: int
    cyclic: bool
    unordered: bool

    @property
    def top(self) -> int:
        return len(self.values) - 1


class Trial(NamedTuple):
    """Less is better, and the excess over the limits counts first."""

    excess: float
    objective: float
    work: float
    used: list[Optional[float]]  # for each axis, the utilisation of its pool


class Simulator:
    """One problem. Answers are kept for as long as its tables, and the figures of its start, stay alike."""

    def __init__(self, build: Path, problem: Problem, cache: sqlite3.Connection) -> None:
        self.program, self.problem, self.cache = build / "istra", problem, cache
        command = [str(build / "bench/optimize_trial"), str(problem.folder), *problem.options]
        self.trials: dict[tuple[Design, int, float], Trial] = {}
        self.runner = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.axes = [Axis(*row) for row in self.reply()]
        self.start = tuple(axis.start for axis in self.axes)
        tables = b"".join(path.read_bytes() for path in sorted(problem.folder.glob("*.csv")))
        figures = repr((problem.options, self.run(self.start, 1, 2)[:2]))
        self.key = hashlib.sha1(tables + figures.encode()).hexdigest()

    def close(self) -> None:
        self.runner.communicate()

    def reply(self) -> Any:
        assert self.runner.stdout
        return json.loads(self.runner.stdout.readline())

    def run(self, design: Design, seed: int, size: float) -> Trial:
        """A size below 1 is one short run, of that share of the horizon."""
        if (design, seed, size) not in self.trials:
            question = [seed, max(int(size), 1), min(size, 1), design]
            print(json.dumps(question), file=self.runner.stdin, flush=True)
            self.trials[design, seed, size] = Trial(*self.reply())
        return self.trials[design, seed, size]

    def remembered(self, question: Sequence[Any], answer: Callable[[], Any]) -> Any:
        key = json.dumps([self.key, *question])
        row = self.cache.execute("SELECT answer FROM answers WHERE question = ?", (key,)).fetchone()
        if row is None:
            row = (json.dumps(answer()),)
            self.cache.execute("INSERT OR REPLACE INTO answers VALUES (?, ?)", (key, row[0]))
        return json.loads(row[0])

    def score(self, design: Design, replications: int = RESCORING) -> float:
        """The true objective where it is known, or else its mean on fresh seeds. Infinite beyond a limit."""
        if self.problem.exact:
            return self.problem.exact(design)
        trial = Trial(
            *self.remembered((design, replications), lambda: self.run(design, FRESH_SEED, replications))
        )
        return float("inf") if trial.excess > 0 else trial.objective

    def design_of(self, parameters: dict[str, Any]) -> Design:
        return tuple(axis.values.index(parameters[axis.name]) for axis in self.axes)

    def moved(self, design: Design, index: int, steps: int) -> Optional[Design]:
        axis, level = self.axes[index], design[index] + steps
        level = level % (axis.top + 1) if axis.cyclic or axis.unordered else level
        return design[:index] + (level,) + design[index + 1 :] if 0 <= level <= axis.top else None

    def search(self, *options: str) -> Any:
        with tempfile.TemporaryDirectory() as out:
            command = [
                str(self.program),
                "optimize",
                str(self.problem.folder),
                *self.problem.options,
                *options,
                "--format=json",
                "--threads=1",
                f"--out={out}",
            ]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 4):
            raise RuntimeError(f"{' '.join(command)}: {done.stderr}")
        return json.loads(done.stdout)

    def optimize(self, *options: str) -> Any:
        build = hashlib.sha1(self.program.read_bytes()).hexdigest()
        return self.remembered([build, *options], lambda: self.search(*options))


def open_cache(path: Path) -> sqlite3.Connection:
    cache = sqlite3.connect(path, timeout=60, isolation_level=None)
    cache.execute("PRAGMA synchronous = OFF")
    cache.execute("CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT)")
    return cache
