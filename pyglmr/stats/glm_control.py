"""R's `glm.control`."""

from __future__ import annotations

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List


@mirrors("stats", "glm.control", in_formula=True, returns="list")
def glm_control(epsilon: float = 1e-8, maxit: int = 25, trace: bool = False) -> List:
    """Set when `glm` stops iterating, for its argument `control`.

    Parameters
    ----------
    epsilon
        The fit has converged once the deviance changes by less than this share of itself.
    maxit
        The most iterations to make.
    trace
        Whether to print the deviance after each iteration.

    Returns
    -------
    List
        The three settings, by name.

    Examples
    --------
    >>> control = r.glm_control(epsilon=1e-2)
    >>> r.glm("am ~ wt", "binomial", r.data("mtcars"), control=control).iter
    4
    """
    if not epsilon > 0:
        raise PyglmrError(f"value of 'epsilon' must be > 0, not {epsilon}")
    if not maxit > 0:
        raise PyglmrError(f"maximum number of iterations must be > 0, not {maxit}")
    return List({"epsilon": epsilon, "maxit": maxit, "trace": trace})
