"""Build hooks: the version, the binaries for a wheel, and the Go sources for an sdist."""

import os
import platform
import re
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

# What capi/build.sh reads. An sdist carries it under core/.
CORE = ("LICENSE", "go.mod", "go.sum", "capi", "fastmod", "include", "internal", "ohbf")
SOURCE_SUFFIXES = {".go", ".s", ".c", ".h", ".map", ".def", ".sh"}
NOT_IN_LIBRARY = {"testdata", "testkit", "tests", "gen", "asmgen"}

# The oldest Python whose stable ABI the extension keeps to: Py_LIMITED_API in native/native.h.
EXTENSION_TAG = "cp310-abi3"
EXTENSION = "_native.abi3.so"
NOTICES = "NOTICES.txt"
# The name under which src/ohbf/_library.py looks for the library.
LIBRARY = {"darwin": "libohbf.dylib", "win32": "ohbf.dll"}.get(sys.platform, "libohbf.so")


def core_of(project: str) -> Path:
    for core in Path(project, "core"), Path(project, "..", ".."):
        if (core / "capi" / "build.sh").is_file():
            return core.resolve()
    raise SystemExit("ohbf: the Go sources are missing; build from a whole checkout or an sdist")


def sources(core: Path) -> list[Path]:
    files = [Path(name) for name in CORE if (core / name).is_file()]
    below = (path.relative_to(core) for name in CORE for path in (core / name).rglob("*"))
    return files + [
        path
        for path in sorted(below)
        if path.suffix in SOURCE_SUFFIXES
        and not path.name.endswith("_test.go")
        and NOT_IN_LIBRARY.isdisjoint(path.parts)
    ]


def binaries_in(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.iterdir()) if path.suffix in {".so", ".dylib", ".dll"}]


def build_library(core: Path, folder: Path) -> None:
    if sys.platform == "linux" and platform.libc_ver()[0] != "glibc":
        raise SystemExit(
            "ohbf: on Linux the Python package needs glibc. Python loads the library with dlopen, "
            "and musl's refuses the Go runtime's kind of thread-local storage."
        )
    build = ["sh", core / "capi" / "build.sh", "shared", folder / LIBRARY]
    if subprocess.run(build, check=False).returncode:
        raise SystemExit("ohbf: cannot build the C library, which needs Go and a C compiler")


def build_extension(project: str, core: Path, output: Path) -> bool:
    """Return whether there is an extension. The package works without one, more slowly."""
    if sys.implementation.name != "cpython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
        return False
    build = ["sh", Path(project, "native", "build.sh"), sys.executable, core / "include", output]
    return subprocess.run(build, check=False).returncode == 0


class Version(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        header = (core_of(self.root) / "include" / "ohbf.h").read_text(encoding="utf-8")
        [metadata["version"]] = re.findall(r'#define OHBF_VERSION "(.+)"', header)


class Library(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        core = core_of(self.root)
        if self.target_name == "sdist":
            for path in sources(core):
                build_data["force_include"][str(core / path)] = f"core/{path.as_posix()}"
            return

        system = re.sub(r"[-.]", "_", sysconfig.get_platform())
        binaries = []
        if version == "editable":
            # It imports from src/, so its library must be there. It is a checkout, and so has no
            # extension that could go stale.
            build_library(core, Path(self.root, "src", "ohbf"))
        elif prebuilt := os.environ.get("OHBF_WHEEL_FILES"):
            # `make dist` has built the files already, for the platform that it names.
            system = os.environ["OHBF_WHEEL_PLATFORM"]
            binaries = binaries_in(Path(prebuilt))
            build_data["extra_metadata"][str(Path(prebuilt, NOTICES))] = NOTICES
        else:
            binaries = self.build_binaries(core)

        for path in binaries:
            build_data["force_include"][str(path)] = f"ohbf/{path.name}"
        has_extension = any(path.name == EXTENSION for path in binaries)
        build_data["extra_metadata"][str(core / "LICENSE")] = "LICENSE"
        build_data["pure_python"] = False
        build_data["tag"] = f"{EXTENSION_TAG if has_extension else 'py3-none'}-{system}"

    def build_binaries(self, core: Path) -> list[Path]:
        self.scratch = tempfile.TemporaryDirectory()
        folder = Path(self.scratch.name)
        build_library(core, folder)
        if not build_extension(self.root, core, folder / EXTENSION):
            self.app.display_warning(
                "ohbf: building without the extension, so single calls and lists will be "
                "slower. It needs Python's C headers, and a CPython that has the GIL."
            )
        return binaries_in(folder)
