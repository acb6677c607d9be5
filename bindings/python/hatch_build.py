"""Build hooks: the version, the binaries for a wheel, and the Go sources for an sdist."""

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
SOURCE_SUFFIXES = {".go", ".s", ".c", ".h", ".map", ".sh"}
NOT_IN_LIBRARY = {"testdata", "testkit", "tests", "gen", "asmgen"}

# The oldest Python whose stable ABI the extension keeps to: Py_LIMITED_API in native/native.h.
EXTENSION_TAG = "cp310-abi3"
EXTENSION = "_native.abi3.so"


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

        # An editable install imports from src/, so its library must be there.
        self.scratch = tempfile.TemporaryDirectory()
        folder = Path(self.root, "src", "ohbf") if version == "editable" else self.scratch.name
        library = Path(folder, "libohbf.so")
        build = ["sh", core / "capi" / "build.sh", "shared", library]
        if subprocess.run(build, check=False).returncode:
            raise SystemExit("ohbf: cannot build the C library, which needs Go and a C compiler")

        # An editable install is a checkout, and so has no extension that could go stale.
        tag = "py3-none"
        if version != "editable":
            build_data["force_include"][str(library)] = "ohbf/libohbf.so"
            extension = Path(folder, EXTENSION)
            if build_extension(self.root, core, extension):
                build_data["force_include"][str(extension)] = f"ohbf/{EXTENSION}"
                tag = EXTENSION_TAG
            else:
                self.app.display_warning(
                    "ohbf: building without the extension, so single calls and lists will be "
                    "slower. It needs Python's C headers, and a CPython that has the GIL."
                )
        build_data["extra_metadata"][str(core / "LICENSE")] = "LICENSE"
        build_data["pure_python"] = False
        build_data["tag"] = f"{tag}-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
