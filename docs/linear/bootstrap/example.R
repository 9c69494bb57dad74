# %% data
engel <- read.csv("engel.csv")
fit <- lm(foodexp ~ income, engel)
n <- nrow(engel)

# %% cases
set.seed(1)
b1 <- replicate(1999, {
  i <- sample(n, replace = TRUE)
  with(engel[i, ],
    cov(income, foodexp) / var(income))
})
slope <- coef(fit)[["income"]]
round(c(estimate = slope,
  bias = mean(b1) - slope, se = sd(b1),
  lower = sort(b1)[50],
  upper = sort(b1)[1950]), 3)

# %% elasticity
elasticity <- function(i) with(engel[i, ],
  cov(income, foodexp) / var(income) *
    mean(income) / mean(foodexp))
set.seed(1)
estimate <- elasticity(1:n)
e1 <- replicate(1999,
  elasticity(sample(n, replace = TRUE)))
round(c(estimate, sort(e1)[c(50, 1950)]), 2)

# %% residuals
r <- resid(fit) / sqrt(1 - hatvalues(fit))
r <- r - mean(r)
set.seed(1)
new_y <- fitted(fit) +
  replicate(1999, sample(r, replace = TRUE))
refits <- lm(new_y ~ income, engel)
round(apply(coef(refits), 1, sd), 3)

# %% shuffle
set.seed(1)
deviations <- engel$income - mean(engel$income)
observed <- abs(sum(deviations * engel$foodexp))
shuffled <- replicate(999,
  abs(sum(deviations * sample(engel$foodexp))))
k <- sum(shuffled >= observed)
c(k = k, p = (k + 1) / 1000)

# %% median
lad_slope <- function(d) coef(quantreg::rq(
  foodexp ~ income, data = d))[["income"]]
median_slope <- lad_slope(engel)
set.seed(1)
m1 <- replicate(999, lad_slope(
  engel[sample(n, replace = TRUE), ]))
round(c(estimate = median_slope, se = sd(m1),
  lower = sort(m1)[25],
  upper = sort(m1)[975]), 3)

# %% heavier
birds <- subset(read.csv("penguins.csv"),
  species == "Chinstrap")
percent <- function(d) {
  means <- tapply(d$body_mass, d$sex, mean)
  ratio <- means[["male"]] / means[["female"]]
  100 * (ratio - 1)
}
excess <- percent(birds)
set.seed(1)
r1 <- replicate(1999, percent(
  birds[sample(nrow(birds), replace = TRUE), ]))
round(c(excess, sort(r1)[c(50, 1950)]), 1)
round(excess + c(-1.96, 1.96) * sd(r1), 1)
