"""Runs the commands of Markdown pages, and checks the output that the pages show.

Each page runs from top to bottom in an empty folder of its own; a model's README runs in a copy of that
model. $REPO names the repository.

- A ```csv block is written to the file that the text just before it ends with: "Save as `yard/hours.csv`:".
- In a ```console block, `$ ` begins a command, and the lines below it are its output and errors. A line
  `...` stands for any lines, and spacing does not count. A command must succeed, unless it ends `# exit N`.
"""
import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
GAP = "..."
BLOCK = re.compile(r"(?:`(?P<file>[^`\n]+\.csv)`:\n\n?)?"
                   r"^```(?P<kind>csv|console)\n(?P<body>.*?)^```$", re.M | re.S)


def squeezed(line: str) -> str:
    return " ".join(line.split())


def words(line: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"\d[\d. ]*", "0 ", line))


def shows(shown: list[str], printed: list[str]) -> bool:
    pattern = "".join(r"(?:.*\n)*?" if line == GAP else re.escape(squeezed(line)) + "\n" for line in shown)
    return re.fullmatch(pattern, "".join(squeezed(line) + "\n" for line in printed)) is not None


def likeness(shown: list[str], printed: list[str]) -> float:
    """Goes by the words, since it is mostly the figures that have moved."""
    return sum(difflib.SequenceMatcher(None, words(old), words(new)).ratio()
               for old, new in zip(shown, printed))


def refreshed(shown: list[str], printed: list[str]) -> list[str]:
    """Replaces each excerpt by as many printed lines: those most like it."""
    if GAP not in shown:
        return printed
    excerpts = [text.split("\n")[:-1] for text in re.split(r"(?m)^\.\.\.\n", "\n".join(shown) + "\n") if text]
    lines: list[str] = []
    done = 0
    for excerpt in excerpts:
        size = len(excerpt)
        start = max(range(done, len(printed)), default=done,
                    key=lambda at: likeness(excerpt, printed[at:at + size]))
        lines += [GAP] * (start > done) + printed[start:start + size]
        done = start + size
    return lines + [GAP] * (done < len(printed))


class Reader:
    """Follows one page."""

    def __init__(self, folder: Path, environment: dict[str, str], refresh: bool) -> None:
        self.folder, self.environment, self.refresh = folder, environment, refresh
        self.faults: list[str] = []
        self.commands = 0

    def run(self, command: str, shown: list[str]) -> list[str]:
        """The lines that the page should show."""
        self.commands += 1
        done = subprocess.run(["bash", "-c", command], cwd=self.folder, env=self.environment, check=False,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              encoding="utf-8")
        printed = done.stdout.splitlines()
        status = re.search(r"# exit (\d+)$", command)
        if done.returncode != (int(status[1]) if status else 0):
            self.faults.append(f"$ {command}\nexits with {done.returncode}:\n{done.stdout}")
        elif not shows(shown, printed):
            lines = refreshed(shown, printed)
            if self.refresh:
                return lines
            difference = difflib.unified_diff(shown, lines, "shown", "printed", lineterm="", n=1)
            self.faults.append("\n".join([f"$ {command}", *difference]))
        return shown

    def follow(self, block: re.Match[str]) -> str:
        """The block as it should stand."""
        if block["kind"] == "csv":
            if block["file"]:
                path = self.folder / block["file"]
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(block["body"], "utf-8")
            return block[0]
        opening, *exchanges = re.split(r"(?m)^\$ ", block["body"])
        body = opening
        for exchange in exchanges:
            command, *shown = exchange.splitlines()
            body += "".join(line + "\n" for line in [f"$ {command}", *self.run(command, shown)])
        return block.string[block.start():block.start("body")] + body + "```"


def check(page: Path, program: Path, refresh: bool) -> Reader:
    with tempfile.TemporaryDirectory() as scratch:
        folder, tools = Path(scratch, "work"), Path(scratch, "bin")
        tools.mkdir()
        (tools / "istra").symlink_to(program.resolve())
        if any(page.parent.glob("*.csv")):
            shutil.copytree(page.parent, folder, ignore=shutil.ignore_patterns("istra-out"))
        else:
            folder.mkdir()
        path = f"{tools}{os.pathsep}{os.environ['PATH']}"
        reader = Reader(folder, {**os.environ, "PATH": path, "REPO": str(REPOSITORY)}, refresh)
        old = page.read_text("utf-8")
        new = BLOCK.sub(reader.follow, old)
    if new != old:
        page.write_text(new, "utf-8")
        print(f"{page}: refreshed; see that its text still fits")
    return reader


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--refresh", action="store_true", help="rewrite the shown output where it differs")
    parser.add_argument("program", type=Path)
    parser.add_argument("pages", type=Path, nargs="+")
    arguments = parser.parse_args()
    readers = {page: check(page, arguments.program, arguments.refresh)
               for page in arguments.pages if page.exists()}
    faults = [f"{page}: {fault}" for page, reader in readers.items() for fault in reader.faults]
    for fault in faults:
        print(fault, end="\n\n")
    commands = sum(reader.commands for reader in readers.values())
    print(f"manual: {commands} commands run, {len(faults)} wrong")
    if faults:
        print("If the program is right, `make docs-refresh` brings the shown output up to date.")
    sys.exit(bool(faults) or not commands)


if __name__ == "__main__":
    main()
