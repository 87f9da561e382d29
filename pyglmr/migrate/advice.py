"""Statements that are not migrated, and where to turn for them in Python."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from pyglmr.syntax import Call, Function, Node, Symbol, walk
from pyglmr.syntax.queries import function_name, is_call, words
from pyglmr.twin.gaps import abridge

_NEAREST = {
    "scikit-learn": """rpart prp rpart.plot tree ctree cforest randomForest ranger varImp varImpPlot
        importance gbm svm ksvm tune knn knn.cv naiveBayes lda qda nnet neuralnet kmeans prcomp
        princomp train trainControl preProcess dummyVars knnImputation multinom printcp plotcp
        prune rfe initial_split recipe workflow logistic_reg""",
    "glum": "glmnet cv.glmnet",
    "xgboost": "xgboost xgb.train xgb.DMatrix xgb.cv",
    "statsmodels": """glm.nb zeroinfl hurdle polr clm vglm gee geeglm rlm rq aov TukeyHSD mice
        coeftest vcovHC sandwich betareg dwtest bptest arima acf pacf loess lowess lmer lme
        margins logitmfx lrm dispersiontest""",
    "pyGAM": "gam bam s te lo",
    "bambi": "glmer glmmTMB glmer.nb brm stan_glm bayesglm MCMCpoisson MCMClogit MCMCnegbin",
    "lifelines": "Surv coxph survfit survreg survdiff cox.zph ggsurvplot",
    "marginaleffects": "emmeans lsmeans allEffects Effect effect ggpredict ggeffect glht",
    "scipy": """nlm nls uniroot integrate hclust dist smooth.spline ks.test
        kruskal.test bartlett.test boxcox""",
    "seaborn": """corrplot ggcorrplot ggcorr ggpairs pairs.panels heatmap densityplot xyplot
        chart.Correlation scatterplotMatrix""",
    "missingno": "missmap md.pattern aggr vis_miss",
    "pandas": """melt dcast gather spread pivot_longer pivot_wider separate unite
        describe skim CrossTable data.table setDT read.dta read.spss""",
    "imbalanced-learn": "SMOTE ROSE ovun.sample upSample downSample",
    "great_tables": "gt tbl_summary flextable tab_model",
    "plotly": "plot_ly ggplotly",
    "rasterio": "raster rast rasterFromXYZ",
}
_BY_FUNCTION = {name: library for library, names in _NEAREST.items() for name in names.split()}
_SHOWN = 60
# They are read where they stand, by a formula, a selection or a plot, and need no function.
_NOTATION = words(
    """I offset vars starts_with ends_with contains matches everything any_of all_of one_of where
    last_col after_stat stat unit margin rel expansion expand_scale := ."""
)


@dataclass(frozen=True, slots=True)
class Gap:
    """A statement that was not migrated. `advice` names the nearest Python library, if any."""

    line: int
    source: str
    reason: str
    advice: str

    def __str__(self) -> str:
        advice = f"; in Python, see {self.advice}" if self.advice else ""
        return f"line {self.line}: {abridge(self.source, _SHOWN)}: {self.reason}{advice}"


def called_functions(node: Node) -> list[str]:
    """The functions that the code calls by name, in the order written, less its own parameters."""
    calls = [part for part in walk(node) if isinstance(part, Call)]
    steps = [part.operands[-1] for part in calls if is_call(part, "%>%", "%<>%")]
    named = [(part.function.span.start, function_name(part)) for part in calls]
    named += [(step.span.start, step.name) for step in steps if isinstance(step, Symbol)]
    own = {one.name for part in walk(node) if isinstance(part, Function) for one in part.parameters}
    names = (name for _, name in sorted(named, key=lambda pair: pair[0]))
    return list(dict.fromkeys(name for name in names if name and name not in own | _NOTATION))


def name_the_rest(reason: str, missing: Iterable[str]) -> str:
    """The reason for a gap, followed by the missing functions that it does not name."""
    rest = [f"`{name}`" for name in missing if f"`{name}`" not in reason]
    rest = [name for name in rest if f"::{name[1:]}" not in reason]
    return f"{reason}; also missing: {', '.join(rest)}" if rest else reason


def advice_for(functions: Iterable[str]) -> str:
    """The Python library nearest to the first of these R functions that has one."""
    return next(filter(None, map(_BY_FUNCTION.get, functions)), "")
