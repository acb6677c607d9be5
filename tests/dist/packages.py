"""The names of what `make dist` must make, and what the tests share."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ROOT / "build" / "packages"
VERSION = os.environ["VERSION"]
GO = os.environ.get("GO", "go")

WHEEL_TAGS = {
    "linux-amd64": "cp310-abi3-manylinux_2_28_x86_64",
    "linux-arm64": "cp310-abi3-manylinux_2_28_aarch64",
    "darwin-amd64": "py3-none-macosx_12_0_x86_64",
    "darwin-arm64": "py3-none-macosx_12_0_arm64",
    "windows-amd64": "py3-none-win_amd64",
}


def archive(name, target):
    return f"{name}-{VERSION}-{target}" + (".zip" if target.startswith("windows") else ".tar.gz")


WHEELS = {target: f"ohbf-{VERSION}-{tag}.whl" for target, tag in WHEEL_TAGS.items()}
LIBRARIES = {target: archive("libohbf", target) for target in WHEELS}
COMMANDS = {target: archive("ohbf", target) for target in [*WHEELS, "windows-arm64"]}
SDIST = f"ohbf-{VERSION}.tar.gz"


def run(*command, **options):
    """Runs a command that must succeed, and returns its output."""
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def refusal(*command, **options):
    """Runs a command that must fail, and returns what it said."""
    result = subprocess.run(command, stderr=subprocess.PIPE, text=True, **options)
    assert result.returncode > 0, result
    return result.stderr


def write_example(language, folder):
    """Writes the first example in a language's manual to a file."""
    manual = (ROOT / "docs" / f"{language}.md").read_text(encoding="utf-8")
    path = folder / f"program.{language}"
    path.write_text(re.search(f"^```{language}\n(.*?)^```", manual, re.M | re.S)[1])
    return path
