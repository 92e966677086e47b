"""How much is tested. With REGFUND_FULL_TESTS, sweeps are whole and no tool may be missing."""

import os

import pytest

FULL = bool(os.environ.get("REGFUND_FULL_TESTS"))


def sample(cases, one_in, offset=0):
    """Every case in a full run, and otherwise a fixed share of them."""
    return list(cases) if FULL else list(cases)[offset % one_in :: one_in]


def only_in_full(reason):
    return pytest.mark.skipif(not FULL, reason=f"{reason}; set REGFUND_FULL_TESTS=1")


def need(what, present):
    if not present:
        (pytest.fail if FULL else pytest.skip)(f"{what} is missing")
