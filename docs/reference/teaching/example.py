# %% plans
# Each week's chapters, then what a faster class may add. Both languages' plans are made from these.
term = {
    1: ("simple-model least-squares", ""),
    2: ("inference", ""),
    3: ("maximum-likelihood why-least-squares", "loss-functions"),
    4: ("multiple-regression", "normal-theory"),
    5: ("categories-and-curves", ""),
    6: ("diagnostics", ""),
    7: ("comparing-models linear-hypotheses", ""),
    9: ("weighted-least-squares transformations", "correlated-errors"),
    10: ("variable-selection ridge-and-lasso", "bootstrap"),
    11: ("odds-and-logit fitting-logistic", ""),
    12: ("deviance effects", "conditional-density"),
    13: ("logistic-diagnostics prediction", "discriminant-analysis"),
    14: ("causal-claims poisson", "multinomial-and-ordinal"),
}
short = {
    1: ("simple-model least-squares", ""),
    2: ("inference", "maximum-likelihood"),
    3: ("multiple-regression categories-and-curves", ""),
    4: ("diagnostics comparing-models", ""),
    5: ("odds-and-logit fitting-logistic", ""),
    6: ("deviance prediction", ""),
}

# %% exams
midterm = [
    "least-squares#pr-sums",
    "inference#pr-anova",
    "inference#pr-intervals",
    "multiple-regression#pr-read-the-plane",
    "categories-and-curves#pr-interaction",
    "diagnostics#pr-one-point",
    "comparing-models#pr-partial-f",
]
final = [
    "multiple-regression#pr-anova-table",
    "transformations#pr-back-from-logs",
    "variable-selection#pr-scores",
    "causal-claims#pr-like-with-like",
    "odds-and-logit#pr-counts",
    "fitting-logistic#pr-wald",
    "deviance#pr-nested",
    "effects#pr-two-scales",
    "prediction#pr-screening",
    "poisson#pr-claims",
]

taught = {week: chapters.split() for week, (chapters, _) in term.items()}
for exam, weeks in [(midterm, range(1, 8)), (final, range(1, 15))]:
    covered = {slug for week in weeks for slug in taught.get(week, [])}
    assert {problem.partition("#")[0] for problem in exam} <= covered

# %% commands
command = 'make homework LANG={} \\\n  SEED="$SECRET" CLASS=class.csv \\\n  CHAPTERS="{}"'
also = ' \\\n  TITLE="{}"'
