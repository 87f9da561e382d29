"""A model in which R's `m$name <- value` has changed a field of the fit."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from pyglmr.base.summary import summary
from pyglmr.core.catalogue import snake_case
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.result import Result, lines
from pyglmr.core.values import unpack

if TYPE_CHECKING:
    from pyglmr.stats.model.call import DataLike
    from pyglmr.stats.model.classes import Model

# R's `predict` reads none of these when it is given new rows and asked for no standard errors.
_NOT_PREDICTING = frozenset(
    """residuals fitted.values effects R linear.predictors deviance aic null.deviance iter weights
    prior.weights df.null y converged boundary model data formula control method x""".split()  # noqa: SIM905
)


@dataclass(frozen=True, repr=False, eq=False)
class EditedModel(Result):
    """Its fields read back, and it predicts new rows. Any other method refuses it.

    Each of R's methods reads some fields and works out the others, so that after an edit its
    result is a mixture of two models.
    """

    unedited: Model
    # By R's names; None removes a field.
    changes: dict[str, Any]

    @property
    def r_class(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.unedited.r_class

    @property
    def r_fields(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(dict.fromkeys([*self.unedited.r_fields, *self.changes]))

    @property
    def r_names(self) -> tuple[str, ...]:
        names = dict.fromkeys([*self.unedited.r_names, *self.changes])
        return tuple(name for name in names if self.changes.get(name, name) is not None)

    def __getattr__(self, attribute: str) -> Any:
        if "changes" in vars(self):
            for name, value in self.changes.items():
                if snake_case(name) == attribute:
                    return value
            if attribute in map(snake_case, (*self.unedited.r_names, *self.unedited.r_fields)):
                return getattr(self.unedited, attribute)
        raise AttributeError(f"an edited model has no field '{attribute}'")

    def predict(self, newdata: DataLike = None, **options: Any) -> Any:
        """Give `predict(model, newdata, ...)`."""
        # That module needs this class.
        from pyglmr.stats.predict import predict

        return predict(self, newdata, **options)

    def with_field(self, r_name: str, value: Any) -> EditedModel:
        return EditedModel(self.unedited, self.changes | {r_name: value})

    def __reduce__(self) -> tuple[Any, ...]:
        from pyglmr.stats.pickles import Stored

        return Stored("edited model", (self.unedited, self.changes)).__reduce__()

    def refuse(self, function: str) -> NoReturn:
        raise Unsupported(
            f"{function} of a model whose fields were changed ({', '.join(self.changes)}): "
            "use the model as it was fitted"
        )

    def for_predictions(self) -> Model:
        """A model with the edited coefficients, in which nothing else can be relied on."""
        model = self.unedited
        if self.changes.keys() & set(model.r_names) - _NOT_PREDICTING - {"coefficients"}:
            self.refuse("predict")
        beta = unpack(self.coefficients).floats()
        if len(beta) != model.problem.width:
            raise PyglmrError(
                f"the model has {model.problem.width} coefficients, and was given {len(beta)}"
            )
        point = replace(model.fit.point, beta=np.where(model.aliased, 0, beta))
        return replace(model, outcome=replace(model.outcome, fit=replace(model.fit, point=point)))


@lines.register
def _edited_lines(model: EditedModel) -> list[str]:
    model.refuse("print")


@summary.register
def _edited_summary(object: EditedModel) -> NoReturn:
    object.refuse("summary")
