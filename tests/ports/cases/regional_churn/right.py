import argparse
from pathlib import Path

import pandas as pd


def summarise(folder: Path) -> pd.DataFrame:
    return (
        pd.read_csv(folder / "churn.csv")
        .merge(pd.read_csv(folder / "stores.csv"), on="store", validate="m:1")
        .assign(left=lambda d: d.churn.eq("yes"))
        .groupby("region", as_index=False)
        .agg(rate=("left", "mean"), revenue=("monthly", "sum"))
        .sort_values("rate", ascending=False)
    )


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--data", type=Path, default=Path("../data"))
    report = summarise(parser.parse_args().data)
    report.to_csv("regions.csv", index=False)
    worst = report.iloc[0]
    print(f"Worst region: {worst.region} ({worst.rate:.1%})")
    print(f"Total revenue: ${report.revenue.sum():,.2f}")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
