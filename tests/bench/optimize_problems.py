"""The tuning problems of `make bench-optimize`. A generated one is the same for the same seed."""
import csv
import json
import math
import random
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Optional, Sequence

Design = tuple[int, ...]  # for each tunable parameter, its level: its steps above the minimum
Rows = list[Sequence[object]]

OWN = Path(__file__).parent / "optimize_models"


@dataclass
class Problem:
    name: str
    folder: Path
    options: Sequence[str] = ()
    best: Optional[dict[str, Any]] = None  # the best known values
    exact: Optional[Callable[[Design], float]] = None


def write_model(folder: Path, horizon: str, warmup: str, **tables: Rows) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    tables["settings"] = [
        ("setting", "value"),
        ("horizon", horizon),
        ("warmup", warmup),
        ("replications", 10),
    ]
    for name, rows in tables.items():
        with open(folder / f"{name}.csv", "w", newline="", encoding="utf-8") as table:
            csv.writer(table, lineterminator="\n").writerows(rows)
    return folder


def stored(name: str) -> Problem:
    """Its best.json, if it has one, gives the options and the best known values."""
    folder = OWN / name.replace(" ", "_")
    known = json.loads((folder / "best.json").read_text()) if (folder / "best.json").exists() else {}
    return Problem(name, folder, known.get("options", ()), known.get("best"))


@dataclass(frozen=True)
class Pool:
    load: float
    price: int
    delay_cost: int
    least: int
    start: int

    def waiting(self, level: int) -> float:
        """Money a day, by Erlang's delay formula."""
        crews, loss = self.least + level, 1.0
        for k in range(1, crews + 1):
            loss = self.load * loss / (k + self.load * loss)
        rho = self.load / crews
        return 24 * self.delay_cost * loss / (1 - rho + rho * loss) * rho / (1 - rho)

    def cost(self, level: int) -> float:
        return self.price * (self.least + level) + self.waiting(level)


def write_line(folder: Path, count: int, seed: int, extras: Sequence[int], gap: int, days: int) -> list[Pool]:
    """Pools of crews in a line with Poisson arrivals: a Jackson network, so every design's cost is known."""
    dice, pools = random.Random(f"line {count} {seed}"), []
    for _ in range(count):
        load = round(dice.uniform(0.6, 8), 1)
        price, delay_cost = dice.randrange(50, 401, 10), dice.randrange(20, 201, 10)
        least = math.ceil(load / 0.92)
        pools.append(Pool(load, price, delay_cost, least, least + dice.choice(extras)))
    numbered = list(enumerate(pools, 1))
    write_model(
        folder,
        f"{days}d",
        "3d",
        parameters=[
            ("parameter", "value", "min", "max", "price"),
            *((f"crews_{i}", p.start, p.least, p.least + 9, p.price) for i, p in numbered),
        ],
        elements=[("element", "count"), *((f"crew {i}", f"crews_{i}") for i, _ in numbered)],
        operations=[
            ("operation", "use", "duration", "delay_cost", "next"),
            *(
                (
                    f"stage {i}",
                    f"crew {i}",
                    f"exponential({gap * p.load:g})",
                    p.delay_cost,
                    f"stage {i + 1}" if i < count else "",
                )
                for i, p in numbered
            ),
        ],
        arrivals=[("flow", "operation", "every"), ("trains", "stage 1", f"exponential({gap})")],
    )
    return pools


def values_of(pools: Sequence[Pool], design: Sequence[int]) -> dict[str, int]:
    return {f"crews_{i}": pool.least + level for i, (pool, level) in enumerate(zip(pools, design), 1)}


def line(work: Path, count: int, seed: int = 1) -> Problem:
    folder = work / f"line_{count}_{seed}"
    pools = write_line(folder, count, seed, [0, 0, 0, 1, 6, 9], 10, 30)
    return Problem(
        f"{count} pools",
        folder,
        (),
        values_of(pools, [min(range(10), key=p.cost) for p in pools]),
        lambda design: sum(pool.cost(level) for pool, level in zip(pools, design)),
    )


