"""What cannot work on musl is refused with a reason. rules.mk runs the C tests on what can."""

import os

from packages import ROOT, refusal, run

ZIG = f"'{ROOT}/build/zig/ziglang/zig'"
LOADER = """
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char **argv) {
  return !dlopen(argv[argc - 1], RTLD_NOW) && fputs(dlerror(), stderr) >= 0;
}
"""
BUILD_A_WHEEL_WITHOUT_GLIBC = """
import platform, sys, hatchling.build
platform.libc_ver = lambda: ("", "")
hatchling.build.build_wheel(sys.argv[1])
"""


def test_dlopen_gives_an_error(tmp_path):
    run("musl-gcc", "-x", "c", "-", "-o", tmp_path / "loader", input=LOADER)
    library = ROOT / "build/dist-test/musl/libohbf.so.0"
    assert "initial-exec TLS" in refusal(tmp_path / "loader", library)


def test_the_python_package_is_not_built(tmp_path):
    build = [ROOT / "build/python/package/bin/python", "-B", "-c", BUILD_A_WHEEL_WITHOUT_GLIBC]
    assert "needs glibc" in refusal(*build, tmp_path, cwd=ROOT / "bindings/python")


def test_the_library_is_not_built_for_another_cpu(tmp_path):
    build = ["sh", ROOT / "capi/build.sh", "static", tmp_path / "libohbf.a"]
    env = {**os.environ, "GOARCH": "riscv64", "CC": f"{ZIG} cc -target riscv64-linux-musl"}
    assert "needs glibc" in refusal(*build, env=env)
    assert not list(tmp_path.iterdir())
