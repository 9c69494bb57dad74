# %% data
galton <- read.csv("galton.csv")

# %% fit
fit <- lm(child ~ parent, data = galton)
slope_se <- coef(summary(fit))["parent", 2]
summary(fit)

# %% anova
anova(fit)

# %% confint
slope_limits <- confint(fit)["parent", ]
round(confint(fit), 3)

# %% predict
new <- data.frame(parent = 72)
of_mean <- predict(fit, new,
                   interval = "confidence")
of_child <- predict(fit, new,
                    interval = "prediction")
mean_limits <- of_mean[1, 2:3]
child_limits <- of_child[1, 2:3]
round(rbind(confidence = of_mean[1, ],
            prediction = of_child[1, ]), 1)

# %% cement
cement <- read.csv("cement.csv")
heat <- lm(heat ~ x3, cement)
heat_slope <- coef(heat)[["x3"]]
summary(heat)

# %% twice
twice <- lm(child ~ parent,
            rbind(galton, galton))
twice_se <- coef(summary(twice))["parent", 2]
round(c(coef(twice)[2], se = twice_se), 4)

# %% births
births <- read.csv("birthwt.csv")
birth <- lm(bwt ~ lwt, births)
birth_limits <- confint(birth)["lwt", ]
round(birth_limits, 2)
round(summary(birth)$r.squared, 3)
round(predict(
  birth, data.frame(lwt = c(100, 180)),
  interval = "prediction"
))
