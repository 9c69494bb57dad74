# %% data
wells <- read.csv("wells.csv",
  stringsAsFactors = TRUE)
wells$dist100 <- wells$distance / 100
fit <- glm(
  switched ~ dist100 + arsenic +
    education + association,
  family = binomial, data = wells)
estimates <- coef(fit)
round(exp(estimates), 3)

# %% predict
two <- data.frame(dist100 = c(0.2, 1.2),
  arsenic = 1.3, education = 5,
  association = "no")
link <- predict(fit, two, se.fit = TRUE)
reach <- qnorm(
  c(fit = 0.5, lower = 0.025, upper = 0.975))
chances <- plogis(link$fit)
logits <- link$fit + link$se.fit %o% reach
round(plogis(logits), 3)

# %% effects
# The delta method, with a numerical gradient
delta <- function(g, fit, h = 1e-5) {
  b <- coef(fit)
  a <- apply(diag(h, length(b)), 2,
    function(d) (g(b + d) - g(b - d)) / (2 * h))
  variance <- a %*% vcov(fit) %*% a
  c(estimate = g(b), se = sqrt(variance))
}
M <- model.matrix(fit)
slope_in <- function(j) function(b) {
  b[[j]] * mean(dlogis(M %*% b))
}
change_in <- function(j) function(b) {
  rest <- M[, -j, drop = FALSE] %*% b[-j]
  mean(plogis(rest + b[[j]]) - plogis(rest))
}
ame <- delta(slope_in(2), fit)[["estimate"]]
round(rbind(
  dist100 = delta(slope_in(2), fit),
  arsenic = delta(slope_in(3), fit),
  education = delta(slope_in(4), fit),
  associationyes = delta(change_in(5), fit)), 4)

# %% product
crossed <- update(fit, ~ . + dist100:education)
b <- coef(crossed)
school_effects <- sapply(c(0, 12), function(k) {
  schooled <- transform(wells, education = k)
  eta <- predict(crossed, schooled)
  slope <- b[["dist100"]] +
    k * b[["dist100:education"]]
  slope * mean(dlogis(eta))
})
round(school_effects, 3)

# %% large-change
rises <- sapply(c(1, 5), function(k) {
  higher <- wells
  higher$arsenic <- wells$arsenic + k
  after <- plogis(predict(fit, higher))
  mean(after - fitted(fit))
})
round(rises, 3)

# %% age-squared
pima <- read.csv("pima.csv")
bent <- glm(diabetes ~ age + I(age^2),
  family = binomial, data = pima)
b <- unname(coef(bent))
steepness <- dlogis(predict(bent))
logit_slope <- b[2] + 2 * b[3] * pima$age
age_effects <- c(
  mean(logit_slope * steepness),
  mean(b[2] * steepness))
round(age_effects, 3)

# %% any-earnings
jobs <- read.csv("lalonde.csv")
crude <- glm(re78 > 0 ~ treat, binomial, jobs)
adjusted <- update(crude, . ~ . + age + educ +
  race + married +
  I(re74 / 1000) + I(re75 / 1000))
for (one in list(crude, adjusted)) {
  M <- model.matrix(one)
  change <- delta(change_in(2), one)
  with_ends <- change[["estimate"]] +
    reach * change[["se"]]
  print(round(with_ends, 3))
}
