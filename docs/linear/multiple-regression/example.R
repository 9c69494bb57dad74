# %% data
penguins <- read.csv("penguins.csv")
penguins <- subset(penguins, !is.na(bill_depth))
nrow(penguins)

# %% fit
fit <- lm(
  bill_depth ~ bill_length + flipper_length,
  data = penguins)
beta <- coef(fit)
se <- sqrt(diag(vcov(fit)))
summary(fit)

# %% anova
ssr <- sum(anova(fit)[1:2, "Sum Sq"])
anova(fit)

# %% leftovers
u <- resid(lm(bill_length ~ flipper_length,
              penguins))
v <- resid(lm(bill_depth ~ flipper_length,
              penguins))
added_slope <- sum(u * v) / sum(u * u)
round(added_slope, 4)

# %% predict
new <- data.frame(bill_length = c(44, 33),
                  flipper_length = c(200, 230))
limits <- predict(fit, new,
                  interval = "prediction")
bird_upper <- limits[, "upr"]
round(limits, 2)

# %% trees
trees <- read.csv("trees.csv")
cherry <- lm(volume ~ diameter + height, trees)
timber_coef <- coef(cherry)
summary(cherry)

# %% mass
mass_alone <- coef(lm(body_mass ~ bill_depth,
                      penguins))[2]
mass <- lm(
  body_mass ~ bill_depth + flipper_length,
  penguins)
mass_coef <- coef(mass)
mass_delta <- coef(lm(
  flipper_length ~ bill_depth, penguins))[2]
round(unname(c(mass_alone, mass_delta)), 3)
round(mass_coef, 2)
confint(mass, "bill_depth")

# %% half
half <- summary(lm(penguins$bill_depth ~ u))
half_se <- coef(half)[2, 2]
round(coef(half)[2, 1:2], 4)

# %% cholesterol
patients <- read.csv("diabetes_progression.csv")
first <- lm(progression ~ tc, patients)
second <- update(first, ~ . + age + bmi + bp)
third <- update(second, ~ . + ltg)
found <- sapply(list(first, second, third),
  function(m) c(coef(m)["tc"],
                confint(m)["tc", ]))
tc_slopes <- found[1, ]
round(t(found), 2)
