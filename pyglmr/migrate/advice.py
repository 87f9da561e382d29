"""Statements that are not migrated, and where to turn for them in Python."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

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
    "pandas": """melt dcast gather spread pivot_longer pivot_wider unnest nest separate unite
        describe skim CrossTable data.table setDT strptime as.POSIXct read.dta read_dta read_sav
        read.spss read_sas""",
    "imbalanced-learn": "SMOTE ROSE ovun.sample upSample downSample",
    "great_tables": "gt tbl_summary stargazer kable_styling flextable pander xtable tab_model",
    "plotly": "plot_ly ggplotly",
    "rasterio": "raster rast rasterFromXYZ",
}
_BY_FUNCTION = {name: library for library, names in _NEAREST.items() for name in names.split()}
_SHOWN = 60


@dataclass(frozen=True, slots=True)
class Gap:
    """A statement that was not migrated. `advice` names the nearest Python library, if any."""

    line: int
    source: str
    reason: str
    advice: str

    def __str__(self) -> str:
        code = " ".join(self.source.split())
        code = code if len(code) <= _SHOWN else f"{code[:_SHOWN]}..."
        advice = f"; in Python, see {self.advice}" if self.advice else ""
        return f"line {self.line}: {code}: {self.reason}{advice}"


def advice_for(functions: Iterable[str]) -> str:
    """The Python library nearest to the first of these R functions that has one."""
    return next(filter(None, map(_BY_FUNCTION.get, functions)), "")