def budget(work: Path, count: int, seed: int) -> Problem:
    """The least delay under a cap on the price. The optimum is that of a knapsack."""
    folder = work / f"budget_{seed}"
    pools = write_line(folder, count, seed, [0], 20, 14)
    spare = round(1.4 * sum(pool.price for pool in pools))
    fronts: dict[int, tuple[float, Design]] = {0: (0, ())}
    for pool in pools:
        grown = [
            (spent + level * pool.price, (cost + pool.waiting(level), design + (level,)))
            for spent, (cost, design) in fronts.items()
            for level in range(10)
        ]
        fronts = {spent: best for spent, best in sorted(grown, reverse=True) if spent <= spare}

    def exact(design: Design) -> float:
        kept = sum(pool.price * level for pool, level in zip(pools, design)) <= spare
        return sum(pool.waiting(level) for pool, level in zip(pools, design)) if kept else math.inf

    cap = spare + sum(pool.price * pool.least for pool in pools)
    return Problem(
        f"budget {seed}",
        folder,
        ("--minimize", "delay_cost", "--subject-to", f"price<={cap}"),
        values_of(pools, min(fronts.values())[1]),
        exact,
    )


def together(work: Path, seed: int) -> Problem:
    """A hired way of loading is slow and dear. An own one needs several things, in two operations."""
    dice = random.Random(f"together {seed}")
    new = {name: dice.choice([1, 1, 2]) for name in ("crane", "driver", "rigger", "scale")}
    uses = [f"{name}({amount})" for name, amount in new.items()]
    folder = write_model(
        work / f"together_{seed}",
        "14d",
        "1d",
        parameters=[
            ("parameter", "value", "min", "max", "price"),
            ("gangs", 5, 0, 9, 900),
            ("checkers", 1, 1, 4, 200),
            *((f"{name}s", 0, 0, 6, dice.randrange(80, 300, 20)) for name in [*new, "decoy"]),
        ],
        elements=[("element", "count"), *((name, f"{name}s") for name in ["gang", "checker", *new, "decoy"])],
        operations=[
            ("operation", "use", "duration", "delay_cost", "next"),
            ("check", "checker", f"exponential({dice.randint(12, 22)})", 40, "load"),
            ("load", "gang", f"exponential({dice.randint(90, 120)})", 40, ""),
            ("load", "; ".join(uses[:3]), f"exponential({dice.randint(15, 35)})", "", "weigh"),
            ("load", "decoy(6)", "exponential(400)", "", ""),
            ("weigh", uses[3], "exponential(8)", 40, ""),
        ],
        arrivals=[("flow", "operation", "every"), ("wagons", "check", "exponential(30)")],
    )
    return Problem(f"together {seed}", folder)


