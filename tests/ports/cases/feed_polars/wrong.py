import polars as pl

summary = (
    pl.scan_csv("../data/chickwts.csv")
    .group_by("feed")
    .agg(
        pl.col("weight").mean().alias("mean_weight"),
        pl.col("weight").std(ddof=0).alias("sd_weight"),
        pl.len().alias("count"),
    )
    .sort("mean_weight", descending=True)
    .collect()
)
print(summary)
