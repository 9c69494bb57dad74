# %% read
import re
from pathlib import Path

import pandas as pd

# `make bench` writes this record; nothing here is timed while the book is built.
machine, fits, floor_rows, site, closing = re.split(
    r"\n\n|\n(?=\| work)", Path("measured.txt").read_text(encoding="utf-8").strip()
)


def read_table(text):
    header, _, *rows = [
        [entry.strip(" *").replace("`", "") for entry in line.split("|")[1:-1]]
        for line in text.splitlines()
    ]
    return pd.DataFrame(rows, columns=header)


def number(column):
    return column.str.extract(r"([\d.]+)")[0].astype(float)


races = pd.concat([read_table(fits), read_table(site)], ignore_index=True)
races = races.assign(ratio=number(races["ratio"]), target=number(races["target"]))
races["ours"] = races["ours"].str.replace(" ", "\N{NO-BREAK SPACE}")
races[["what", "size"]] = races["work"].str.extract(r"(.*?)(?:, (n = .*))?$").fillna("")
kilobytes, shift, few, few_seconds, many, many_seconds = (
    float(found) for found in re.findall(r"\d+(?:\.\d+)?", closing)
)
HEADINGS = {
    "what": "Work",
    "size": "Size",
    "ours": "Our time",
    "against": "Peer",
    "theirs": "Its time",
    "ratio": "Ratio",
    "target": "Target",
}

# %% overview
MAIN = {
    "Least squares by formula, 100 rows": "lm by formula, n = 100",
    "Least squares, a million rows": "lm, n = 1,000,000, p = 10",
    "Logistic by formula, 100 rows": "glm by formula, n = 100",
    "Logistic, a million rows": "glm, n = 1,000,000, p = 10",
    "Poisson, 100,000 rows": "Poisson glm, n = 100,000, p = 10",
    "Clustered errors, 100,000 rows": "lm, clustered errors, n = 100,000, p = 10",
    "Multinomial, 100,000 rows": "multinom, n = 100,000, p = 10, 4 levels",
    "Lasso, 100,000 rows": "gaussian lasso, n = 100,000, p = 10",
    "From starting Python to a printed fit": "a new process to a printed fit",
    "Building the book from nothing": "cold build",
    "Seeing a saved sentence": "serve, a sentence saved",
    "A first visit on a slow phone": "first visit",
}
judged = races.dropna(subset="target")
main = judged.set_index("work").loc[list(MAIN.values())].reset_index().assign(what=list(MAIN))
main[["what", "ours", "ratio"]].rename(columns=HEADINGS)

# %% short
short = judged[judged["holds"] == "no"]
n_judged, n_held = len(judged), len(judged) - len(short)
short[["what", "size", "ratio", "target"]].rename(columns=HEADINGS)

# %% fairer
reported = races[races["target"].isna()]
as_table = reported.loc[reported["against"].str.contains("as a table"), "ratio"].item()
wide = judged["work"].str.match(r"gaussian ridge, n = \d{3},") & (judged["against"] == "R glmnet")
wide_ridge = judged.loc[wide, "ratio"].min()

# %% floor
floor = read_table(floor_rows)
assert (floor["holds"] == "yes").all()
pd.DataFrame(
    {
        "Fit": floor.iloc[:, 0],
        "Passes": number(floor["passes over X"]),
        "Gram": number(floor["Gram products"]),
        "Growth": number(floor["time over that of n/10"]),
        "MB": number(floor["memory beyond the inputs' copy"]),
    }
)

# %% every-row
races[list(HEADINGS)].rename(columns=HEADINGS)
