# %% data
x <- seq(0, 10, length.out = 20)
beta0 <- 2; beta1 <- 0.5; sigma <- 2
set.seed(1)
samples <- t(replicate(
  2000,
  beta0 + beta1 * x + rnorm(20, 0, sigma)
))

# %% refit
fits <- lm(t(samples) ~ x)
slopes <- coef(fits)["x", ]
sxx <- sum((x - mean(x))^2)
exact_sd <- sigma / sqrt(sxx)
round(c(mean = mean(slopes),
        sd = sd(slopes),
        exact = exact_sd), 3)

# %% cement
cement <- read.csv("cement.csv")
heat <- lm(heat ~ x3, cement)
heat_r2 <- summary(heat)$r.squared
summary(heat)

# %% skewed
set.seed(2)
both <- replicate(1000, {
  y <- beta0 + beta1 * x + rexp(20, 1 / 2) - 2
  lad <- suppressWarnings(quantreg::rq(y ~ x))
  rbind(coef(lm(y ~ x)), coef(lad))
})
round(cbind(apply(both, 1:2, mean),
            apply(both, 1:2, sd)), 2)

# %% diabetes
ill <- read.csv("diabetes_progression.csv")
line <- lm(progression ~ bmi, ill)
ill_slope <- coef(line)[["bmi"]]
set.seed(3)
two <- replicate(300, {
  y <- fitted(line) +
    sample(resid(line), replace = TRUE)
  lad <- suppressWarnings(
    quantreg::rq(y ~ ill$bmi))
  c(coef(lm(y ~ ill$bmi))[[2]], coef(lad)[[2]])
})
round(apply(two, 1, sd), 2)
