"""The tuning problems of `make bench-optimize`, and the program that evaluates their designs."""
import csv
import hashlib
import io
import json
import math
import random
import shutil
import sqlite3
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Optional, Sequence

Design = tuple[int, ...]  # for each tunable parameter, its steps above the minimum

FRESH_SEED = 987654  # no search uses it
RESCORING = 100  # replications


@dataclass(frozen=True)
class Axis:
    name: str
    low: float
    step: float
    top: int
    start: int

    def value(self, level: int) -> float:
        return round(self.low + level * self.step, 9)

    def level(self, value: float) -> int:
        return round((value - self.low) / self.step)


@dataclass
class Problem:
    name: str
    folder: Path
    pools: dict[str, str]  # the parameter that adds a member to each element
    exact: Optional[Callable[[Design], float]] = None
    optimum: Optional[Design] = None
    trial_sizes: tuple[int, ...] = (1, 2)  # replications; each rival gets whichever suits it better
    axes: list[Axis] = field(init=False)

    def __post_init__(self) -> None:
        self.axes = []
        with open(self.folder / "parameters.csv", encoding="utf-8") as table:
            for row in csv.DictReader(table):
                if row.get("min") and row.get("max"):
                    low, step = float(row["min"]), float(row.get("step") or 1)
                    top, start = (round((float(row[key]) - low) / step) for key in ("max", "value"))
                    self.axes.append(Axis(row["parameter"], low, step, top, start))

    @property
    def start(self) -> Design:
        return tuple(axis.start for axis in self.axes)

    def moved(self, design: Design, axis: int, steps: int) -> Optional[Design]:
        level = design[axis] + steps
        return design[:axis] + (level,) + design[axis + 1:] if 0 <= level <= self.axes[axis].top else None

    def design_of(self, parameters: dict[str, float]) -> Design:
        return tuple(axis.level(parameters[axis.name]) for axis in self.axes)


