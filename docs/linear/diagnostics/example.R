# %% data
bike <- read.csv("bike_daily.csv")
plant <- read.csv("stackloss.csv")

# %% bicycles
rides <- lm(rentals ~ temperature +
  I(temperature^2) + log1p(wet_hours) +
  season + working_day, bike)
rides_coef <- coef(rides)
plot(rides, which = 1, sub.caption = "")

# %% bicycles-qq
plot(rides, which = 2, sub.caption = "")

# %% worst
bike$r <- round(rstandard(rides), 1)
lowest_two <- order(bike$r)[1:2]
bike[lowest_two, c("date", "rentals", "r")]

# %% influence
fit <- lm(stack_loss ~ ., plant)
h <- hatvalues(fit)
r <- rstandard(fit)
cook <- cooks.distance(fit)
by_day <- cbind(h, r, t = rstudent(fit), cook)
round(tail(by_day, 2), 2)

# %% dfbetas-functions
last_dffits <- dffits(fit)[21]
last_dfbetas <- dfbetas(fit)[21, ]
round(last_dffits, 2)
round(last_dfbetas, 2)

# %% lags
lagged <- data.frame(embed(resid(rides), 3))
names(lagged) <- c("today", "lag1", "lag2")
phi <- coef(lm(today ~ lag1 + lag2 - 1, lagged))
round(phi, 3)

# %% tests
res <- resid(rides)
squares <- update(rides, res^2 ~ .)
bp <- length(res) * summary(squares)$r.squared
dw <- sum(diff(res)^2) / sum(res^2)
w <- shapiro.test(res)$statistic
round(c(BP = bp, DW = dw, w), 3)

# %% test-functions
lmtest::bptest(rides)
lmtest::dwtest(rides)

# %% trees
trees <- read.csv("trees.csv")
timber <- lm(volume ~ ., trees)
listed <- cbind(hat = hatvalues(timber),
  rstandard = rstandard(timber),
  rstudent = rstudent(timber))[c(18, 20, 31), ]
tree_h <- listed[, "hat"]
round(listed, 3)

# %% masking
points <- subset(read.csv("anscombe.csv"), set == 1)
found <- sapply(1:3, function(k) {
  m <- lm(c(y, rep(6, k)) ~ c(x, rep(27, k)),
          points)
  c(k = k, slope = coef(m)[[2]],
    h = hatvalues(m)[[12]],
    D = cooks.distance(m)[[12]])
})
masked <- found["D", ]
round(t(found), 2)

# %% engel
engel <- read.csv("engel.csv")
models <- c(foodexp ~ income,
            log(foodexp) ~ log(income))
found <- sapply(models, function(model) {
  food <- lm(model, engel)
  D <- cooks.distance(food)
  rest <- lm(model, engel[-which.max(D), ])
  e2 <- lm(resid(food)^2 ~ food$model[[2]])
  c(BP = nrow(engel) * summary(e2)$r.squared,
    D = max(D), with = coef(food)[[2]],
    without = coef(rest)[[2]])
})
engel_bp <- found["BP", ]
engel_cook <- found["D", ]
round(t(found), 3)
