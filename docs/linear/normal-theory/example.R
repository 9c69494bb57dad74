# %% axes
x <- 1:5
y <- c(5, 6, 12, 18, 14)
X <- cbind(1, x)
Q <- qr.Q(qr(X), complete = TRUE)
coordinates <- drop(t(Q) %*% y)
ssr <- coordinates[2]^2
sse <- sum(coordinates[3:5]^2)
round(coordinates^2, 2)
c(ssr = ssr, sse = sse)

# %% fit
fit <- lm(y ~ x)
f_value <- summary(fit)$fstatistic[["value"]]
c(deviance(fit), f_value)

# %% power
set.seed(5)
noise <- matrix(rnorm(100000, 0, 3), nrow = 5)
turned <- (t(Q) %*% (4 + 2 * x + noise))^2
ratios <- turned[2, ] / colMeans(turned[3:5, ])
critical <- qf(0.95, 1, 3)
power <- pf(critical, 1, 3, ncp = 40 / 9,
            lower.tail = FALSE)
round(c(mean(ratios > critical), power), 3)

# %% spread
spread <- function(formula, data) {
  m <- lm(formula, data)
  q <- qchisq(c(0.975, 0.025), df.residual(m))
  e <- resid(m)
  ratio <- mean(e^4) / mean(e^2)^2
  c(sqrt(deviance(m) / q), ratio)
}
births <- spread(bwt ~ lwt + age,
                 read.csv("birthwt.csv"))
earnings <- spread(re78 ~ educ + re75,
                   read.csv("lalonde.csv"))
round(rbind(births, earnings), 1)
