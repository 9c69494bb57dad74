# %% data
galton <- read.csv("galton.csv")
n <- nrow(galton)
n

# %% fit
fit <- lm(child ~ parent, data = galton)
b1 <- coef(fit)[["parent"]]
var_mle <- sum(resid(fit)^2) / n
best <- as.numeric(logLik(fit))
round(c(b1, var_mle, best), 3)

# %% gain
flat <- logLik(lm(child ~ 1, galton))[1]
gain <- best - flat
r2 <- summary(fit)$r.squared
by_r2 <- -n / 2 * log(1 - r2)
round(c(gain, by_r2), 1)

# %% cement
cement <- read.csv("cement.csv")
heat <- lm(heat ~ x4, cement)
heat_top <- as.numeric(logLik(heat))
summary(heat)

# %% penguins
birds <- read.csv("penguins.csv")
birds <- birds[!is.na(birds$body_mass), ]
compared <- sapply(birds[3:5], function(z) {
  m <- lm(birds$body_mass ~ z)
  c(ell = logLik(m),
    sd = sqrt(mean(resid(m)^2)))
})
tops <- compared["ell", ]
round(t(compared), 1)

# %% trees
trees <- read.csv("trees.csv")
size <- trees$diameter^2 * trees$height
vol <- trees$volume
rms <- function(e) sqrt(mean(e^2))
beta_a <- sum(size * vol) / sum(size^2)
sd_a <- rms(vol - beta_a * size)
beta_b <- mean(vol / size)
sigma_b <- rms(vol / size - beta_b)
ell <- function(beta, sd) {
  sum(dnorm(vol, beta * size, sd, log = TRUE))
}
ell_a <- ell(beta_a, sd_a)
ell_b <- ell(beta_b, sigma_b * size)
round(c(A = beta_a, B = beta_b), 5)
round(c(A = sd_a, B = sigma_b), 6)
round(c(A = ell_a, B = ell_b), 1)
