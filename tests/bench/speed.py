"""Times Istra, and prints Markdown tables.

    speed.py BUILD [peers] [untuned] [examples] [commands] [growth] [signals]

Every time is of a whole process, from start to exit with the results stored, and the least of three runs.
If $BENCH_BEFORE names another build of Istra, the examples are timed beside it.
"""
import csv
import io
import math
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import models
import networks
import peer_sumo

HERE = Path(__file__).parent
EXAMPLES = HERE.parent.parent / "data" / "models"
SHARED = HERE.parent.parent.parent / "shared" / "data"
STUDY = SHARED.parent / "cases" / "studies" / "hump_yard"
SIMPY = ["/usr/bin/python3", "-B", str(HERE / "peer_simpy.py")]  # Debian's, which has the package
# Stations, servers and load; then the minutes simulated beside the hand loop, SystemC and SimPy.
LINES = [("M/M/1, load 0.9", 1, 1, 0.9, (20_000_000, 3_000_000, 300_000)),
         ("five M/M/3, load 0.8", 5, 3, 0.8, (3_000_000, 500_000, 60_000)),
         ("1,000 M/M/3", 1000, 3, 0.8, (15_000, 6000, 3500))]

# The engine was not tuned on these. The last number is the minutes simulated.
UNTUNED_LINES = [("M/M/20, load 0.95", 1, 20, 0.95, 8_000_000),
                 ("three M/M/1, load 0.5", 3, 1, 0.5, 3_000_000),
                 ("50 M/M/2, load 0.6", 50, 2, 0.6, 200_000),
                 ("3,000 M/M/1, load 0.7", 3000, 1, 0.7, 12_000)]


@dataclass
class Timing:
    seconds: float
    megabytes: float
    output: str

    def figures(self) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.output)))

    def operations(self) -> float:
        return sum(float(row["mean"]) * int(row["replications"]) for row in self.figures()
                   if (row["scope"], row["metric"]) == ("operation", "started"))


def time_once(command: list[str]) -> Timing:
    with tempfile.TemporaryDirectory() as work, tempfile.TemporaryFile("w+") as output:
        # GNU time starts the command from a small process, so that the peak is the command's own.
        began = time.perf_counter()
        done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], cwd=work, stdout=output, text=True,
                              stderr=subprocess.PIPE, env={**os.environ, "SC_COPYRIGHT_MESSAGE": "DISABLE"})
        seconds = time.perf_counter() - began
        if done.returncode not in (0, 4):  # 4 is an answer too: an overloaded example keeps no limit.
            sys.exit(f"{' '.join(command)}: exit {done.returncode}\n{done.stderr}")
        output.seek(0)
        return Timing(seconds, int(done.stderr.split()[-1]) / 1024, output.read())


def least(command: list[str], times: int = 3) -> Timing:
    return min((time_once(command) for _ in range(times)), key=lambda timing: timing.seconds)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


