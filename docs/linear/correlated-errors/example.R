# %% data
seoul <- read.csv("seoul_bike.csv")
winter <- subset(seoul, season == "winter")
winter$rain <- log(1 + winter$rainfall)
winter$off <- as.integer(
  winter$weekday %in% c("sat", "sun") |
    winter$holiday == "yes")
model <- rentals ~ temperature + rain + off
ols <- lm(model, winter)
ols_coef <- coef(ols)
ols_se <- sqrt(diag(vcov(ols)))
round(cbind(ols_coef, ols_se), 1)

# %% test
test <- lmtest::dwtest(ols)
dw <- test$statistic[["DW"]]
c(DW = dw, p = test$p.value)

# %% fit
ar1 <- nlme::gls(model, winter,
                 correlation = nlme::corAR1(),
                 method = "ML")
round(coef(summary(ar1))[, 1:2], 1)
phi <- coef(ar1$modelStruct$corStruct,
            unconstrained = FALSE)
round(c(rho = phi[[1]]), 2)

# %% newey
nw_se <- sqrt(diag(sandwich::NeweyWest(
  ols, lag = 7, prewhite = FALSE)))
round(cbind(ols_coef, nw_se), 1)

# %% states
traffic <- read.csv("traffic.csv")
traffic$rate <- with(traffic,
  10000 * deaths / population)
plain <- lm(rate ~ beer_tax, traffic)

# %% cluster
V <- sandwich::vcovCL(plain, cluster = ~state)
tax_slope <- coef(plain)[["beer_tax"]]
plain_se <- sqrt(vcov(plain)[2, 2])
cluster_se <- sqrt(V[2, 2])
round(c(tax_slope, plain_se, cluster_se), 3)

# %% fixed
fixed <- update(plain, . ~ . + state)
V <- sandwich::vcovCL(fixed, cluster = ~state)
fixed_slope <- coef(fixed)[["beer_tax"]]
fixed_se <- sqrt(V[2, 2])
round(c(fixed_slope, fixed_se), 3)

# %% jobless
jobless <- lm(rate ~ unemployment, traffic)
signif(coef(summary(jobless)), 4)
V <- sandwich::vcovCL(jobless, cluster = ~state)
tests <- lmtest::coeftest(jobless, V, df = 47)
signif(tests[, ], 4)

# %% weekly
bare <- nlme::gls(rentals ~ temperature, winter,
  correlation = nlme::corAR1(), method = "ML")
u <- resid(bare, type = "normalized")
round(cor(head(u, -7), tail(u, -7)), 2)

# %% walks
set.seed(1)
significant <- function(f) cor.test(
  f(rnorm(100)), f(rnorm(100)))$p.value < 0.05
c(mean(replicate(2000, significant(cumsum))),
  mean(replicate(2000, significant(identity))))

# %% summer
bikes <- read.csv("bike_daily.csv")
summer <- subset(bikes, season == "summer")
heat <- rentals ~ temperature + wet_hours +
  working_day
usual <- lm(heat, summer)
summer_dw <- lmtest::dwtest(usual)$statistic
V <- sandwich::NeweyWest(usual, lag = 7,
  prewhite = FALSE)
ar <- nlme::gls(heat, summer,
  correlation = nlme::corAR1(), method = "ML")
round(summer_dw, 2)
round(rbind(coef(summary(usual))[2, 1:2],
  c(coef(usual)[2], sqrt(V[2, 2])),
  coef(summary(ar))[2, 1:2]), 1)
u <- resid(ar, type = "normalized")
round(sapply(c(1, 2, 7), function(k)
  cor(head(u, -k), tail(u, -k))), 2)
