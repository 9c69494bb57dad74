# %% data
engel <- read.csv("engel.csv")
ols <- lm(foodexp ~ income, data = engel)
ols_coef <- coef(ols)
round(ols_coef, 3)

# %% fit
wls <- lm(foodexp ~ income, data = engel,
          weights = 1 / income^2)
wls_coef <- coef(wls)
wls_se <- sqrt(diag(vcov(wls)))
round(cbind(wls_coef, wls_se), 3)

# %% robust
ols_se <- sqrt(diag(vcov(ols)))
hc3 <- sqrt(diag(sandwich::vcovHC(ols, "HC3")))
round(c(usual = ols_se[[2]],
        robust = hc3[[2]]), 4)

# %% three
k <- ceiling(2000 / engel$income)
once <- lm(foodexp ~ income, engel, weights = k)
copies <- engel[rep(seq_along(k), k), ]
many <- lm(foodexp ~ income, copies)
three_se <- sqrt(c(
  vcov(once)[2, 2],
  vcov(many)[2, 2],
  sandwich::vcovHC(once, "HC3")[2, 2]
))
round(c(coef(once)[[2]], coef(many)[[2]]), 4)
round(three_se, 4)

# %% group-means
galton <- read.csv("galton.csv")
form <- child ~ parent
means <- aggregate(form, galton, mean)
m <- aggregate(form, galton, length)$child
trio <- list(
  lm(form, galton),
  lm(form, means),
  lm(form, means, weights = m)
)
round(t(sapply(trio, function(f) {
  coef(summary(f))["parent", 1:2]
})), 4)

# %% two-step
log_e2 <- log(resid(ols)^2)
first <- lm(log_e2 ~ log(income), engel)
spread_power <- coef(first)[[2]]
second <- lm(foodexp ~ income, engel,
             weights = 1 / income^spread_power)
two_step_slope <- coef(second)[[2]]
round(c(spread_power, two_step_slope), 3)

# %% states
roads <- read.csv("traffic.csv")
roads <- roads[roads$year == 1988, ]
roads <- roads[order(roads$population), ]
pop <- roads$population
rate <- 1e5 * roads$deaths / pop
check <- function(v) {
  g <- lm(rate ~ I(roads$income / 1000),
          weights = v)
  squares <- matrix(v * resid(g)^2, 16)
  c(coef(g)[[2]],
    sqrt(sandwich::vcovHC(g, "HC3")[2, 2]),
    sqrt(colMeans(squares)) / sigma(g))
}
round(rbind(check(rep(1, 48)), check(pop)), 2)
