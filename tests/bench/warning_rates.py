#!/usr/bin/env python3
"""How often `istra run` warns on M/M/c models whose truth is known: warning_rates.py PROGRAM [SEEDS]."""
import collections
import itertools
import pathlib
import subprocess
import sys
import tempfile

GAP = 10  # minutes between arrivals
SERVERS = (1, 3)
JOBS = (144, 1000, 10000)  # in the horizon
REPLICATIONS = (1, 3, 10, 30)
LOADS_AND_WARMUPS = ((0.5, 0), (0.8, 0), (0.9, 0), (0.8, 500), (0.9, 2000), (0.95, 8000), (1.05, 0), (1.2, 0))
KINDS = {"keeps growing": "overload", "starve": "starvation", "warm-up": "start-up"}


def write_model(folder: pathlib.Path, load: float, servers: int, hidden: bool) -> None:
    """With `hidden`, a second variant keeps the tables from showing the load."""
    row = f"serve,exponential({load * servers * GAP:g}),server\n"
    (folder / "arrivals.csv").write_text(f"flow,operation,every\njobs,serve,exponential({GAP})\n")
    (folder / "elements.csv").write_text(f"element,count\nserver,{servers}\nspare,1\n")
    header = "operation,duration,use,when\n"
    (folder / "operations.csv").write_text(header + row + ("serve,1,spare,spare > 0\n" if hidden else ""))


def warning_of(program: str, folder: pathlib.Path, settings: dict[str, float]) -> str:
    overrides = [f"--set={name}={value:g}" for name, value in settings.items()]
    with tempfile.TemporaryDirectory() as out:
        command = [program, "run", str(folder), "--threads", "1", "--out", out, *overrides]
        said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return next((kind for words, kind in KINDS.items() if words in said), "other" if said else "none")


def measure(program: str, seeds: int, load: float, warmup: int, hidden: bool) -> None:
    counts: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as work:
        cases = itertools.product(SERVERS, JOBS, REPLICATIONS, range(seeds))
        for seed, (servers, jobs, replications, _) in enumerate(cases):
            write_model(pathlib.Path(work), load, servers, hidden)
            settings: dict[str, float] = {"warmup": warmup * GAP, "horizon": jobs * GAP,
                                          "replications": replications, "seed": seed}
            counts[warning_of(program, pathlib.Path(work), settings)] += 1
    shares = ", ".join(f"{kind} {count}" for kind, count in counts.most_common())
    label = f"load {load:g}{' (hidden)' if hidden else ''}, warm-up {warmup} jobs"
    print(f"{label}: of {counts.total()} runs, {shares}", flush=True)


def main() -> None:
    seeds = int(sys.argv[2]) if len(sys.argv) > 2 else 10
    for load, warmup in LOADS_AND_WARMUPS:
        for hidden in (False, True):
            measure(sys.argv[1], seeds, load, warmup, hidden)


if __name__ == "__main__":
    main()
