# %% data
doctors <- read.csv("doctors.csv")
doctors

# %% fit
fit <- glm(deaths ~ smoker + factor(age) +
  offset(log(person_years)), poisson, doctors)
beta <- coef(fit)
summary(fit)
limits <- confint(fit, "smoker")
round(exp(c(beta["smoker"], limits)), 2)

# %% interaction
varying <- update(fit, . ~ . + smoker:age)
deviances <- c(deviance(fit), deviance(varying))
anova(fit, varying, test = "Chisq")

# %% states
traffic <- read.csv("traffic.csv")
states <- subset(traffic, year == 1988)
formula <- deaths ~ unemployment +
  offset(log(population))
plain <- glm(formula, poisson, states)
pearson <- residuals(plain, "pearson")
phi <- sum(pearson^2) / df.residual(plain)
round(phi, 1)

# %% remedies
quasi <- glm(formula, quasipoisson, states)
negbin <- MASS::glm.nb(formula, states)
theta <- negbin$theta
for (model in list(plain, quasi, negbin)) {
  print(round(coef(summary(model))[2, 1:2], 4))
}
hc3 <- sandwich::vcovHC(plain, "HC3")
round(sqrt(hc3[2, 2]), 4)

# %% wealth
wealth <- glm(
  deaths ~ income + offset(log(population)),
  quasipoisson,
  transform(states, income = income / 1000))
summary(wealth)

# %% no-offset
forgot <- glm(deaths ~ smoker + factor(age),
  poisson, doctors)
forgot_ratio <- exp(coef(forgot)[["smoker"]])
round(forgot_ratio, 2)

# %% free-offset
free <- MASS::glm.nb(
  deaths ~ unemployment + log(population),
  states)
estimated <- coef(summary(free))
power <- estimated["log(population)", 1]
power_se <- estimated["log(population)", 2]
power_z <- (power - 1) / power_se
round(c(power, power_se, power_z), 3)

# %% looms
looms <- read.csv("warpbreaks.csv")
yarn <- glm(breaks ~ tension / wool,
  quasipoisson, looms)
round(summary(yarn)$dispersion, 2)
log_ratios <- cbind(coef(yarn), confint(yarn))
round(exp(log_ratios[4:6, ]), 2)
additive <- update(yarn, ~ tension + wool)
anova(additive, yarn, test = "F")
