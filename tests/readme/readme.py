"""Does what the README's "Get started" says, for each section, in an empty folder.

Git is told to fetch the repository's address from a copy of this checkout's files, so changes
that are not committed are tested too.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MODULE = "github.com/ohbf/ohbf"

# A command, which may continue over several lines, and then a comment with its output.
PROMISE = re.compile(r"^((?:.*\\\n)*.*?) +# prints: (.*)$", re.MULTILINE)


def copy_checkout(origin: Path) -> None:
    """Make a repository of one commit.

    A clone would not do: pip makes a partial clone, which never ends if its origin is shallow.
    """
    git = ["git", f"--git-dir={origin}", f"--work-tree={ROOT}"]
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", "init", "-q", "--bare", origin], check=True)
    subprocess.run([*git, "add", "--all"], cwd=ROOT, check=True)
    subprocess.run([*git, *author, "commit", "-q", "--no-gpg-sign", "-m", "Copy"], check=True)


def run(commands: str, folder: Path, origin: Path) -> str:
    """Run a shell script that installs nothing outside the folder, and return its output."""
    environment = os.environ | {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{origin.as_uri()}.insteadOf",
        "GIT_CONFIG_VALUE_0": f"https://{MODULE}",
        "GOPRIVATE": MODULE,
        "GOBIN": str(folder / "bin"),
        "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "CARGO_NET_GIT_FETCH_WITH_CLI": "true",
        "MAKEFLAGS": "",
    }
    if re.search(r"\bgo (run|install)\b", commands):
        environment["CGO_ENABLED"] = "0"
    return subprocess.check_output(
        ["sh", "-ec", commands], cwd=folder, env=environment, stdin=subprocess.DEVNULL, text=True
    )


def follow(section: str, folder: Path, origin: Path) -> None:
    """Save a section's programs, run its commands, and check what they print.

    A command's comment gives that command's whole output. The programs' comments give the last
    lines of all the output.
    """
    commands, last_lines = "", []
    for language, code in re.findall(r"```(\w+)\n(.*?)```", section, re.DOTALL):
        if language == "sh":
            commands += code
            continue
        path = folder / code.split()[1]  # the first line is a comment that names the file
        path.parent.mkdir(exist_ok=True)
        path.write_text(code)
        last_lines += re.findall(r"prints: (.*)", code)
    answers = [answer for _, answer in PROMISE.findall(commands)]
    if not answers and not last_lines:
        sys.exit(f"this section does not say what it prints:\n{section}")

    printed = run(PROMISE.sub(r"echo '<answer>'\n\1\necho '</answer>'", commands), folder, origin)
    if re.findall(r"<answer>\n(.*?)\n?</answer>", printed, re.DOTALL) != answers:
        sys.exit(f"expected the answers {answers}, and got:\n{printed}")
    if last_lines and printed.splitlines()[-len(last_lines) :] != last_lines:
        sys.exit(f"expected {last_lines}, and got:\n{printed}")


def main() -> None:
    """Follow each section."""
    guide = (ROOT / "README.md").read_text().split("\n## Get started\n")[1].split("\n## ")[0]
    with tempfile.TemporaryDirectory() as scratch:
        origin = Path(scratch, "origin")
        copy_checkout(origin)
        for section in guide.split("\n### ")[1:]:
            follow(section, Path(tempfile.mkdtemp(dir=scratch)), origin)
            print(f"README, {section.splitlines()[0]}: ok", flush=True)


if __name__ == "__main__":
    main()
