"""A few rounds of the fault benchmark."""

import random

import pytest

from benchmarks import faults

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("kind", [faults.ingests, faults.grids, faults.upgrades])
def test_a_kill_loses_nothing(kind, tmp_path):
    assert faults.survive(kind(tmp_path, random.Random(0)), kills=3)[0] == 0


def test_commands_at_once_lose_nothing(tmp_path):
    assert faults.at_once(tmp_path, random.Random(0), rounds=1) == 0
