# %% data
data <- read.csv("diabetes_progression.csv")
X <- as.matrix(data[1:10])
n <- nrow(X)
k <- ncol(X)
sd <- sqrt(colMeans(scale(X, scale = FALSE)^2))
Z <- scale(X, scale = sd)
y <- data$progression - mean(data$progression)

# %% ridge
lam <- 0.1
A <- crossprod(Z) + n * lam * diag(k)
b_ridge <- drop(solve(A, crossprod(Z, y)))
round(b_ridge, 1)

# %% svd
parts <- svd(Z)
d <- parts$d
along <- crossprod(parts$u, y) / d
f <- d^2 / (d^2 + n * lam)
round(f, 2)
all.equal(drop(parts$v %*% (f * along)),
          unname(b_ridge))

# %% components
t(sapply(c(4, 7, 10), function(m) {
  V <- parts$v[, 1:m]
  pcr <- lm(y ~ I(Z %*% V))
  round(c(m = m, r2 = summary(pcr)$r.squared,
    tc = sum(V[5, ] * coef(pcr)[-1])), 3)
}))

# %% descent
cut <- 10
b_lasso <- setNames(numeric(k), colnames(Z))
for (sweep in 1:100) for (column in 1:k) {
  b_lasso[column] <- 0
  left <- y - Z %*% b_lasso
  slope <- mean(Z[, column] * left)
  b_lasso[column] <-
    sign(slope) * max(abs(slope) - cut, 0)
}
round(b_lasso, 1)

# %% lasso
fold <- (seq_len(n) - 1) %% 10 + 1
lasso <- glmnet::cv.glmnet(X, data$progression,
                           foldid = fold)
penalty_min <- lasso$lambda.min
penalty_1se <- lasso$lambda.1se
round(coef(lasso, s = "lambda.1se")[, 1], 3)

# %% logistic
pima <- read.csv("pima.csv")
onset <- glmnet::glmnet(
  as.matrix(pima[1:7]),
  pima$diabetes, family = "binomial",
  lambda = 0.05, thresh = 1e-16)
onset_coef <- coef(onset)[, 1]
round(onset_coef, 3)

# %% seeds
choices <- lapply(1:10, function(s) {
  set.seed(s)
  glmnet::cv.glmnet(X, data$progression)
})
t(sapply(choices, function(one) c(
  penalty = round(one$lambda.min, 2),
  count = one$nzero[[one$index[1]]])))
fits <- sapply(choices, predict, X,
  s = "lambda.min")
round(min(cor(fits)), 3)

# %% cement
cement <- read.csv("cement.csv")
ridge_at <- function(d, penalty) coef(
  MASS::lm.ridge(heat ~ ., d,
    lambda = nrow(d) * penalty))
leave_one <- function(d, method) sqrt(rowMeans(
  rbind(sapply(seq_len(nrow(d)), function(i)
    d$heat[i] - method(d[-i, ]) %*%
      c(1, unlist(d[i, 1:4]))))^2))
grid <- 10^seq(-4, 1, 0.05)
scan <- function(d)
  leave_one(d, function(e) ridge_at(e, grid))
tuned <- function(d)
  ridge_at(d, grid[which.min(scan(d))])
ols <- function(d) coef(lm(heat ~ ., d))
round(c(grid[which.min(scan(cement))],
  min(scan(cement))), 3)
round(c(leave_one(cement, ols),
  leave_one(cement, tuned)), 2)
coefs <- rbind(ols(cement), tuned(cement))
round(coefs[, -1], 2)
