# %% data
cement <- read.csv("cement.csv")
patients <- read.csv("diabetes_progression.csv")

# %% subsets
# install.packages("leaps")
best <- summary(
  leaps::regsubsets(heat ~ ., cement))
cp <- best$cp
data.frame(best$outmat, cp = round(cp, 2))

# %% step
start <- lm(heat ~ 1, cement)
by_aic <- step(start, ~ x1 + x2 + x3 + x4,
  direction = "both")
step_sse <- deviance(by_aic)

# %% honest
search <- function(d)
  step(lm(progression ~ ., d), trace = 0)
chosen_formula <- formula(search(patients))
print(chosen_formula, showEnv = FALSE)
fold <- (seq_len(nrow(patients)) - 1) %% 10
cv <- function(method) {
  errors <- lapply(0:9, function(k) {
    out <- patients[fold == k, ]
    fit <- method(patients[fold != k, ])
    out$progression - predict(fit, out)
  })
  sqrt(mean(unlist(errors)^2))
}
rmse <- c(
  cv(function(d) lm(progression ~ ., d)),
  cv(search),
  cv(function(d) lm(chosen_formula, d)))
round(rmse, 1)

# %% curse
set.seed(3)
b1 <- rnorm(200000, 1, 1)
round(c(mean(abs(b1) > 2),
  mean(b1[abs(b1) > 2])), 2)

# %% glucose
pima <- read.csv("pima.csv")
train <- subset(pima, split == "train")
test <- subset(pima, split == "test")
six <- lm(glu ~ npreg + bp + skin + bmi +
  ped + age, train)
short <- step(six, trace = 0)
retest <- lm(formula(short), test)
retest_coef <- coef(retest)
printCoefmat(coef(summary(retest)),
  signif.stars = FALSE)
held_out <- sapply(
  list(lm(glu ~ 1, train), short, six),
  function(one) sqrt(mean(
    (test$glu - predict(one, test))^2)))
round(held_out, 1)
