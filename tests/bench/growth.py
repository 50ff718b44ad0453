"""Times each command and format at one and at ten times a size, on one thread.

usage: growth.py ISTRA [WORD...]   With words, only the cases whose line has them all are run.
"""
import json
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable

import models
import networks
from models import Tables, table


def log(rows: int) -> Tables:
    draw = random.Random(1)
    return {"log": table("kind,tonnes,minutes", (
        f"k{i % 10},{draw.randint(100, 900)},{draw.lognormvariate(3, 0.4):.2f}" for i in range(rows)))}


def feed(trips: int) -> Tables:
    """A GTFS feed of one line with 30 stops, whose trips are spread over 20 hours."""
    def time(trip: int, stop: int) -> str:
        return models.clock(240 + 1200 * trip / trips + 3 * stop)
    return {
        "agency.txt": "agency_id,agency_name,agency_url,agency_timezone\nA,Rail,,Europe/Vienna\n",
        "routes.txt": "route_id,route_short_name,route_type\nR,R,2\n",
        "calendar_dates.txt": "service_id,date,exception_type\nS,20260105,1\n",
        "stops.txt": table("stop_id,stop_name,stop_lat,stop_lon", (
            f"s{k},Stop {k},48,{15 + k / 25}" for k in range(30))),
        "trips.txt": table("route_id,service_id,trip_id", (f"R,S,t{i}" for i in range(trips))),
        "stop_times.txt": table("trip_id,arrival_time,departure_time,stop_id,stop_sequence", (
            f"t{i},{time(i, k)},{time(i, k)},s{29 - k if i % 2 else k},{k}"
            for i in range(trips) for k in range(30))),
    }


def track_map(loops: int) -> Tables:
    """An OpenStreetMap extract of a line with passing loops."""
    nodes = [{"type": "node", "id": 1 + i, "lat": 48, "lon": 10 + i / 200} for i in range(3 * loops + 1)]
    ways = [[1 + i, 2 + i] for i in range(3 * loops)]
    for i in range(loops):
        first = len(nodes) + 1
        nodes += [{"type": "node", "id": first + k, "lat": 48.00005, "lon": 10 + (3 * i + at) / 200}
                  for k, at in enumerate((1.2, 1.8))]
        ways.append([3 * i + 2, first, first + 1, 3 * i + 3])
    rails = [{"type": "way", "id": 1 + i, "nodes": way, "tags": {"railway": "rail"}}
             for i, way in enumerate(ways)]
    return {"map.json": json.dumps({"elements": [*nodes, *rails]})}


def points(count: int) -> Tables:
    """A small model. The file `vary` gives the option for a sweep of this many points."""
    return {**models.junction(2), "settings": models.settings(1440, 2),
            "vary.txt": f"gap=60:{60 + (count - 1) / 100}:0.01"}


Case = tuple[str, Callable[[int], Tables], int, list[str]]

ANY_MODEL = ["check M", "check M --report", "run M --format csv", "run M --format json", "run M --remedies 0",
             "run M", "run M --remedies 0 --report", "run M --format csv --trace trace.csv",
             "run M --format csv --workbook", "compare M --with seed=2"]

# M is the folder of the files.
CASES: list[Case] = [
    ("stations of a line with calls", models.main_line, 500, [
        *ANY_MODEL, "sweep M --vary late=1:3:1", "capacity M --scale late --subject-to stop.late_mean<=1",
        "scenarios M", "conflicts M", "conflicts M --like T0-1", "conflicts M --report",
        "validate M --replications 40"]),
    ("stations of a crowded double line", networks.double_line, 1000, ["conflicts M"]),
    ("yards that are components", models.junction, 500, [
        *ANY_MODEL, "sweep M --vary gap=60:80:10", "capacity M --scale gap --subject-to delay<=1e9"]),
    ("rows of a daily timetable", models.daily_timetable, 50_000, ANY_MODEL),
    ("rows of a log with dates", models.dated_log, 50_000, ANY_MODEL),
    ("elements with their operations", models.elements, 10_000, ANY_MODEL),
    ("pieces of a layout", models.layout, 2000, ANY_MODEL),
    ("minutes of a stable yard", models.horizon, 10_000_000, [
        "run M --format csv", "run M --format csv --trace trace.csv"]),
    ("points of a sweep", points, 10_000, [
        f"sweep M --vary VARY {option}"
        for option in ("--format table", "--format csv", "--format json", "--report", "--workbook")]),
    ("rows of a log", log, 100_000, [
        "fit M/log.csv --column minutes", "fit M/log.csv --column minutes --by kind",
        "fit M/log.csv --column minutes --against tonnes"]),
    ("trips of a feed", feed, 3000, [
        "import gtfs M new --stop s15 --date 2026-01-05",
        "import gtfs M new --from s0 --to s29 --date 2026-01-05"]),
    ("loops of a map", track_map, 3000, ["import osm M/map.json new"]),
]

THREADED = ("run", "compare", "sweep", "capacity", "scenarios", "validate")


def write(folder: Path, tables: Tables) -> None:
    for name, text in tables.items():
        path = folder / (name if "." in name else f"{name}.csv")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def words_of(command: str, folder: Path) -> list[str]:
    words = [str(folder) + word[1:] if word.split("/")[0] == "M" else
             (folder / "vary.txt").read_text() if word == "VARY" else word for word in command.split()]
    return words + ["--threads", "1"] * (words[0] in THREADED)


def measure(istra: str, words: list[str]) -> tuple[float, float]:
    """Gives the seconds of user time, and the peak of memory in MB."""
    with tempfile.TemporaryDirectory() as work:
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        # GNU time starts the command from a small process, so that the peak is the command's own.
        done = subprocess.run(["/usr/bin/time", "-f", "%M", istra, *words], cwd=work, text=True,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    if done.returncode not in (0, 4):  # 4 is an answer too: the limits are not kept.
        sys.exit(f"{' '.join(words)}: exit {done.returncode}\n{done.stderr[:2000]}")
    return seconds, int(done.stderr.split()[-1]) / 1024


def main(istra: str, *wanted: str) -> None:
    istra = str(Path(istra).resolve())
    print("\nGrowth of each command, in user time on one thread\n")
    print("| size | of | command | s | against a tenth | MB | MB at a tenth |\n" + "|---" * 7 + "|")
    for name, make, size, commands in CASES:
        commands = [it for it in commands if all(word in f"{name} {it}" for word in wanted)]
        with tempfile.TemporaryDirectory() as work:
            small, large = Path(work, "small"), Path(work, "large")
            if commands:
                write(small, make(size // 10))
                write(large, make(size))
            for command in commands:
                tenth, its_memory = sorted(measure(istra, words_of(command, small)) for _ in range(3))[1]
                seconds, memory = measure(istra, words_of(command, large))
                print(f"| {size:,} | {name} | `{command}` | {seconds:.2f} "
                      f"| {seconds / max(tenth, 0.001):.1f} × | {memory:.0f} | {its_memory:.0f} |",
                      flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