class Simulator:
    """Runs the program on one problem. Answers are cached while its tables and its start's figures hold."""

    def __init__(self, program: str, problem: Problem, cache: sqlite3.Connection) -> None:
        self.program, self.problem, self.cache = program, problem, cache
        self.build = hashlib.sha1(Path(program).read_bytes()).hexdigest()
        tables = b"".join(path.read_bytes() for path in sorted(problem.folder.glob("*.csv")))
        self.key = hashlib.sha1(tables + repr(self.run(problem.start, 1, 2)).encode()).hexdigest()

    def call(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        with tempfile.TemporaryDirectory() as out:
            command = [self.program, arguments[0], str(self.problem.folder), *arguments[1:], "--threads", "1"]
            done = subprocess.run([*command, "--out", out], capture_output=True, text=True, check=False)
        if done.returncode not in (0, 3, 4):
            raise RuntimeError(f"{' '.join(command)}: {done.stderr}")
        return done

    def run(self, design: Design, seed: int, replications: int) -> tuple[float, dict[str, float]]:
        """The objective, infinite after a deadlock, and the utilisation of each of the problem's pools."""
        values = [f"--set={axis.name}={axis.value(level)}" for axis, level in zip(self.problem.axes, design)]
        done = self.call("run", *values, f"--seed={seed}", f"--replications={replications}", "--format=csv")
        figures = {(row[0], row[1], row[3]): row[4] for row in csv.reader(io.StringIO(done.stdout))}
        used = {name: float(figures.get(("element", name, "utilisation")) or 0)
                for name in self.problem.pools}
        return math.inf if done.returncode else float(figures["model", "", "objective"]), used

    def remembered(self, question: Sequence[Any], answer: Callable[[], Any]) -> Any:
        key = json.dumps([self.key, *question])
        row = self.cache.execute("SELECT answer FROM answers WHERE question = ?", (key,)).fetchone()
        if row is None:
            row = (json.dumps(answer()),)
            self.cache.execute("INSERT OR REPLACE INTO answers VALUES (?, ?)", (key, row[0]))
        return json.loads(row[0])

    def trial(self, design: Design, seed: int, replications: int) -> tuple[float, dict[str, float]]:
        question = (design, seed, replications)
        objective, used = self.remembered(question, lambda: self.run(*question))
        return objective, used

    def score(self, design: Design, replications: int = RESCORING) -> float:
        """The true objective where it is known, and otherwise its mean on fresh seeds."""
        if self.problem.exact:
            return self.problem.exact(design)
        return self.trial(design, FRESH_SEED, replications)[0]

    def optimize(self, seed: int, budget: int) -> Any:
        options = (f"--seed={seed}", f"--budget={budget}", "--format=json")
        return self.remembered([self.build, *options],
                               lambda: json.loads(self.call("optimize", *options).stdout))


def open_cache(path: Path) -> sqlite3.Connection:
    cache = sqlite3.connect(path, timeout=60, isolation_level=None)
    cache.execute("PRAGMA synchronous = OFF")
    cache.execute("CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT)")
    return cache


def write_model(folder: Path, tables: dict[str, list[Sequence[object]]]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, rows in tables.items():
        with open(folder / f"{name}.csv", "w", newline="", encoding="utf-8") as table:
            csv.writer(table, lineterminator="\n").writerows(rows)


@dataclass(frozen=True)
class Pool:
    load: float
    price: int
    delay_cost: int
    least: int
    start: int

    def cost(self, level: int) -> float:
        """Money a day, by Erlang's delay formula."""
        crews, loss = self.least + level, 1.0
        for k in range(1, crews + 1):
            loss = self.load * loss / (k + self.load * loss)
        rho = self.load / crews
        return self.price * crews + 24 * self.delay_cost * loss / (1 - rho + rho * loss) * rho / (1 - rho)


def line(count: int, folder: Path, seed: int = 1) -> Problem:
    """Pools of crews in a line with Poisson arrivals: a Jackson network, so every design's cost is known."""
    dice, pools = random.Random(f"line {count} {seed}"), []
    for _ in range(count):
        load = round(dice.uniform(0.6, 8), 1)
        price, delay_cost = dice.randrange(50, 401, 10), dice.randrange(20, 201, 10)
        least = math.ceil(load / 0.92)
        pools.append(Pool(load, price, delay_cost, least, least + dice.choice([0, 0, 0, 1, 6, 9])))
    numbered = list(enumerate(pools, 1))
    write_model(folder, {
        "settings": [("setting", "value"), ("horizon", "30d"), ("warmup", "3d"), ("replications", 10)],
        "parameters": [("parameter", "value", "min", "max", "price"),
                       *((f"crews_{i}", p.start, p.least, p.least + 9, p.price) for i, p in numbered)],
        "elements": [("element", "count"), *((f"crew {i}", f"crews_{i}") for i, _ in numbered)],
        "operations": [("operation", "use", "duration", "delay_cost", "next"),
                       *((f"stage {i}", f"crew {i}", f"exponential({10 * p.load:g})", p.delay_cost,
                          f"stage {i + 1}" if i < count else "") for i, p in numbered)],
        "arrivals": [("flow", "operation", "every"), ("trains", "stage 1", "exponential(10)")],
    })
    return Problem(f"{count} pools", folder, {f"crew {i}": f"crews_{i}" for i, _ in numbered},
                   exact=lambda design: sum(pool.cost(level) for pool, level in zip(pools, design)),
                   optimum=tuple(min(range(10), key=pool.cost) for pool in pools),
                   trial_sizes=(1,))  # one replication is long enough here


def problems(work: Path) -> list[Problem]:
    models = Path("data/models")
    found = [line(count, work / f"line_{count}") for count in (12, 24, 48)]
    yard = {"reception": "reception_tracks", "departure": "departure_tracks"}
    yard |= {name: name + "s"
             for name in ("arrival_crew", "departure_crew", "hump_loco", "pullout_loco", "road_loco")}
    port = {name: name + "s" for name in ("berth", "loader", "dumper", "tug", "train_set")}
    terminus = {"main_platform": "platforms", "cleaners": "cleaning_teams"}
    found += [Problem("hump yard", models / "hump_yard", yard),
              Problem("bulk port", models / "bulk_port", port),
              Problem("terminus", models / "terminus", terminus)]
    night = Path("../shared/data/kleine_binckhorst/night")
    if night.is_dir():
        found.append(Problem("Kleine Binckhorst", night, {"driver": "drivers", "cleaners": "cleaning_teams"}))
    else:
        print(f"Skipped Kleine Binckhorst: there is no {night}.")
    own = Path(__file__).parent / "optimize_models"
    plant = {name: name + "s" for name in ("tippler", "crusher", "kiln", "packer")}
    shop = {name: name + "s" for name in ("bay", "fitter", "welder", "lathe", "inspector", "shunter")}
    ferry = {name: name + "s" for name in ("gate", "customs_lane", "siding", "ramp", "tractor")}
    return [*found, Problem("cement works", own / "cement_works", plant),
            Problem("clock-face node", own / "clock_face", {"platform": "platforms", "cleaner": "cleaners"}),
            Problem("wagon shop", own / "wagon_shop", shop),
            Problem("ferry port", own / "ferry_port", ferry)]