def offsets(work: Path, count: int, seed: int, style: str = "") -> Problem:
    """Hourly services cross a throat twice. The style says how their trains are written."""
    dice = random.Random(f"offsets {seed}")
    operations: Rows = [("operation", "use", "duration", "delay_cost", "next")]
    for i in range(count):
        cost = dice.choice([60, 120, 240])
        ways = [
            "; ".join(f"z{z}" for z in range(first, min(first + dice.randint(1, 2), 4)))
            for first in (dice.randrange(4), dice.randrange(4))
        ]
        operations += [
            (f"in{i}", ways[0], dice.randint(3, 5), cost, f"dwell{i}"),
            (f"dwell{i}", "", dice.randint(4, 15), 0, f"out{i}"),
            (f"out{i}", ways[1], dice.randint(3, 4), cost, ""),
        ]
    late = "exponential(1.5)"
    styles: dict[str, Rows] = {
        "": [(f"line{i}", f"in{i}", f"off{i}", "1h", late, "") for i in range(count)],
        "in one flow": [("trains", f"in{i}", f"off{i}", "1h", late, "") for i in range(count)],
        "train by train": [
            ("trains", f"in{i}", f"{hour}:00 + off{i}", "", late, f"L{i} {hour}")
            for hour in range(20)
            for i in range(count)
        ],
    }
    folder = write_model(
        work / f"offsets_{seed}",
        "18h",
        "2h",
        operations=operations,
        parameters=[
            ("parameter", "value", "min", "max", "cyclic"),
            *((f"off{i}", 60 * i // count, 0, 59, "yes") for i in range(count)),
        ],
        elements=[("element",), *((f"z{z}",) for z in range(4))],
        arrivals=[("flow", "operation", "at", "repeat", "lateness", "label"), *styles[style]],
    )
    return Problem(f"offsets {seed} {style}".strip(), folder)


def station_calls(work: Path, count: int, seed: int, tune: str) -> Problem:
    """Hourly trains of calls.csv stop at four tracks. Their times or their tracks are tuned."""
    dice, tracks = random.Random(f"calls {seed}"), [f"Mid {p}" for p in range(1, 5)]
    calls: Rows = [("train", "place", "arrival", "departure", "platform")]
    parameters: Rows = [("parameter", "value", "min", "max", "cyclic", "choices")]
    for i in range(count):
        ends, stop, minute = dice.sample(["West", "East"], 2), dice.choice([4, 8, 12, 18]), 60 * i // count
        at, track = (f"0:00 + at{i}", tracks[i % 4]) if tune == "times" else (f"0:{minute:02}", f"track{i}")
        calls += [
            (f"T{i}", ends[0], "", at, ""),
            (f"T{i}", "Mid", f"{at} + 2", f"{at} + {2 + stop}", track),
            (f"T{i}", ends[1], f"{at} + {4 + stop}", "", ""),
        ]
        parameters.append(
            (f"at{i}", minute, 0, 59, "yes", "")
            if tune == "times"
            else (f"track{i}", tracks[i % 4], "", "", "", "; ".join(tracks))
        )
    folder = write_model(
        work / f"calls_{seed}",
        "10h",
        "2h",
        calls=calls,
        parameters=parameters,
        layout=[
            ("piece", "kind", "length", "right", "groups", "speed"),
            ("West", "boundary", "", "west line", "", ""),
            ("west line", "link", 1700, "; ".join(tracks), "", 60),
            *((track, "track", 300, "east line", "Mid", 60) for track in tracks),
            ("east line", "link", 1700, "East", "", 60),
            ("East", "boundary", "", "", "", ""),
        ],
        arrivals=[
            ("flow", "operation", "label", "every", "lateness"),
            ("trains", "run", "*", "1h", "exponential(1.5)"),
        ],
        operations=[
            ("operation", "move", "duration", "earliest", "delay_cost", "next"),
            ("run", "next_place", "", "departure", 120, "stop"),
            ("stop", "", "dwell", "", "", "run"),
        ],
    )
    return Problem(f"{tune} in calls.csv", folder)


def problems(work: Path) -> dict[str, list[Problem]]:
    """The problems, by whether the method was tuned on them."""
    marks = ("budget", "buffers", "together", "platforms", "offsets")
    sizes = ("wagon shop", "ferry port", "engine depot", "box terminal", "carriage sidings", "cement works")
    new = ("grain terminal", "steel dispatch", "tram junction", "through station")
    return {
        "Written after the method was frozen": [*map(stored, new)],
        "Used in making the method": [
            *map(stored, marks),
            *map(stored, sizes),
            budget(work, 10, 2),
            together(work, 2),
            line(work, 24, 2),
            Problem("hump yard", Path("data/models/hump_yard")),
            *map(stored, ("single line", "junction")),
            offsets(work, 8, 3, "in one flow"),
            offsets(work, 8, 4, "train by train"),
            station_calls(work, 9, 1, "times"),
            station_calls(work, 13, 2, "tracks"),
        ],
    }
