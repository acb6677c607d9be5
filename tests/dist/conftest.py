import shutil

import pytest
from packages import PACKAGES


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    """Returns a function that unpacks a package, once, and gives the top of its tree."""
    base = tmp_path_factory.mktemp("packages") / "one two"

    def unpack(name):
        folder = base / name
        is_wheel = name.endswith(".whl")
        if not folder.exists():
            shutil.unpack_archive(PACKAGES / name, folder, "zip" if is_wheel else None)
        if is_wheel:
            return folder
        [top] = folder.iterdir()
        return top

    return unpack
