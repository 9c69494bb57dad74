# %% data
bike <- read.csv("bike_daily.csv")
bike[1:3, 1:3]

# %% fit
fit <- lm(rentals ~ temperature, data = bike)
estimates <- coef(fit)
round(estimates, 2)

# %% narrow
mild <- lm(
  rentals ~ temperature, bike,
  subset = temperature >= 10 & temperature <= 20
)
mild_r2 <- summary(mild)$r.squared
mild_rms <- sqrt(mean(resid(mild)^2))
round(c(R2 = mild_r2, RMSE = mild_rms), 2)

# %% anscombe
quartet <- read.csv("anscombe.csv")
quartet <- quartet[order(quartet$x), ]
four <- lapply(
  split(quartet, quartet$set),
  function(part) lm(y ~ x, part)
)
round(t(sapply(four, function(f) {
  c(coef(f), R2 = summary(f)$r.squared)
})), 2)

# %% anscombe-residuals
unname(round(sapply(four, resid), 1))

# %% trees
trees <- read.csv("trees.csv")
third <- (0:30 * 3) %/% 31
tried <- with(trees, list(
  height, diameter, diameter^2 * height
))
for (z in tried) {
  cone <- lm(trees$volume ~ z)
  by_size <- tapply(resid(cone), third, mean)
  cat(round(summary(cone)$r.squared, 2),
      round(by_size, 1), "\n")
}
cone_coef <- coef(cone)
round(cone_coef, 5)
