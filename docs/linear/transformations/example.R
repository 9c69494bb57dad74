# %% data
trees <- read.csv("trees.csv")
y <- trees$volume

# %% boxcox
g <- exp(mean(log(y)))
loglik <- function(k, sides) {
  z <- if (k == 0) log(y) else (y^k - 1) / k
  z <- z / g^(k - 1)
  c(logLik(lm(reformulate(sides, "z"), trees)))
}
best_power <- function(sides) {
  top <- optimize(loglik, c(-2, 2), sides,
    maximum = TRUE, tol = 1e-9)
  gap <- function(k) loglik(k, sides) -
    top$objective + qchisq(0.95, 1) / 2
  end <- function(far)
    uniroot(gap, c(top$maximum, far),
      tol = 1e-9)$root
  c(power = top$maximum,
    lower = end(-2), upper = end(2))
}
found <- best_power("diameter + height")
power <- found[["power"]]
round(found, 4)

# %% log-log
sides <- "log(diameter) + log(height)"
round(best_power(sides), 4)
cone <- lm(
  log(volume) ~ log(diameter) + log(height),
  trees)
cone_coef <- coef(cone)
round(confint(cone), 3)

# %% back
tree <- data.frame(diameter = 16, height = 80)
on_logs <- predict(cone, tree,
  interval = "prediction")
round(exp(on_logs), 1)
smear <- mean(exp(resid(cone)))
round(smear, 4)

# %% kink
seoul <- read.csv("seoul_bike.csv")
dry <- subset(seoul,
  open_hours == 24 & rainfall == 0)
kink <- lm(rentals ~ temperature +
  pmax(temperature - 23, 0), dry)
kink_coef <- coef(kink)
round(cbind(kink_coef))

# %% splines
library(splines)
terms <- c("poly(temperature, 2)",
  "poly(temperature, 5)",
  "bs(temperature, df = 5)",
  "ns(temperature, df = 5)")
aics <- sapply(terms, function(term)
  AIC(lm(reformulate(term, "rentals"), dry)))
round(cbind(aics))

# %% pressure
pima <- read.csv("pima.csv")
bent <- lm(bp ~ age + pmax(age - 50, 0), pima)
bent_coef <- coef(bent)
printCoefmat(coef(summary(bent)),
  signif.stars = FALSE)

# %% yarn
looms <- read.csv("warpbreaks.csv")
raw <- lm(breaks ~ wool * tension, looms)
grid_fit <- MASS::boxcox(raw, plotit = FALSE,
  lambda = seq(-1, 1, 0.01))
with(grid_fit, c(x[which.max(y)],
  range(x[y > max(y) - 1.92])))
logged <- update(raw, log(breaks) ~ .)
raw_p <- anova(raw)[3, "Pr(>F)"]
yarn_p <- anova(logged)[3, "Pr(>F)"]
round(c(raw_p, yarn_p), 3)

# %% age-curve
pima <- read.csv("pima.csv")
line <- lm(bmi ~ age, pima)
arch <- lm(bmi ~ splines::ns(age, df = 3), pima)
print(anova(line, arch), signif.stars = FALSE)
ages <- data.frame(age = c(21, 30, 60))
by_age <- predict(arch, ages)
round(by_age, 1)
round(summary(arch)$r.squared, 3)

# %% food
engel <- read.csv("engel.csv")
half <- lm(foodexp ~ log(income), engel)
grid_fit <- MASS::boxcox(half, plotit = FALSE,
  lambda = seq(-1, 1, 0.01))
with(grid_fit, c(x[which.max(y)],
  range(x[y > max(y) - 1.92])))
food <- update(half, log(foodexp) ~ .)
rich <- data.frame(income = 2000)
round(exp(predict(food, rich,
  interval = "prediction")))
food_smear <- mean(exp(resid(food)))
round(c(coef(food)[[2]], food_smear), 3)
thirds <- factor(ceiling(
  3 * rank(engel$income) / nrow(engel)))
food_sd <- c(tapply(resid(food), thirds, sd))
round(food_sd, 2)
