"""Prints the report's page as C, in the form that page.h declares.

The arguments are the template, then NAME=FILE for each of its {{NAME}} but {{data}}.
"""
import re
import sys
from pathlib import Path

from embed_examples import literal


def main(template: Path, files: dict[str, str]) -> None:
    def content(slot: re.Match[str]) -> str:
        text = Path(files[slot[1]]).read_text("utf-8")
        if re.search("</script|</style|<!--", text, re.IGNORECASE):
            sys.exit(f"{files[slot[1]]} would end its element in the page")
        return text

    print('#include "istra/report/page.h"')
    for name, half in zip(
        ("PAGE_HEAD", "PAGE_TAIL"), template.read_text("utf-8").split("{{data}}"), strict=True
    ):
        filled = re.sub(r"{{(\w+)}}", content, half)
        print(f"const char {name}[] = {literal(filled)};")


if __name__ == "__main__":
    main(Path(sys.argv[1]), dict(argument.split("=", 1) for argument in sys.argv[2:]))
