"""The models that one of R's functions fits for its own use, such as caret's `train`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pyglmr.formula.notation import Formula
from pyglmr.formula.scope import Scope
from pyglmr.stats.model.call import ModelCall, Specification, recorded_site


def fit_internally(
    kind: type[Specification], formula: str, code: Mapping[str, str], **arguments: Any
) -> Any:
    """The fit, whose call shows each argument as `code` has it, and none of the user's own."""
    given = {name: value for name, value in arguments.items() if value is not None}
    spec = kind(formula=Formula(formula), **given)
    return ModelCall(spec, ("formula", *given), recorded_site(code)).fit(Scope())
