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
GROUPS = {
    "Arrays, large": r"^(?:weighted lm|lm|glm|rq), n = \d+,\d",
    "Arrays, geometric mean": "geometric mean",
    "Arrays, 100 rows": r"^(?:weighted lm|lm|glm|rq), n = 100, p",
    "Formulas, large": r"by formula, n = \d+,",
    "Formulas, 100 rows": "by formula, n = 100$",
    "Ill-conditioned": "^ill",
    "Other methods": "^(?:predict|influence|profile|anova|rlm|lda|cdplot)",  # and all the rest
    "Refits": "refits",
    "Start-up": "new process",
    "Cold build": "cold build",
    "Saving under serve": "^serve",
    "First visit": "first visit",
}
judged = races.dropna(subset="target")
group = pd.Series("Other methods", judged.index, name="Work")
for name, pattern in GROUPS.items():
    group[judged["work"].str.contains(pattern)] = name
judged.groupby(group).agg(
    Lowest=("ratio", "min"), Highest=("ratio", "max"), Target=("target", "max")
).reindex(GROUPS)

# %% short
short = races[races["holds"] == "no"]
n_judged, n_held = len(judged), len(judged) - len(short)
short[["what", "size", "ratio", "target"]].rename(columns=HEADINGS)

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
