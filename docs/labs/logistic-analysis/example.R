# %% data
pima <- read.csv("pima.csv")
train <- subset(pima, split == "train")
test <- subset(pima, split == "test")
names <- c("glu", "bmi", "age", "ped")
describe <- function(v) {
  c(min = min(v), mean = mean(v), max = max(v))
}
columns <- train[c("diabetes", names)]
round(t(sapply(columns, describe)), 2)

# %% look
cdplot(factor(diabetes) ~ glu, data = train,
       ylab = "diabetes",
       col = c("lightblue", "white"))
glucose <- split(train$glu, train$diabetes)
rug(glucose[["0"]], side = 1, quiet = TRUE)
rug(glucose[["1"]], side = 3, quiet = TRUE)

# %% fit
fit <- glm(diabetes ~ glu + bmi + age + ped,
           family = binomial, data = train,
           control = list(epsilon = 1e-14))
estimates <- coef(fit)
summary(fit)

# %% odds
steps <- c(10, 5, 10, 0.5)
logits <- cbind(coef(fit), confint(fit))
profile <- exp(logits[names, ])
profile_or <- profile^steps
round(profile_or, 2)

# %% more
full <- update(fit, . ~ . + npreg + bp + skin)
lrt <- anova(fit, full, test = "Chisq")
lrt_p <- lrt[2, "Pr(>Chi)"]
lrt

# %% bends
bend_p <- sapply(names, function(name) {
  change <- sprintf(". ~ . + I(%s^2)", name)
  bent <- update(fit, change)
  lrt <- anova(fit, bent, test = "Chisq")
  lrt[2, "Pr(>Chi)"]
})
round(bend_p, 3)

# %% rival
rival <- update(fit,
  . ~ . + I(bmi^2) + I(age^2))
AIC(fit, rival)

# %% predict
new <- data.frame(glu = c(100, 160),
                  bmi = 32, age = 30, ped = 0.4)
link <- predict(fit, new, se.fit = TRUE)
reach <- qnorm(0.975) * link$se.fit
chance <- plogis(link$fit +
  cbind(fit = 0, lower = -reach, upper = reach))
round(chance, 2)

# %% held-out
y <- test$diabetes
p <- predict(fit, test, type = "response")
q <- predict(rival, test, type = "response")
both <- list(fit = p, rival = q)
auc <- sapply(both, function(r) {
  gaps <- outer(r[y == 1], r[y == 0], "-")
  mean(sign(gaps) + 1) / 2
})
loss <- sapply(both, function(r) {
  -mean(dbinom(y, 1, r, log = TRUE))
})
round(cbind(auc, loss), 3)

# %% alone
alone <- glm(diabetes ~ bmi, binomial, train)
alone_or <- exp(5 * coef(alone)[["bmi"]])
round(alone_or, 2)

# %% threshold
half <- unclass(table(y, p >= 0.5))
fifth <- unclass(table(y, p >= 0.2))
half
fifth
