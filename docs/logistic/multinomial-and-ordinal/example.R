# %% data
women <- read.csv("women_work.csv")
women$work <- factor(women$work,
  c("none", "part_time", "full_time"))
women$income <- women$husband_income

# %% multinom
library(nnet)
fit <- multinom(work ~ income + children,
  women, reltol = 1e-14, trace = FALSE)
coefs <- c(t(coef(fit)))
se <- sqrt(diag(vcov(fit)))
z <- coefs / se
round(cbind(coefs, se, z,
  p = 2 * pnorm(-abs(z))), 4)

# %% terms
less <- list(
  income = update(fit, ~ . - income),
  children = update(fit, ~ . - children))
term_statistics <- sapply(less, deviance) -
  deviance(fit)
cbind(statistic = term_statistics,
  p = pchisq(term_statistics, 2,
    lower.tail = FALSE))

# %% housing
library(MASS)
housing <- read.csv("housing.csv")
order <- c("low", "medium", "high")
for (name in c("satisfaction", "influence"))
  housing[[name]] <-
    factor(housing[[name]], order)
ordinal <- polr(
  satisfaction ~ influence + type + contact,
  housing, weights = count, Hess = TRUE,
  control = list(reltol = 1e-14))
slopes <- coef(ordinal)
cuts <- ordinal$zeta
round(coef(summary(ordinal)), 4)

# %% brant
# poTest ignores weights: one row per tenant
each <- housing[rep(1:72, housing$count), ]
car::poTest(polr(
  satisfaction ~ influence + type + contact,
  each))
car::poTest(polr(work ~ income + children,
  women))

# %% two-steps
workers <- subset(women, work != "none")
works <- glm(work != "none" ~ income + children,
  binomial, women)
hours <- glm(
  work == "full_time" ~ income + children,
  binomial, workers)
step_aic <- AIC(works) + AIC(hours)
round(c(AIC(works), AIC(hours)), 1)

# %% prenatal
births <- read.csv("birthwt.csv")
births$visits <- factor(pmin(births$ftv, 2))
common <- polr(visits ~ age + smoke, births)
separate <- multinom(visits ~ age + smoke,
  births, reltol = 1e-14, trace = FALSE)
car::poTest(common)
round(c(AIC(common), AIC(separate)), 1)
car::Anova(separate)
mothers <- data.frame(age = c(20, 30, 20),
  smoke = c(0, 0, 1))
round(predict(separate, mothers, "probs"), 2)
