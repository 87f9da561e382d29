import numpy as np
import pandas as pd
from sklearn.linear_model import TweedieRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

trees = pd.read_csv("../data/trees.csv")
regressor = TweedieRegressor(power=0, link="log", alpha=0, solver="newton-cholesky", tol=1e-10)
pipe = make_pipeline(FunctionTransformer(np.log), regressor)
pipe.fit(trees[["Girth", "Height"]], trees["Volume"])
print("intercept:", regressor.intercept_)
print("coefficients:", regressor.coef_)

new_trees = pd.DataFrame({"Girth": [10, 14, 18], "Height": [70, 76, 82]})
new_trees["predicted"] = pipe.predict(new_trees)
print(new_trees.to_string(index=False, float_format="%.2f"))
