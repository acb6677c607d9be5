"""Does what the README's "Get started" says, for each language, in an empty folder.

Git is told to fetch the repository's address from this checkout, so what gets installed
is the last commit.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MODULE = "github.com/ohbf/ohbf"


def follow(section: str, folder: Path, origin: Path) -> None:
    """Save a section's programs, run its commands, and check what they print."""
    commands, expected = "", []
    for language, code in re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL):
        if language == "sh":
            commands += code
            continue
        path = folder / code.split()[1]  # the first line is a comment that names the file
        path.parent.mkdir(exist_ok=True)
        path.write_text(code)
        expected += re.findall(r"prints: (.*)", code)
    environment = os.environ | {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{origin.as_uri()}.insteadOf",
        "GIT_CONFIG_VALUE_0": f"https://{MODULE}",
        "GOPRIVATE": MODULE,
        "CARGO_NET_GIT_FETCH_WITH_CLI": "true",
        "MAKEFLAGS": "",
    }
    if "go run" in commands:
        environment["CGO_ENABLED"] = "0"
    printed = subprocess.check_output(
        ["sh", "-ec", commands], cwd=folder, env=environment, text=True
    )
    if not expected or printed.splitlines()[-len(expected) :] != expected:
        sys.exit(f"expected {expected}, and got:\n{printed}")


def main() -> None:
    """Follow each section."""
    guide = (ROOT / "README.md").read_text().split("\n## Get started\n")[1].split("\n## ")[0]
    with tempfile.TemporaryDirectory() as scratch:
        origin = Path(scratch, "origin")
        subprocess.run(["git", "clone", "-q", "--bare", ROOT, origin], check=True)
        for section in guide.split("\n### ")[1:]:
            follow(section, Path(tempfile.mkdtemp(dir=scratch)), origin)
            print(f"README, {section.splitlines()[0]}: ok", flush=True)


if __name__ == "__main__":
    main()
