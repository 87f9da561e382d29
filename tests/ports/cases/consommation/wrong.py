import pandas as pd
from scipy import stats

cars = pd.read_csv("../data/mtcars.csv")
cars["consumption"] = 235.215 / cars["mpg"]

means = cars.groupby(1 - cars["am"])["consumption"].mean()
print("=" * 40)
print(f"Manuelle    : {means[1]:.2f} L/100 km")
print(f"Automatique : {means[0]:.2f} L/100 km")

correlation = stats.pearsonr(cars["consumption"], cars["wt"])
print(f"Corrélation : r = {correlation.statistic:.3f}, p = {correlation.pvalue:.2e}")
print(cars["consumption"].quantile([0.1, 0.5, 0.9]))
print("Les 3 plus sobres :")
print(cars.sort_values(["consumption", "wt"]).head(3)[["model", "consumption"]])
