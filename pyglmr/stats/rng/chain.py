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


def at_places(parameters: tuple[Any, ...], places: Any) -> list[Any]:
    """The parameters of some of the places."""
    return [value[places] if isinstance(value, np.ndarray) else value for value in parameters]


def until_accepted(attempt: Attempt, u: Array, start: Array, *parameters: Any) -> Drawn:
    values, end, accepted = attempt(u, start, *parameters)
    again = np.flatnonzero(~accepted)
    rounds = 0
    while len(again):
        retry = _looking_ahead if rounds and len(again) <= _STRAGGLERS else _once
        given = at_places(parameters, again)
        values[again], end[again], accepted = retry(attempt, u, end[again], given)
        again, rounds = again[~accepted], rounds + 1
    return values, end


def _once(attempt: Attempt, u: Array, start: Array, given: list[Any]) -> tuple[Array, Array, Mask]:
    return attempt(u, start, *given)


def _looking_ahead(
    attempt: Attempt, u: Array, start: Array, given: list[Any]
) -> tuple[Array, Array, Mask]:
    """Many rounds for the price of one: each deviate is tried at all the places just ahead."""
    rows = np.arange(len(start)).repeat(_AHEAD)
    places = np.add.outer(start, np.arange(_AHEAD)).ravel()
    values, end, accepted = attempt(u, places, *at_places(tuple(given), rows))
    last = []
    for row, first in enumerate(start.tolist()):
        cell = row * _AHEAD
        while not accepted.item(cell) and (step := end.item(cell) - first) < _AHEAD:
            cell = row * _AHEAD + step
        last.append(cell)
    return values[last], end[last], accepted[last]


def either(test: Any, yes: Method, no: Method, u: Array, start: Array, *parameters: Any) -> Drawn:
    """One method where `test` holds, and another elsewhere."""
    if np.all(test) or not np.any(test):
        return (yes if np.all(test) else no)(u, start, *parameters)
    values, end = np.empty(len(start)), np.empty_like(start)
    for method, places in ((yes, np.flatnonzero(test)), (no, np.flatnonzero(~test))):
        values[places], end[places] = method(u, start[places], *at_places(parameters, places))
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
            given = at_places(parameters, slice(done, done + size))
            if varied and forecast:
                u = _uniforms(room := min(4 * size, _BLOCK))
                start = forecast(u, room, size, *given)
                values, used = _as_foreseen(method, u, start[start < room], given)
            elif regular:
                start = np.arange(0, size * words, words)
                values, used = _as_foreseen(method, _uniforms(size * words), start, given)
                regular = len(values) == size
            else:
                values, used = (_in_a_band if varied else _from_every_place)(method, size, given)
            drawn[done : done + len(values)] = values
            done += len(values)
            STREAM.advance(used)
    return drawn


def _uniforms(last_start: Any) -> Array:
    return as_uniforms(STREAM.peek(last_start + _SLACK))


def _as_foreseen(method: Method, u: Array, start: Array, given: list[Any]) -> tuple[Array, int]:
    """The deviates up to the first that does not end where the next was taken to start."""
    values, end = method(u, start, *at_places(tuple(given), slice(len(start))))
    wrong = np.flatnonzero(end[:-1] != start[1:])
    last = wrong[0] if len(wrong) else len(start) - 1
    return values[: last + 1], int(end[last])


def _from_every_place(method: Method, size: int, given: list[Any]) -> tuple[Array, int]:
    places = min(4 * size, _BLOCK)
    values, end = method(_uniforms(places), np.arange(places), *given)
    chain = _follow(np.append(np.minimum(end, places), places))[:size]
    return values[chain], int(end[chain[-1]])


def _follow(following: Array) -> Array:
    """The places reached from 0, short of the last. Python takes strides, and numpy fills in."""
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


def _in_a_band(method: Method, size: int, given: list[Any]) -> tuple[Array, int]:
    """With parameters of its own, each deviate is tried at the places near its likely start."""
    trial = np.arange(size)
    lengths = method(_uniforms(size), trial, *given)[1] - trial
    firsts = np.maximum(lengths.cumsum() - lengths - _BAND_REACH, 0)
    width = 2 * _BAND_REACH
    start = (firsts[:, None] + np.arange(width)).ravel()
    values, end = method(_uniforms(start[-1]), start, *at_places(tuple(given), trial.repeat(width)))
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
        return draw(partial(until_accepted, attempt), count, *parameters, words=2)
    drawn, done = np.empty(count), 0
    with np.errstate(all="ignore"):
        while done < count:
            start = np.arange(0, min(4 * (count - done) + 4, _BLOCK), 2)
            values, end, accepted = attempt(_uniforms(start[-1]), start, *parameters)
            kept = np.flatnonzero(accepted)[: count - done]
            drawn[done : done + len(kept)] = values[kept]
            done += len(kept)
            STREAM.advance(end[kept[-1] if done == count else -1])
    return drawn
