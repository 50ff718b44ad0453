#!/usr/bin/env python3
"""Drives Istra from Python with ctypes, then reads its store with sqlite3.

    drive.py LIBRARY MODEL OUT        for example: drive.py libistra.so.0 station istra-out

MODEL is the one that `istra new` writes. The script stores a run for each number of shunters, lists them
from the store, and then steps one replication through a breakdown of the shunter.
"""
import contextlib
import ctypes
import pathlib
import sqlite3
import sys
from ctypes import c_bool, c_char_p, c_double, c_int, c_int64, c_uint, c_void_p
from typing import Any, Iterator

# For each function, what it returns and then what it takes.
SIGNATURES: dict[str, list[Any]] = {
    "messages_new": [c_void_p],
    "messages_count": [c_int, c_void_p],
    "message_text": [c_char_p, c_void_p, c_int],
    "model_load": [c_void_p, c_char_p, ctypes.POINTER(c_char_p), c_char_p, c_void_p],
    "model_free": [None, c_void_p],
    "run": [c_void_p, c_void_p, c_void_p],
    "result_id": [c_int64, c_void_p],
    "result_free": [None, c_void_p],
    "store_add": [c_bool, c_char_p, c_void_p, c_char_p, c_void_p],
    "replication_new": [c_void_p, c_void_p, c_int, c_uint, c_void_p],
    "replication_advance": [c_bool, c_void_p, c_double],
    "replication_queue": [c_double, c_void_p, c_char_p],
    "replication_inject_outage": [c_bool, c_void_p, c_double, c_char_p, c_double, c_bool],
    "replication_free": [None, c_void_p],
}


class Istra:
    def __init__(self, path: str) -> None:
        self.c = ctypes.CDLL(path)
        for name, (returns, *takes) in SIGNATURES.items():
            function = getattr(self.c, f"istra_{name}")
            function.restype, function.argtypes = returns, takes
        self.messages = self.c.istra_messages_new()

    def checked(self, answer: Any) -> Any:
        """Turns NULL or false into an exit with the library's messages."""
        if not answer:
            count = self.c.istra_messages_count(self.messages)
            sys.exit("\n".join(self.c.istra_message_text(self.messages, i).decode() for i in range(count)))
        return answer

    @contextlib.contextmanager
    def model(self, folder: str, **overrides: float) -> Iterator[int]:
        texts = [f"{name}={value}".encode() for name, value in overrides.items()]
        array = (c_char_p * (len(texts) + 1))(*texts, None)
        model = self.checked(self.c.istra_model_load(folder.encode(), array, None, self.messages))
        try:
            yield model
        finally:
            self.c.istra_model_free(model)


def store_run(istra: Istra, model: int, out: str) -> int:
    result = istra.checked(istra.c.istra_run(model, istra.messages))
    istra.checked(istra.c.istra_store_add(out.encode(), result, b"drive.py", istra.messages))
    experiment: int = istra.c.istra_result_id(result)
    istra.c.istra_result_free(result)
    return experiment


def list_runs(out: str, experiments: list[int]) -> None:
    query = """SELECT value, mean, half_width FROM figure JOIN parameter p USING (experiment, design)
               WHERE experiment = ? AND p.name = 'shunters' AND scope = 'model' AND metric = 'objective'"""
    with contextlib.closing(sqlite3.connect(pathlib.Path(out) / "results.sqlite")) as store:
        for experiment in experiments:
            shunters, mean, half_width = store.execute(query, [experiment]).fetchone()
            print(f"shunters={shunters:.0f}: {mean:.0f} ± {half_width:.0f} a day")


def watch_breakdown(istra: Istra, model: int) -> None:
    replication = istra.checked(istra.c.istra_replication_new(model, 1, 0, istra.messages))
    istra.checked(istra.c.istra_replication_inject_outage(replication, 8 * 60, b"shunter", 8 * 60, False))
    for hour in range(8, 33, 8):
        istra.checked(istra.c.istra_replication_advance(replication, hour * 60))
        waiting = istra.c.istra_replication_queue(replication, b"arrive")
        print(f"hour {hour}: {waiting:.0f} trains wait outside")
    istra.c.istra_replication_free(replication)


def main(library: str, folder: str, out: str) -> None:
    istra = Istra(library)
    experiments = []
    for shunters in (1, 2, 3):
        with istra.model(folder, shunters=shunters) as model:
            experiments.append(store_run(istra, model, out))
    list_runs(out, experiments)
    with istra.model(folder) as model:
        watch_breakdown(istra, model)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
