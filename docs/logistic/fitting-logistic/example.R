# %% data
flights <- read.csv("challenger.csv")
head(flights, 3)

# %% fit
fit <- glm(failure ~ temperature,
  family = binomial, data = flights)
estimates <- coef(fit)
summary(fit)

# %% predict
cold <- data.frame(temperature = 31)
link <- predict(fit, cold, se.fit = TRUE)
cold_logit <- link$fit
reach <- qnorm(c(fit = 0.5, lower = 0.025,
  upper = 0.975))
on_logit <- cold_logit + reach * link$se.fit
round(plogis(on_logit), 4)

# %% covariance
round(coef(fit), 6)
round(vcov(fit), 6)

# %% first-step
first_step <- coef(lm(
  4 * failure - 2 ~ temperature, flights))
round(first_step, 3)

# %% twice
twice <- glm(failure ~ temperature,
  binomial, rbind(flights, flights))
round(sqrt(diag(vcov(twice))), 3)

# %% halving
X <- model.matrix(fit)
y <- flights$failure
log_likelihood <- function(b) sum(plogis(
  (2 * y - 1) * X %*% b, log.p = TRUE))
guess <- c(0, 0.1)
for (turn in 1:7) {
  before <- log_likelihood(guess)
  p <- plogis(drop(X %*% guess))
  move <- drop(solve(
    crossprod(X, p * (1 - p) * X),
    crossprod(X, y - p)))
  halved <- 0
  while (log_likelihood(guess + move) <
         before) {
    move <- move / 2
    halved <- halved + 1
  }
  guess <- guess + move
  cat(halved, log_likelihood(guess), "\n")
}
round(guess, 3)

# %% penguin-sex
penguins <- read.csv("penguins.csv",
  na.strings = "")
sexed <- subset(penguins,
  species == "Adelie" & !is.na(sex))
sexes <- glm(factor(sex) ~ I(body_mass / 100),
  family = binomial, data = sexed)
round(exp(c(coef(sexes)[[2]],
  confint.default(sexes)[2, ])), 2)
birds <- data.frame(body_mass = c(3500, 4000))
link <- predict(sexes, birds, se.fit = TRUE)
ends <- c(fit = 0, lower = -1.96, upper = 1.96)
on_logit <- link$fit + link$se.fit %o% ends
round(plogis(on_logit), 2)
