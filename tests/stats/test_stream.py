import subprocess
import sys

import numpy as np
import pytest

import pyglmr as r
from pyglmr.stats.rng.stream import STREAM

GENERATOR = np.random.default_rng(5)


def spread(low, high):
    return GENERATOR.uniform(low, high, GENERATOR.choice([1, 1, 7]))


def weights(n):
    return GENERATOR.choice([GENERATOR.random(n), 1.0 + GENERATOR.integers(3, size=n)])


# For each function, its arguments for n draws.
DRAWS = {
    "runif": lambda n: (n, spread(-1, 0), spread(1, 2)),
    "rnorm": lambda n: (n, spread(-1, 1), spread(0, 3)),
    "rexp": lambda n: (n, spread(0.1, 3)),
    "rlogis": lambda n: (n,),
    "rlnorm": lambda n: (n,),
    "rweibull": lambda n: (n, spread(0.3, 3)),
    "rpois": lambda n: (n, 10 ** spread(-1, 3)),
    "rbinom": lambda n: (n, np.floor(10 ** spread(0, 4)), spread(0, 1)),
    "rgamma": lambda n: (n, 10 ** spread(-1, 1.5), spread(1, 2)),
    "rchisq": lambda n: (n, spread(1, 9)),
    "rt": lambda n: (n, spread(1, 9)),
    "rbeta": lambda n: (n, spread(0.2, 4), spread(0.2, 4)),
    "rgeom": lambda n: (n, spread(0.02, 1)),
    "rnbinom": lambda n: (n, spread(0.5, 5), spread(0.05, 1)),
}
SAMPLES = [
    lambda n: (n + 1,),
    lambda n: (int(10 ** GENERATOR.uniform(5, 11)), n),
    lambda n: (int(10 ** GENERATOR.uniform(0, 11)), n, True),
    lambda n: (300, n, True, weights(300)),
    lambda n: (30, n, True, weights(30)),
    lambda n: (300, min(n, 300), False, weights(300)),
]


@pytest.mark.live
@pytest.mark.filterwarnings("ignore::pyglmr.RWarning")
@pytest.mark.parametrize("kind", ["Rejection", "Rounding"])
def test_a_long_run_of_mixed_draws_is_rs_bit_for_bit(kind):
    from rpy2 import robjects

    def for_r(value):
        return value if isinstance(value, bool) else robjects.FloatVector(np.atleast_1d(value))

    calls = [*DRAWS.items(), *(("sample", arguments) for arguments in SAMPLES)] * 12
    robjects.r(f'suppressWarnings(set.seed(-77, sample.kind = "{kind}"))')
    r.set_seed(-77, sample_kind=kind)
    try:
        for turn in GENERATOR.permutation(len(calls)):
            name, arguments = calls[turn]
            given = arguments(int(GENERATOR.choice([1, 2, 50, 700, 40_000], p=[0.24] * 4 + [0.04])))
            expected = np.array(robjects.r[name](*map(for_r, given)))
            assert np.array_equal(np.atleast_1d(getattr(r, name)(*given)), expected), (name, given)
    finally:
        robjects.r('RNGkind(sample.kind = "Rejection")')
        r.rngkind(sample_kind="Rejection")


@pytest.mark.parametrize("name", DRAWS)
def test_one_call_draws_what_many_calls_draw(name):
    _, *parameters = DRAWS[name](0)
    r.set_seed(3)
    together = [*getattr(r, name)(150, *parameters), r.runif(1)]
    r.set_seed(3)
    apart = [getattr(r, name)(1, *(p[i % len(p)] for p in parameters)) for i in range(150)]
    assert together == [*apart, r.runif(1)]


def test_an_unseeded_stream_differs_from_run_to_run():
    code = "from pyglmr import runif; print(runif(3))"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    r.set_seed(None)
    first = r.runif(3)
    r.set_seed(None)
    assert len({run.stdout.strip(), str(first), str(r.runif(3))}) == 3


def test_numpys_own_stream_is_left_alone():
    before = np.random.get_state()[1].copy()
    r.set_seed(1)
    r.rnorm(10)
    assert np.array_equal(np.random.get_state()[1], before)


@pytest.mark.parametrize(
    "call",
    [
        lambda: r.rngkind("L'Ecuyer-CMRG"),
        lambda: r.set_seed(1, normal_kind="Box-Muller"),
        lambda: r.rbinom(1, 2e9, 0.5),
    ],
)
def test_what_cannot_be_rs_is_refused(call):
    with pytest.raises(r.Unsupported):
        call()


def test_ncp_is_refused_and_not_taken_for_a_flag():
    with pytest.raises(TypeError):
        r.pchisq(3, 2, 1.5)


@pytest.mark.live
@pytest.mark.parametrize("count", [0, 1, 624, 625, 50_000])
def test_the_state_is_rs(count):
    from rpy2 import robjects

    r.set_seed(4)
    r.rexp(count // 1000)
    r.runif(count)
    expected = robjects.r(f"set.seed(4); rexp({count // 1000}); runif({count}); .Random.seed")
    assert STREAM.state().tolist() == list(expected)


def test_draws_made_aside_leave_the_stream_as_it_was():
    r.set_seed(1)
    expected = r.runif(2000)
    r.set_seed(1)
    first = r.runif(10)
    with STREAM.aside():
        r.set_seed(2)
        r.runif(5)
    assert np.array_equal(np.r_[first, r.runif(1990)], expected)
