# %% lottery
y0 <- c(3, 4, 5, 4, 10, 9, 10, 11)
y1 <- y0 + 2
gaps <- combn(8, 4, function(won) {
  mean(y1[won]) - mean(y0[-won])
})
c(length(gaps), range(gaps))
mean(gaps)

# %% fit
men <- read.csv("lalonde.csv")
crude <- lm(re78 ~ treat, data = men)
full <- lm(
  re78 ~ treat + age + educ + nodegree +
    married + race + re74 + re75,
  data = men
)
raw_gap <- coef(crude)[["treat"]]
adjusted_gap <- coef(full)[["treat"]]
round(c(raw_gap, adjusted_gap))

# %% berkeley
ucb <- as.data.frame(UCBAdmissions)
ucb <- ucb[rep(1:nrow(ucb), ucb$Freq), ]
ucb <- with(ucb, data.frame(
  x = as.numeric(Gender == "Male"),
  m = as.numeric(Dept %in% c("A", "B")),
  y = as.numeric(Admit == "Admitted")
))
total <- coef(lm(y ~ x, ucb))[["x"]]
path_a <- coef(lm(m ~ x, ucb))[["x"]]
both <- coef(lm(y ~ x + m, ucb))
direct <- both[["x"]]
path_b <- both[["m"]]
round(total, 4)
round(c(direct, path_a * path_b), 4)

# %% moderation
men$w <- men$age - 25
varying <- lm(
  re78 ~ treat * w + educ + nodegree +
    married + race + re74 + re75,
  data = men
)
at_25 <- coef(varying)[["treat"]]
per_year <- coef(varying)[["treat:w"]]
round(c(at_25, per_year))

# %% placebo
earlier <- lm(re74 ~ treat + age + educ +
  nodegree + married + race, data = men)
robust <- sandwich::vcovHC(earlier, "HC3")
bounds <- lmtest::coefci(earlier, "treat",
  vcov. = robust)
placebo <- c(coef(earlier)[["treat"]], bounds)
round(placebo)

# %% smoking
births <- read.csv("birthwt.csv")
main <- c("smoke", "age", "lwt", "factor(race)")
fits <- lapply(list("smoke", main,
  c(main, "ptl", "ht"), c(main, "low")),
  function(v) lm(reformulate(v, "bwt"), births))
smoke_row <- function(one)
  c(coef(one)["smoke"], confint(one)["smoke", ])
round(t(sapply(fits, smoke_row)))
smoke_r2 <- sapply(fits, function(one)
  summary(one)$r.squared)
round(smoke_r2, 2)
with(births, table(race, smoke))
