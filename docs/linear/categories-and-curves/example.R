# %% data
penguins <- read.csv("penguins.csv")
penguins <- subset(penguins, !is.na(body_mass))
bike <- read.csv("bike_daily.csv")

# %% dummies
beta <- coef(lm(body_mass ~ species, penguins))
round(beta, 1)

# %% parallel
parallel <- lm(
  bill_depth ~ bill_length + species, penguins)
parallel_coef <- coef(parallel)
round(cbind(parallel_coef), 3)

# %% interaction
crossed <- lm(
  body_mass ~ flipper_length * species,
  penguins)
crossed_coef <- coef(crossed)
round(cbind(crossed_coef), 1)

# %% quadratic
curve <- lm(
  rentals ~ temperature + I(temperature^2),
  bike)
curve_coef <- coef(curve)
round(curve_coef, 2)

# %% logs
logged <- lm(log(body_mass) ~ flipper_length,
             penguins)
log_slope <- coef(logged)[2]
round(coef(logged), 4)

# %% smoking
births <- read.csv("birthwt.csv")
babies <- lm(bwt ~ I(lwt - 120) * smoke, births)
birth_coef <- coef(babies)
round(coef(summary(babies)), 4)

# %% cone
trees <- read.csv("trees.csv")
cone <- lm(
  log(volume) ~ log(diameter) + log(height),
  trees)
cone_coef <- coef(cone)
round(cbind(cone_coef, confint(cone)), 2)

# %% scales
bike$C <- bike$temperature
bike$F <- 1.8 * bike$C + 32
sides <- c("I(C^2)", "I(F^2)",
           "C + I(C^2)", "F + I(F^2)")
scale_r2 <- sapply(sides, function(side) {
  fit <- lm(reformulate(side, "rentals"), bike)
  summary(fit)$r.squared
})
round(cbind(scale_r2), 3)

# %% seoul
seoul <- read.csv("seoul_bike.csv")
days <- subset(seoul, open_hours == 24)
dry <- transform(days, rainfall = 0,
                 season = "summer")
found <- sapply(2:3, function(k) {
  fit <- lm(log(rentals) ~ log1p(rainfall) +
    season + poly(temperature, k), days)
  best <- which.max(predict(fit, dry))
  c(k = k, top = days$temperature[best],
    rain = coef(fit)[[2]],
    r2 = summary(fit)$r.squared)
})
seoul_peaks <- found["top", ]
seoul_rain <- found["rain", ]
round(t(found), 3)