class Bench:
    def __init__(self, build: Path, work: Path) -> None:
        self.build, self.work, self.istra = build, work, str(build / "istra")

    def write(self, tables: models.Tables) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.work))
        for name, text in tables.items():
            (folder / f"{name}.csv").write_text(text)
        return folder

    def run(self, model: Path, *options: str, times: int = 3) -> Timing:
        return least([self.istra, "run", str(model), "--format", "csv", "--threads", "1", *options], times)

    def peer(self, name: str, command: list[str], tables: models.Tables, rate: float) -> str:
        """The peer's cell, once its answer is within the spread of Istra's replications. The peer is told to
        finish as many jobs as those do, so it does the same work."""
        own = self.run(self.write(tables), "--replications", "10", "--threads", "2", times=1)
        flow = {it["metric"]: it for it in own.figures() if (it["scope"], it["name"]) == ("flow", "jobs")}
        answer, jobs = flow["time_mean"], round(float(flow["finished"]["mean"]))
        peer = least([*command, str(jobs)], 1 if name == "SimPy" else 3)
        if abs(float(peer.output) - float(answer["mean"])) > 7 * float(answer["half_width"]):
            sys.exit(f"{name} gives {peer.output.strip()}, Istra {answer['mean']} ± {answer['half_width']}")
        return f"{rate * peer.seconds / (own.operations() / 10):.2f} × ({peer.megabytes:.0f} MB)"

    def peers(self) -> None:
        heading("Istra's speed on one thread, as a multiple of each peer's, with peak memory",
                "model", "Istra, ns an operation", "hand loop", "SystemC", "SimPy")
        programs = {"hand loop": [str(self.build / "bench" / "hand_loop")],
                    "SystemC": [str(self.build / "bench" / "peer_systemc")], "SimPy": [*SIMPY, "line"]}
        for name, length, servers, rho, horizons in LINES:
            lines = [models.line(length, servers, rho, horizon) for horizon in horizons]
            own = self.run(self.write(lines[0]))
            rate = own.operations() / own.seconds
            row(name, f"{1e9 / rate:.0f} ({own.megabytes:.0f} MB)", *(
                self.peer(peer, [*program, str(length), str(servers), str(rho)], tables, rate)
                for (peer, program), tables in zip(programs.items(), lines)))
        own = self.run(self.write(models.yard(5e7)))
        rate = own.operations() / own.seconds
        row("a yard", f"{1e9 / rate:.0f} ({own.megabytes:.0f} MB)", "", "",
            self.peer("SimPy", [*SIMPY, "yard"], models.yard(2e6), rate))

    def untuned(self) -> None:
        heading("Lines that the engine was not tuned on", "model", "Istra, ns an operation", "hand loop")
        for name, length, servers, rho, horizon in UNTUNED_LINES:
            tables = models.line(length, servers, rho, horizon)
            own = self.run(self.write(tables))
            rate = own.operations() / own.seconds
            command = [str(self.build / "bench" / "hand_loop"), str(length), str(servers), str(rho)]
            row(name, f"{1e9 / rate:.0f}", self.peer("hand loop", command, tables, rate))

    def against_before(self, model: Path, own: Timing, *options: str) -> str:
        """How many times as fast as the other build this one is. That build may not know the model."""
        before = os.environ.get("BENCH_BEFORE")
        if not before or subprocess.run([before, "check", str(model)], capture_output=True).returncode:
            return ""
        theirs = least([before, "run", str(model), "--format", "csv", "--threads", "1", *options])
        return f"{theirs.seconds / theirs.operations() * own.operations() / own.seconds:.2f} ×"

    def examples(self) -> None:
        heading("The examples on one thread, with no warm-up, replicated for about half a second",
                "example", "operations a replication", "ns an operation", "against five M/M/3",
                "speed against BENCH_BEFORE")
        line = self.run(self.write(models.line(5, 3, 0.8, 2e6)))
        for model in sorted(EXAMPLES.iterdir()):
            pilot = self.run(model, "--set", "warmup=0", "--replications", "50", times=1)
            count = math.ceil(50 * 0.7 / pilot.seconds)
            options = ["--set", "warmup=0", "--replications", str(count)]
            own = self.run(model, *options)
            cost = own.seconds / own.operations()
            row(model.name, f"{own.operations() / count:,.0f}", f"{cost * 1e9:.0f}",
                f"{cost * line.operations() / line.seconds:.1f} ×", self.against_before(model, own, *options))
        if STUDY.exists():
            hand = least([str(self.build / "bench" / "hand_loop"), "5", "3", "0.8", "2000000"])
            own = self.run(STUDY, "--replications", "300")
            cost = own.seconds / 300 / (hand.seconds / 1e7)
            print(f"\nA replication of the hump yard study costs {cost:,.0f} operations of the hand loop.")

    def commands(self) -> None:
        heading("Commands on all cores, ms", "command", "starter", "hump_yard", "bulk_port")
        names = {"starter": "crews", "hump_yard": "hump_locos", "bulk_port": "loaders"}
        for template in ["check M", "run M", "run M --trace trace.csv", "run M --report",
                         "compare M --with P=2", "sweep M --vary P=1:3:1",
                         "capacity M --scale P --subject-to price<=1e9", "optimize M"]:
            commands = [template.replace("P", parameter).replace("M", str(EXAMPLES / name)).split()
                        for name, parameter in names.items()]
            row(f"`{template}`", *(f"{least([self.istra, *it]).seconds * 1000:.0f}" for it in commands))
        heading("Other commands", "command", "")
        imports: list[tuple[str, str, list[str]]] = [
            ("gtfs", "kobe_subway_gtfs/kobe_subway_gtfs.zip", ["--stop=三宮", "--date=2017-09-05"]),
            ("osm", "sankt_poelten_osm/sankt_poelten.json", []),
            ("osm", "darmstadt_hbf_osm/da_hbf.osm", [])]
        for kind, source, options in imports:
            command = [self.istra, "import", kind, str(SHARED / source), "model", *options]
            row(f"`import {kind} {Path(source).name}`",
                f"{least(command).seconds * 1000:.0f} ms" if SHARED.exists() else "skipped")
        one, two = (self.run(EXAMPLES / "hump_yard", "--replications", "1000", "--threads", n) for n in "12")
        row("`run hump_yard --replications 1000`, two threads against one",
            f"{one.seconds / two.seconds:.2f} ×")

    def growth(self) -> None:
        heading("Growth on one thread", "size", "of", "s", "against a tenth", "MB", "MB at a tenth")
        for name, make, size in models.GROWING + networks.GROWING:
            small, large = (self.run(self.write(make(n))) for n in (size // 10, size))
            row(f"{size:,}", name, f"{large.seconds:.2f}", f"{large.seconds / small.seconds:.1f} ×",
                f"{large.megabytes:.0f}", f"{small.megabytes:.0f}")

    def signals(self) -> None:
        hours = int(os.environ.get("BENCH_HOURS", 168))
        heading(f"{hours} hours of a line of {peer_sumo.BLOCKS} blocks, beside SUMO", "trains",
                "running time, s", "in SUMO", "Istra", "SUMO", "ratio")
        ours = self.run(self.write(peer_sumo.istra_model(hours)))
        with tempfile.TemporaryDirectory() as folder:
            theirs = least(peer_sumo.prepare(Path(folder), hours), 1)
            their_times = peer_sumo.running_times(Path(folder))
        our_times = {it["name"]: float(it["mean"]) for it in ours.figures()
                     if (it["scope"], it["metric"]) == ("flow", "time_mean")}
        for flow, seconds in their_times.items():
            if abs(our_times[flow] / seconds - 1) > peer_sumo.TOLERANCE:
                sys.exit(f"{flow} takes {our_times[flow]:.1f} s, but {seconds:.1f} s in SUMO")
        row(", ".join(their_times), ", ".join(f"{our_times[flow]:.1f}" for flow in their_times),
            ", ".join(f"{seconds:.1f}" for seconds in their_times.values()), f"{ours.seconds * 1000:.0f} ms",
            f"{theirs.seconds:.1f} s", f"{theirs.seconds / ours.seconds:.0f} ×")


def main(build: str, *parts: str) -> None:
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(Path(build).resolve(), Path(work))
        for part in parts:
            {"peers": bench.peers, "untuned": bench.untuned, "examples": bench.examples,
             "commands": bench.commands, "growth": bench.growth, "signals": bench.signals}[part]()


if __name__ == "__main__":
    main(*sys.argv[1:])
