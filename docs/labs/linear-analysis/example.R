# %% data
penguins <- read.csv("penguins.csv",
  na.strings = "")
used <- c("body_mass", "flipper_length",
          "species", "sex")
colSums(is.na(penguins[used]))

# %% complete
complete <- complete.cases(penguins[used])
birds <- penguins[complete, ]
n <- nrow(birds)
aggregate(flipper_length ~ species,
          data = birds, FUN = range)

# %% look
kind <- factor(birds$species)
plot(body_mass ~ flipper_length, birds,
     col = kind, pch = as.integer(kind))
legend("topleft", levels(kind),
       col = 1:3, pch = 1:3)

# %% first
first <- lm(body_mass ~ flipper_length, birds)
summary(first)

# %% leftovers
groups <- birds[c("species", "sex")]
left <- tapply(resid(first), groups, mean)
round(left)

# %% revise
added <- update(first, . ~ . + species + sex)
fit <- update(first, . ~ . + species * sex)
anova(first, added, fit)

# %% summary
estimates <- coef(fit)
summary(fit)

# %% diagnostics
par(mfrow = c(2, 2), cex = 0.62,
    mar = c(3, 3.2, 1.8, 0.6),
    mgp = c(1.8, 0.6, 0))
plot(fit, id.n = 0, pch = 20, col = "grey50",
     cex = 0.7, cex.caption = 0.75)

# %% influence
cooks <- cooks.distance(fit)
others <- birds[-which.max(cooks), ]
without <- update(fit, data = others)
cook_max <- max(cooks)
slope_without <-
  coef(without)[["flipper_length"]]
round(c(cook_max, slope_without), 3)

# %% interval
per_cm <- 10 * confint(fit)["flipper_length", ]
round(per_cm)

# %% predict
new <- data.frame(flipper_length = 220,
  species = "Gentoo", sex = "male")
mean <- predict(fit, new,
  interval = "confidence")
one <- predict(fit, new,
  interval = "prediction")
round(rbind(mean, one))

# %% slopes
wider <- update(fit,
  . ~ . + flipper_length:species)
slopes_p <- anova(fit, wider)[2, "Pr(>F)"]
round(slopes_p, 3)

# %% logs
logs <- update(fit, log(body_mass) ~ .)
b <- coef(logs)[["flipper_length"]]
growth <- exp(10 * b) - 1
round(growth, 3)

# %% next-year
late <- subset(birds, year == 2009)
early <- subset(birds, year < 2009)
old <- update(fit, data = early)
band <- predict(old, late,
  interval = "prediction")
mass <- late$body_mass
n_inside <- sum(band[, "lwr"] <= mass &
                mass <= band[, "upr"])
c(n_inside, nrow(late))
