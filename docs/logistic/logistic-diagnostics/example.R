# %% data
wells <- read.csv("wells.csv")
wells$y <- as.numeric(wells$switched == "yes")
fit <- glm(y ~ arsenic + distance,
  binomial, wells)

# %% repair
logged <- glm(y ~ log(arsenic) + distance,
  binomial, wells)
deviances <- c(deviance(fit), deviance(logged))
round(deviances, 1)
a <- wells$arsenic
tops <- quantile(a, 1:20 / 20, type = 1)
bin <- cut(a, c(0, tops))
p <- fitted(logged)
at <- tapply(a, bin, mean)
bin_var <- tapply(p * (1 - p), bin, sum)
reach <- 2 * sqrt(bin_var) / tabulate(bin)
plot(at, tapply(wells$y - p, bin, mean),
  ylim = c(-0.2, 0.2),
  xlab = "Arsenic (100 µg/L)",
  ylab = "Mean residual")
matlines(at, cbind(-reach, reach),
  lty = 2, col = 1)

# %% spline
curved <- glm(
  y ~ splines::ns(arsenic, 3) + distance,
  binomial, wells)
spline_fall <- deviance(fit) - deviance(curved)
anova(fit, curved, test = "Chisq")

# %% hosmer
p <- fitted(fit)
group <- cut(p, quantile(p, 0:10 / 10),
  include.lowest = TRUE)
O <- tapply(wells$y, group, sum)
E <- tapply(p, group, sum)
m <- tabulate(group)
hosmer <- sum((O - E)^2 / (E * (1 - E / m)))
hosmer_p <- pchisq(hosmer, 8,
  lower.tail = FALSE)
round(c(hosmer, hosmer_p), 3)

# %% influence
wells$cook <- round(cooks.distance(fit), 3)
shown <- c("switched", "arsenic", "distance",
  "cook")
head(wells[order(-wells$cook), shown], 3)

# %% pseudo
D <- deviance(logged)
D0 <- logged$null.deviance
n <- nobs(logged)
cs <- 1 - exp((D - D0) / n)
r2 <- c(mcfadden = 1 - D / D0, cox_snell = cs,
  nagelkerke = cs / (1 - exp(-D0 / n)))
round(r2, 4)

# %% quasi
ucb <- read.csv("ucb_admissions.csv")
quasi <- glm(
  cbind(admitted, rejected) ~ gender + dept,
  quasibinomial, ucb)
phi <- summary(quasi)$dispersion
round(phi, 2)

# %% births
births <- glm(low ~ lwt + smoke + ht,
  binomial, read.csv("birthwt.csv"))
summary(births)

# %% tidwell
tidwell <- update(fit,
  . ~ . + I(arsenic * log(arsenic)))
tidwell_fall <-
  deviance(fit) - deviance(tidwell)
tidwell_coef <- coef(tidwell)[[4]]
round(c(tidwell_fall, tidwell_coef), 2)

# %% shuttle
flights <- read.csv("challenger.csv")
rings <- glm(failure ~ temperature,
  binomial, flights)
distances <- cooks.distance(rings)
row <- which.max(distances)
cbind(flights, cook = distances)[row, ]
fewer <- update(rings, data = flights[-row, ])
ring_slopes <- c(coef(rings)[2], coef(fewer)[2])
round(ring_slopes, 2)

# %% education
schooled <- update(logged, . ~ . + education)
squared <- update(schooled,
  . ~ . + I(education^2))
anova(logged, schooled, squared, test = "Chisq")

# %% clinic
library(splines)
pima <- read.csv("pima.csv")
risk <- glm(diabetes ~ glu + bmi + age,
  binomial, pima)
sapply(c("glu", "bmi", "age"), function(v) {
  change <- sprintf("~ . - %s + ns(%s, 3)",
    v, v)
  bent <- update(risk, change)
  round(deviance(risk) - deviance(bent), 1)
})

# %% clinic-bands
repaired <- update(risk,
  ~ glu + ns(bmi, 3) + ns(age, 3))
both <- data.frame(diabetes = pima$diabetes,
  old = fitted(risk), new = fitted(repaired))
band <- cut(pima$age, c(20, 24, 30, 40, 50, 90))
round(sapply(both, tapply, band, mean), 2)
