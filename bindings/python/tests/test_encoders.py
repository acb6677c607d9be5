"""Whatever encodes an object that holds a filter either keeps the filter whole or fails."""

import copy
import dataclasses
import json
import logging
import pickle
import pprint

import pytest

import ohbf
from ohbf import OneHashBloomFilter
from support import make

SEED = 0x5EC2E7C0FFEE


@dataclasses.dataclass
class Holder:
    seen: object


class Slotted(OneHashBloomFilter):
    __slots__ = ("__secret", "name", "unset")

    def remember(self, secret):
        self.__secret = secret

    def recall(self):
        return self.__secret


class SlottedAndOpen(Slotted):
    pass


@pytest.mark.parametrize(
    "round_trip",
    [
        lambda f: dataclasses.asdict(Holder(f))["seen"],
        lambda f: dataclasses.astuple(Holder(f))[0],
        lambda f: pickle.loads(pickle.dumps(Holder(f))).seen,
        copy.copy,
        OneHashBloomFilter.union,
    ],
)
def test_a_round_trip_keeps_the_keys_and_a_subclasss_slots(round_trip):
    f = SlottedAndOpen.from_capacity(100, 0.01, seed=SEED)
    f.add("a")
    f.name, f.other = "mine", [1]
    f.remember(7)
    twin = round_trip(f)
    assert twin is not f and twin.to_bytes() == f.to_bytes()
    assert (twin.name, twin.recall(), vars(twin)) == ("mine", 7, {"other": [1]})
    assert not hasattr(twin, "unset")


@pytest.mark.parametrize("default", [None, vars, list, dict, bytes])
def test_json_refuses_a_filter(default):
    with pytest.raises(TypeError):
        json.dumps({"seen": make(keys=["a"])}, default=default)


def test_a_log_never_shows_the_seed(caplog, tmp_path):
    f = make(keys=["a"], seed=SEED)
    f.save(tmp_path / "saved")
    shared, log = f.share(tmp_path / "shared"), logging.getLogger(__name__)
    info = ohbf.inspect(tmp_path / "saved")
    assert info.seed == pickle.loads(pickle.dumps(info)).seed == copy.copy(info).seed == SEED
    for value in f, shared, Holder(f), f.add, info, vars(info), dataclasses.asdict(Holder(info)):
        log.error("%s %r %s %s", value, value, f"{value}", pprint.pformat(value))
    other = make(seed=SEED + 1)
    for mistake in (
        lambda: f | other,
        lambda: f <= other,
        lambda: other.share(tmp_path / "shared"),
        lambda: make(seed=-SEED),
    ):
        with pytest.raises(ValueError, match="seed") as caught:
            mistake()
        log.error("it failed", exc_info=caught.value)
    assert "seeded" in caplog.text
    for secret in SEED, SEED + 1:
        assert f"{secret}" not in caplog.text and f"{secret:x}" not in caplog.text.lower()
