"""Nights at the Kleine Binckhorst service yard, with one train to a track and with shared tracks.

The layout and the scenario are read from ../shared/data, and the models made from them stay in a temporary
folder. docs/validation.md says what is assumed.
"""
import argparse
import csv
import io
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
DATA = HERE.parents[2] / "shared/data/kleine_binckhorst"
EVENING = 22 * 3600  # the scenario's time 0
NIGHT = 11 * 60  # minutes that are measured
PLATFORM_LENGTH = 247
GATE = "Sein70"

Row = dict[str, str]
Figures = dict[str, float]


@dataclass
class Train:
    label: str
    time: int
    type: str
    length: int
    carriages: int
    cleaning: int


def read_table(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_table(path: Path, rows: list[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(column for row in rows for column in row)))
        writer.writeheader()
        writer.writerows(rows)


def read_trains(direction: str, count: int) -> list[Train]:
    scenario = json.loads(next(DATA.glob("scenario_*.json")).read_text("utf-8"))
    types = {kind["displayName"]: kind for kind in scenario["trainUnitTypes"]}
    trains = []
    for train in scenario[direction][:count]:
        names = [member["typeDisplayName"] for member in train["members"]]
        tasks = [task for member in train["members"] for task in member["tasks"]]
        trains.append(Train(train["id"], EVENING + int(train["time"]), "+".join(names),
                            round(sum(types[name]["length"] for name in names)),
                            sum(types[name]["carriages"] for name in names),
                            sum(int(task["duration"]) for task in tasks) // 60))
    return trains


def clock(seconds: int) -> str:
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def arrival_row(train: Train, departure: Train) -> Row:
    return {"flow": "units", "operation": "enter", "at": clock(train.time), "lateness": "lognormal(4; 5) - 2",
            "from": GATE, "label": train.label, "length": str(train.length),
            "carriages": str(train.carriages), "cleaning": str(train.cleaning),
            "washing": "binomial(1; wash_share)" if train.length <= PLATFORM_LENGTH else "0",
            "leaves": clock(departure.time)}


def departure_row(train: Train) -> Row:
    return {"flow": "departures", "operation": "call", "at": clock(train.time), "lateness": "-call_ahead",
            "label": train.label, "length": str(train.length), "leaves": clock(train.time)}


def plan_homes(trains: list[Train], layout: list[Row]) -> dict[str, Row]:
    """A track for each type, of those next to the gate: the longest goes to the type with the most metres."""
    metres: Counter[str] = Counter()
    for train in trains:
        metres[train.type] += train.length
    tracks = [piece for piece in layout if "parking" in piece["groups"] and "far" not in piece["groups"]]
    tracks.sort(key=lambda track: -int(track["length"]))
    return {kind: tracks[rank] for rank, (kind, _) in enumerate(metres.most_common())}


def write_plain(folder: Path, count: int) -> None:
    """The model that comes with the data: a train takes any free track, and forms one fixed departure."""
    shutil.copytree(DATA / "night", folder, copy_function=shutil.copyfile)
    pairs = zip(read_trains("in", count), read_trains("out", count))
    write_table(folder / "arrivals.csv", [arrival_row(*pair) for pair in pairs])


def write_planned(folder: Path, count: int, shared: bool) -> None:
    shutil.copytree(HERE / "model", folder)
    shutil.copyfile(DATA / "night/settings.csv", folder / "settings.csv")
    arrivals, departures = read_trains("in", count), read_trains("out", count)
    layout = read_table(DATA / "night/layout.csv")
    homes = plan_homes(arrivals, layout)
    elements = read_table(folder / "elements.csv")
    for kind, length in {train.type: train.length for train in arrivals}.items():
        home = homes[kind]
        home["shared"] = "yes" if shared else "no"
        places = int(home["length"]) // length if shared else 1
        elements.append({"element": f"places_{home['piece']}", "kind": "bunker", "unit": "bookings",
                         "initial": str(places)})
    rows = [arrival_row(*pair) for pair in zip(arrivals, departures)] + list(map(departure_row, departures))
    for row, train in zip(rows, arrivals + departures):
        track = homes[train.type]["piece"]
        row.update(type=train.type, home=track, places=f"places_{track}")
    for name, table in ("layout", layout), ("elements", elements), ("arrivals", rows):
        write_table(folder / f"{name}.csv", table)


def simulate(program: str, folder: Path) -> Figures:
    """The means by `name.metric`, and whether any replication deadlocked."""
    command = [program, "run", str(folder), "--replications", "200", "--self-check",
               "--format", "csv", "--out", str(folder / "out")]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode not in (0, 3):
        sys.exit(done.stderr)
    rows = csv.DictReader(io.StringIO(done.stdout))
    figures = {f"{row['name']}.{row['metric']}": float(row["mean"])
               for row in rows if row["scope"] in ("operation", "element")}
    return {**figures, "deadlock": done.returncode == 3}


def describe(name: str, figures: Figures) -> str:
    cleaning = figures["cleaners.utilisation"] * NIGHT
    return (f"{name:22}{figures['enter.wait_max']:9.1f}{figures['depart.started']:7.1f}"
            f"{figures['depart.late_mean']:8.1f}{cleaning:10.0f}{figures['wash.started']:8.1f}"
            + "  deadlocks" * bool(figures["deadlock"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the models in this new folder")
    arguments = parser.parse_args()
    if not DATA.is_dir():
        print("Kleine Binckhorst: skipped, as ../shared/data is absent")
        return
    results = {}
    print(f"{'Kleine Binckhorst':22}gate wait   left    late  cleaning  washes")
    with tempfile.TemporaryDirectory() as scratch:
        for count in 12, 24:
            for rules in "plain", "planned", "shared":
                folder = (arguments.keep or Path(scratch)) / f"{rules}_{count}"
                if rules == "plain":
                    write_plain(folder, count)
                else:
                    write_planned(folder, count, rules == "shared")
                results[rules, count] = simulate(arguments.program, folder)
                print(describe(f"{count} trains, {rules}", results[rules, count]))
    night, crowded = results["shared", 12], results["shared", 24]
    if night["deadlock"] or crowded["deadlock"]:
        sys.exit("a night with shared tracks deadlocks")
    if night["enter.wait_max"] >= 15 or night["depart.started"] < 12:
        sys.exit("with shared tracks, 12 trains should all get in within 15 min, and leave")
    if crowded["depart.started"] < 20:
        sys.exit("with shared tracks, at least 20 of 24 trains should leave")


if __name__ == "__main__":
    main()
