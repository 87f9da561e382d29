"""Tests of fit, and the packages that judge a classifier: ROCR, PresenceAbsence, pROC and caret."""

from pyglmr.evaluation.caret import text as _caret_text  # noqa: F401
from pyglmr.evaluation.caret.confusion import confusion_matrix, neg_pred_value, pos_pred_value
from pyglmr.evaluation.htests import text as _htest_text  # noqa: F401
from pyglmr.evaluation.htests import tidying  # noqa: F401  (it registers `tidy` for tests)
from pyglmr.evaluation.htests.correlation import cor_test
from pyglmr.evaluation.htests.counts import chisq_test, fisher_test, mcnemar_test
from pyglmr.evaluation.htests.hosmer import hoslem_test, logitgof
from pyglmr.evaluation.htests.means import t_test
from pyglmr.evaluation.htests.normality import shapiro_test
from pyglmr.evaluation.htests.proportions import binom_test, prop_test
from pyglmr.evaluation.htests.variances import bptest, dispersiontest
from pyglmr.evaluation.htests.wilcoxon import wilcox_test
from pyglmr.evaluation.presence.accuracy import (
    cmx,
    kappa,
    pcc,
    predicted_prevalence,
    presence_absence_accuracy,
    roc_plot_calculate,
)
from pyglmr.evaluation.presence.simulation import presence_absence_simulation
from pyglmr.evaluation.presence.thresholds import optimal_thresholds
from pyglmr.evaluation.proc import text as _proc_text  # noqa: F401
from pyglmr.evaluation.proc.comparison import roc_test
from pyglmr.evaluation.proc.coordinates import coords
from pyglmr.evaluation.proc.inference import ci_auc
from pyglmr.evaluation.rocr import text as _rocr_text  # noqa: F401
from pyglmr.evaluation.rocr.curves import performance
from pyglmr.evaluation.rocr.runs import prediction
from pyglmr.evaluation.shared import auc, sensitivity, specificity

__all__ = [
    "auc",
    "binom_test",
    "bptest",
    "chisq_test",
    "ci_auc",
    "cmx",
    "confusion_matrix",
    "coords",
    "cor_test",
    "dispersiontest",
    "fisher_test",
    "hoslem_test",
    "kappa",
    "logitgof",
    "mcnemar_test",
    "neg_pred_value",
    "optimal_thresholds",
    "pcc",
    "performance",
    "pos_pred_value",
    "predicted_prevalence",
    "prediction",
    "presence_absence_accuracy",
    "presence_absence_simulation",
    "prop_test",
    "roc_plot_calculate",
    "roc_test",
    "sensitivity",
    "shapiro_test",
    "specificity",
    "t_test",
    "wilcox_test",
]
