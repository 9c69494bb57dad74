# %% data
flights <- read.csv("challenger.csv")
fit1 <- glm(failure ~ 1, binomial, flights)
fit2 <- glm(failure ~ temperature, binomial,
  flights)

# %% anova
deviances <- c(deviance(fit1), deviance(fit2))
anova(fit1, fit2, test = "Chisq")

# %% births
births <- read.csv("birthwt.csv")
small <- glm(low ~ smoke, binomial, births)
large <- glm(low ~ age + lwt + factor(race) +
  smoke + ht + ui, binomial, births)
joint_drop <- deviance(small) - deviance(large)
anova(small, large, test = "Chisq")

# %% order
anova(large, test = "Chisq")
drop1(large, test = "Chisq")

# %% intervals
profile <- confint(fit2)["temperature", ]
round(profile, 3)
round(confint.default(fit2)["temperature", ], 3)

# %% berkeley
ucb <- read.csv("ucb_admissions.csv")
pooled <- glm(
  cbind(admitted, rejected) ~ gender,
  binomial, ucb)
within <- update(pooled, . ~ . + dept)
ucb_deviance <- deviance(within)
for (fit in list(pooled, within)) {
  ends <- confint(fit, "gendermale")
  print(round(exp(c(coef(fit)[2], ends)), 2))
}

# %% by-department
by_dept <- update(pooled, . ~ dept)
summary(by_dept)

# %% without-a
rest <- update(within, subset = dept != "A")
rest_deviance <- deviance(rest)
c(rest_deviance, df.residual(rest))
round(exp(c(coef(rest)[2],
  confint(rest, "gendermale"))), 2)

# %% hauck-donner
for (k in c(45, 47, 49)) {
  well <- c(25, k)
  one <- glm(cbind(well, 50 - well) ~ c(0, 1),
    family = binomial)
  square <- coef(summary(one))[2, "z value"]^2
  fall <- one$null.deviance - deviance(one)
  cat(k, round(c(square, fall), 1), "\n")
}

# %% launch
launch <- update(fit2, . ~ I(temperature - 31))
launch_profile <- plogis(confint(launch)[1, ])
round(launch_profile, 3)

# %% tenants
homes <- aggregate(
  cbind(high = count * (satisfaction == "high"),
    count) ~ influence + type + contact,
  read.csv("housing.csv"), sum)
content <- glm(cbind(high, count - high) ~
  influence + type + contact, binomial, homes)
homes_deviance <- deviance(content)
drop1(content, test = "Chisq")
round(exp(c(coef(content)["influencelow"],
  confint(content, "influencelow"))), 2)
crossed <- update(content,
  . ~ . + influence:type)
anova(content, crossed, test = "Chisq")
