# %% data
bike <- read.csv("bike_daily.csv")
plant <- read.csv("stackloss.csv")

# %% anova
reduced <- lm(stack_loss ~ air_flow, plant)
full <- lm(stack_loss ~ ., plant)
f <- anova(reduced, full)$F[2]
anova(reduced, full)

# %% aic
terms <- c("temperature", "I(temperature^2)",
  "log1p(wet_hours)", "season", "working_day")
fits <- lapply(1:5, function(k)
  lm(reformulate(terms[1:k], "rentals"), bike))
r2 <- sapply(fits, function(fit)
  summary(fit)$r.squared)
aics <- sapply(fits, AIC)
data.frame(terms, r2 = round(r2, 4),
           aic = round(aics, 1))

# %% leave-one-out
few <- subset(bike,
  substr(date, 9, 10) %in% c("01", "15"))
cv <- sapply(1:5, function(k) {
  m <- lm(rentals ~ poly(temperature, k), few)
  mean((resid(m) / (1 - hatvalues(m)))^2)
})
round(sqrt(cv))

# %% april
april <- subset(bike,
                substr(date, 6, 7) == "04")
both <- lm(rentals ~ temperature + feels_like,
           april)
april_coef <- coef(both)
summary(both)

# %% vif
other <- lm(temperature ~ feels_like, april)
vif <- 1 / (1 - summary(other)$r.squared)
round(vif, 1)

# %% cement
cement <- lm(heat ~ ., read.csv("cement.csv"))
summary(cement)
cement_vif <- diag(solve(cor(cement$model[-1])))
round(cement_vif, 1)

# %% acid
acid <- anova(update(full, ~ . - acid_conc),
              full)
acid_f <- acid$F[2]
acid_t <- coef(summary(full))["acid_conc", 3]
round(acid[2, 5:6], 3)
round(coef(summary(full))["acid_conc", 3:4], 3)

# %% centre
inflation <- function(t) 1 / (1 - cor(t, t^2)^2)
raw_vif <- inflation(bike$temperature)
centred_vif <- inflation(bike$temperature - 15)
round(c(raw_vif, centred_vif), 2)

# %% log-response
logged <- lm(log(rentals) ~ temperature, bike)
log_aic <- AIC(logged)
jacobian <- 2 * sum(log(bike$rentals))
round(c(log_aic, log_aic + jacobian))

# %% blood
patients <- read.csv("diabetes_progression.csv")
cheap <- lm(progression ~ age + sex + bmi + bp,
            patients)
costly <- lm(progression ~ ., patients)
blood_f <- anova(cheap, costly)$F[2]
anova(cheap, costly)
rmse_of <- function(m)
  sqrt(mean((resid(m) / (1 - hatvalues(m)))^2))
blood_rmse <- c(rmse_of(cheap), rmse_of(costly))
round(cbind(AIC(cheap, costly),
            RMSE = blood_rmse), 1)
