# %% data
shuttle <- read.csv("challenger.csv")
head(shuttle, 3)

# %% cdplot
curves <- cdplot(factor(failure) ~ temperature,
  data = shuttle, ylab = "failure")
temperatures <- c(55, 60, 65, 70, 75)
cdplot_values <- curves[["1"]](temperatures)
round(cdplot_values, 2)

# %% separated
tumours <- read.csv("endometrial.csv")
fit <- glm(hg ~ nv + pi + eh, binomial, tumours)
round(coef(summary(fit)), 2)

# %% firth
firth <- function(X, y) {
  b <- rep(0, ncol(X))
  for (step in 1:200) {
    p <- plogis(drop(X %*% b))
    root <- X * sqrt(p * (1 - p))
    leverage <- hat(root, intercept = FALSE)
    e <- y - p + leverage * (0.5 - p)
    score <- crossprod(X, e)
    b <- b + solve(crossprod(root), score)
  }
  drop(b)
}
X <- model.matrix(fit)
firth_coef <- firth(X, tumours$hg)
round(exp(firth_coef[-1]), 2)

# %% local-size
h <- bw.nrd0(shuttle$temperature)
local_sizes <- sapply(c(53, 70), function(at) {
  bump <- dnorm(shuttle$temperature, at, h)
  sum(bump)^2 / sum(bump^2)
})
round(local_sizes, 1)

# %% remove
kept <- subset(shuttle,
  failure == 0 | temperature < 65)
aggregate(temperature ~ failure, kept,
  function(x) c(min = min(x), max = max(x)))
X <- model.matrix(~ temperature, kept)
split_slope <- firth(X, kept$failure)[[2]]
round(split_slope, 2)

# %% halves
with(tumours, table(nv, hg))
X <- model.matrix(~ nv, tumours)
half_ratio <- exp(firth(X, tumours$hg)[[2]])
round(half_ratio, 1)

# %% penguin-mass
penguins <- read.csv("penguins.csv",
  na.strings = "")
birds <- subset(penguins, !is.na(sex))
masses <- c(3400, 4100, 4800, 5200, 5600)
for (bw in list(120, "nrd0", 300)) {
  shares <- cdplot(factor(sex) ~ body_mass,
    data = birds, bw = bw, plot = FALSE)
  print(round(shares$male(masses), 2))
}
with(birds,
  tapply(body_mass, list(species, sex), median))

# %% gentoo
measured <- subset(penguins, !is.na(bill_depth))
is_gentoo <- measured$species == "Gentoo"
X <- model.matrix(
  ~ flipper_length + bill_depth, measured)
b <- firth(X, is_gentoo)
round(exp(b[-1]), 3)
logits <- drop(X %*% b)
round(c(min(logits[is_gentoo]),
  max(logits[!is_gentoo])), 1)
