import pandas as pd
from scipy.stats import ttest_ind

tg = pd.read_csv("../data/toothgrowth.csv")

for dose, group in tg.groupby("dose"):
    juice = group.loc[group["supp"] == "OJ", "len"]
    vitamin = group.loc[group["supp"] == "VC", "len"]
    t_stat, p_value = ttest_ind(juice, vitamin)
    print(f"Dose {dose} mg/day -> t={t_stat:.3f} (p={p_value:.5f})")
