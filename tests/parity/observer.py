"""Run a twin as a console would, going on after errors, and note what its figures hold."""

import ast
import json
import sys
import warnings
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import pyglmr
from pyglmr.base import session

figures, make_figure = [], Figure.__init__


def remember(figure, *arguments, **options):
    make_figure(figure, *arguments, **options)
    figures.append(figure)


def is_code(label):
    """A default label, such as `c(5, 1)`, echoes the call. The twin has it in no string."""
    strings = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return label.endswith((")", "]")) and label not in strings and is_expression(label)


def is_expression(text):
    try:
        return bool(ast.parse(text, mode="eval"))
    except SyntaxError:
        return False


def in_either_direction(points):
    return min(points, points[::-1], key=str)


def show_warning(message, category, *_, **__):
    """R's warnings count, and numpy's or pandas' own do not."""
    if issubclass(category, pyglmr.RWarning | pyglmr.DepartureWarning):
        print("Warning:", message, file=sys.stderr)


def plotted(axes):
    """The coordinates of each mark, and the words, with no style."""
    points = [line.get_xydata() for line in axes.lines]
    points += [
        patch.get_patch_transform().transform(patch.get_path().vertices) for patch in axes.patches
    ]
    for marks in axes.collections:
        is_scatter = type(marks).__name__ == "PathCollection"
        if not any(colour[3] for colour in [*marks.get_edgecolors(), *marks.get_facecolors()]):
            continue
        points += [marks.get_offsets()] if is_scatter else [p.vertices for p in marks.get_paths()]
    legend = axes.get_legend()
    texts = [
        axes.title,
        axes.xaxis.label,
        axes.yaxis.label,
        *axes.texts,
        *(legend.texts if legend else ()),
    ]
    return [
        [in_either_direction(np.asarray(one, float).tolist()) for one in points],
        [one.get_text() for one in texts if not is_code(one.get_text())],
    ]


Figure.__init__ = remember
session.read_clock, session.read_stopwatch = lambda: [1e9], lambda: [0.0] * 5
warnings.simplefilter("always")
warnings.showwarning = show_warning
pyglmr.set_seed(1)
twin, namespace = Path(sys.argv[1]).absolute(), {"__name__": "__main__"}
tree = ast.parse(twin.read_text("utf-8"))
for statement in tree.body:
    try:
        exec(compile(ast.Module([statement], []), str(twin), "exec"), namespace)
    except Exception as error:
        print("Error :", error, file=sys.stderr)
held = [[plotted(axes) for axes in figure.axes] for figure in figures]
twin.with_name("figures.json").write_text(json.dumps(held))
