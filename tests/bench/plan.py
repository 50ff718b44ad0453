"""Plans the published dispatching problems, and compares each delay with the least that is known. Then plans
nights at Kleine Binckhorst and a day at St. Pölten, and gives the objective on other random numbers.

Usage: plan.py ISTRA [PATTERN...]. The data is in ../shared/data. The dispatching problems may also be in the
folder that ISTRA_DISPATCHING names. It fails if a delay is below a proven optimum, which would be a fault of
the simulation.
"""
import csv
import fnmatch
import json
import os
import resource
import statistics
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

from night import write_planned

DATA = Path("../shared/data")
PROBLEMS = Path(os.environ.get("ISTRA_DISPATCHING", DATA / "station_dispatching"))
DECISIONS = ["enter *", "leave *", "start *"]
REAL = ["binckhorst_12", "binckhorst_24", "sankt_poelten"]


def is_wanted(name: str) -> bool:
    return any(fnmatch.fnmatch(name, it) for it in sys.argv[2:] or ["*"])


def plan(model: Path, *options: str) -> tuple[Any, float]:
    """Gives the answer, and the seconds of processor time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.argv[1], "plan", str(model), *options, "--format", "json", "--out", f"{model}-out"]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return json.loads(output), after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def plan_problems(folder: Path) -> int:
    """Gives the number of delays that are below a proven optimum."""
    with open(PROBLEMS / "best.csv", newline="") as file:
        rows = [row for row in csv.DictReader(file) if is_wanted(row["model"])]
    if not rows:
        return 0
    with tarfile.open(PROBLEMS / "models.tar.gz") as archive:
        archive.extractall(folder)
    unplanned = met = impossible = 0
    times = []
    print("model     no plan    plan    best  proven  replications  seconds")
    for row in rows:
        operations = "\n" + (folder / row["model"] / "operations.csv").read_text()
        options = [word for name in DECISIONS if "\n" + name[:-1] in operations for word in ("--at", name)]
        answer, seconds = plan(folder / row["model"], *options, "--minimize", "delay")
        before, after, best = answer["before"]["mean"], answer["after"]["mean"], float(row["least_delay_s"])
        unplanned += before < best + 0.5
        met += after < best + 0.5
        impossible += row["proven"] == "yes" and after < best - 0.5
        times.append(seconds)
        print(f"{row['model']} {before:9.0f} {after:7.0f} {best:7.0f}  {row['proven']:6} {answer['spent']:13}"
              f" {seconds:8.2f}{'' if after < best + 0.5 else '  missed'}", flush=True)
    print(f"Met {met} of {len(rows)}, and {unplanned} with no plan; {impossible} below a proven optimum. "
          f"Processor time: median {statistics.median(times):.2f} s, at most {max(times):.1f} s.")
    return impossible


def plan_real(name: str, model: Path) -> None:
    if name == "sankt_poelten":
        source = DATA / "sankt_poelten_osm/sankt_poelten.json"
        subprocess.run([sys.argv[1], "import", "osm", source, model], check=True, capture_output=True)
    else:
        write_planned(model, int(name.split("_")[1]), shared=True)
    answer, seconds = plan(model, "--replications", "200")
    print(f"{name}: from {answer['before']['mean']:.4g} to {answer['after']['mean']:.4g}, a change of "
          f"{answer['change']['mean']:.3g} ± {answer['change']['half_width']:.2g}; "
          f"{len(answer['plan'])} rows, {answer['spent']} replications, {seconds:.0f} s", flush=True)


def main() -> int:
    if not PROBLEMS.is_dir():
        print(f"Skipped: there is no {PROBLEMS}.")
        return 0
    with tempfile.TemporaryDirectory() as folder:
        impossible = plan_problems(Path(folder))
        for name in filter(is_wanted, REAL if DATA.is_dir() else []):
            plan_real(name, Path(folder, name))
    return int(impossible > 0)


if __name__ == "__main__":
    sys.exit(main())
