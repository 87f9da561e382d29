"""Vectorised draws of deviates that each use an unknown number of uniforms.

Where a deviate starts in the stream depends on all those before it. So a `Method` computes the
deviate that would start at each of many places, and where it would end. The draws that R makes
are then one chain through these: each starts where the last one ended.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pyglmr.core.vector import Array, Mask
from pyglmr.stats.rng.stream import STREAM, as_uniforms

# From uniforms, starting places and parameters (numbers, or arrays with one for each place),
# the deviates and the place after each.
Drawn = tuple[Array, Array]
Method = Callable[..., Drawn]
# The same for one round of a rejection method, which also says which deviates it accepts.
Attempt = Callable[..., tuple[Array, Array, Mask]]
# From uniforms, a place to stop at, a count and parameters, the likely start of each deviate.
Forecast = Callable[..., Array]

_BLOCK = 2**17
# More uniforms than any one deviate uses, but for odds below 1e-30.
_SLACK = 2048
_STRIDE = 32
_STRAGGLERS, _AHEAD = 40, 32
_BAND_ROWS, _BAND_REACH = 128, 20


def take_parameters(parameters: tuple[Any, ...], places: Any) -> list[Any]:
    """The parameters of some of the places."""
    return [value[places] if isinstance(value, np.ndarray) else value for value in parameters]


def repeat_until_accepted(attempt: Attempt, u: Array, start: Array, *parameters: Any) -> Drawn:
    values, end, accepted = attempt(u, start, *parameters)
    (again,) = (~accepted).nonzero()
    rounds = 0
    while len(again):
        retry = _retry_at_next_places if rounds and len(again) <= _STRAGGLERS else _retry_once
        given = take_parameters(parameters, again)
        values[again], end[again], accepted = retry(attempt, u, end[again], given)
        again, rounds = again[~accepted], rounds + 1
    return values, end


def _retry_once(
    attempt: Attempt, u: Array, start: Array, given: list[Any]
) -> tuple[Array, Array, Mask]:
    return attempt(u, start, *given)


def _retry_at_next_places(
    attempt: Attempt, u: Array, start: Array, given: list[Any]
) -> tuple[Array, Array, Mask]:
    """Several rounds of rejection in one call: each deviate is tried at the next few places."""
    rows = np.arange(len(start)).repeat(_AHEAD)
    places = np.add.outer(start, np.arange(_AHEAD)).ravel()
    values, end, accepted = attempt(u, places, *take_parameters(tuple(given), rows))
    last = []
    for row, first in enumerate(start.tolist()):
        cell = row * _AHEAD
        while not accepted.item(cell) and (step := end.item(cell) - first) < _AHEAD:
            cell = row * _AHEAD + step
        last.append(cell)
    return values[last], end[last], accepted[last]


def choose_method(
    test: Any, yes: Method, no: Method, u: Array, start: Array, *parameters: Any
) -> Drawn:
    """One method where `test` holds, and another elsewhere."""
    if (held := np.count_nonzero(test)) == np.size(test):
        return yes(u, start, *parameters)
    if not held:
        return no(u, start, *parameters)
    values, end = np.empty(len(start)), np.empty_like(start)
    for method, places in ((yes, np.flatnonzero(test)), (no, np.flatnonzero(~test))):
        values[places], end[places] = method(u, start[places], *take_parameters(parameters, places))
    return values, end


def draw(
    method: Method, count: int, *parameters: Any, words: int = 1, forecast: Forecast | None = None
) -> Array:
    """`count` deviates from the stream. `words` is how many uniforms one uses at the least."""
    varied = any(isinstance(value, np.ndarray) for value in parameters)
    drawn, done, regular = np.empty(count), 0, True
    with np.errstate(all="ignore"):
        while done < count:
            size = min(count - done, _BLOCK if regular or not varied else _BAND_ROWS)
            given = take_parameters(parameters, slice(done, done + size))
            if varied and forecast:
                u = _peek_uniforms(room := min(4 * size, _BLOCK))
                start = forecast(u, room, size, *given)
                values, used = _draw_at_forecast_places(method, u, start[start < room], given)
            elif regular:
                start = np.arange(0, size * words, words)
                values, used = _draw_at_forecast_places(
                    method, _peek_uniforms(size * words), start, given
                )
                regular = len(values) == size
            else:
                values, used = (_draw_in_band if varied else _draw_from_every_place)(
                    method, size, given
                )
            drawn[done : done + len(values)] = values
            done += len(values)
            STREAM.advance(used)
    return drawn


def _peek_uniforms(last_start: Any) -> Array:
    return as_uniforms(STREAM.peek(last_start + _SLACK))


def _draw_at_forecast_places(
    method: Method, u: Array, start: Array, given: list[Any]
) -> tuple[Array, int]:
    """The deviates up to the first that does not end where the next was taken to start."""
    values, end = method(u, start, *take_parameters(tuple(given), slice(len(start))))
    (wrong,) = (end[:-1] != start[1:]).nonzero()
    last = wrong[0] if len(wrong) else len(start) - 1
    return values[: last + 1], int(end[last])


def _draw_from_every_place(method: Method, size: int, given: list[Any]) -> tuple[Array, int]:
    places = min(4 * size, _BLOCK)
    values, end = method(_peek_uniforms(places), np.arange(places), *given)
    chain = _follow_chain(np.append(np.minimum(end, places), places))[:size]
    return values[chain], int(end[chain[-1]])


def _follow_chain(following: Array) -> Array:
    """The places 0, following[0], following[following[0]]..., up to but without the last.

    A Python loop finds one place in every `_STRIDE`, and numpy then finds those in between.
    """
    last, far = len(following) - 1, following
    for _ in range(_STRIDE.bit_length() - 1):
        far = far.take(far)
    marks, stride = [0], far.item
    while (place := stride(marks[-1])) < last:
        marks.append(place)
    steps = [np.array(marks)]
    for _ in range(_STRIDE - 1):
        steps.append(following.take(steps[-1]))
    chain = np.column_stack(steps).ravel()
    return chain[: chain.searchsorted(last)]


def _draw_in_band(method: Method, size: int, given: list[Any]) -> tuple[Array, int]:
    """With parameters of its own, each deviate is tried at the places near its likely start."""
    trial = np.arange(size)
    lengths = method(_peek_uniforms(size), trial, *given)[1] - trial
    firsts = np.maximum(lengths.cumsum() - lengths - _BAND_REACH, 0)
    width = 2 * _BAND_REACH
    start = (firsts[:, None] + np.arange(width)).ravel()
    values, end = method(
        _peek_uniforms(start[-1]), start, *take_parameters(tuple(given), trial.repeat(width))
    )
    chain, place = [], 0
    for row, first in enumerate(firsts.tolist()):
        if not 0 <= place - first < width:
            break
        chain.append(row * width + place - first)
        place = end.item(chain[-1])
    return values[chain], place


def draw_from_pairs(attempt: Attempt, count: int, *parameters: Any) -> Array:
    """`draw`, for a rejection method that uses two uniforms in each round."""
    if any(isinstance(value, np.ndarray) for value in parameters):
        return draw(partial(repeat_until_accepted, attempt), count, *parameters, words=2)
    drawn, done = np.empty(count), 0
    with np.errstate(all="ignore"):
        while done < count:
            start = np.arange(0, min(4 * (count - done) + 4, _BLOCK), 2)
            values, end, accepted = attempt(_peek_uniforms(start[-1]), start, *parameters)
            kept = np.flatnonzero(accepted)[: count - done]
            drawn[done : done + len(kept)] = values[kept]
            done += len(kept)
            STREAM.advance(end[kept[-1] if done == count else -1])
    return drawn
