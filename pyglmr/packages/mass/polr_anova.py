"""What car's `Anova` needs of a `polr`."""

from __future__ import annotations

from pyglmr.core.vector import Mask
from pyglmr.packages.car.anova import fit_columns
from pyglmr.packages.mass.polr import Polr, find_start


@fit_columns.register(Polr)
def _fit_polr_columns(model: Polr, kept: Mask) -> tuple[int, float]:
    if (chosen := kept[model.kept]).all():
        return len(chosen), model.deviance
    rows = model.rows._replace(x=model.rows.x[:, chosen])
    return int(chosen.sum()), 2 * rows.minimise(*find_start(rows, len(model.lev))).value
