# %% data
galton <- read.csv("galton.csv")
head(galton, 3)

# %% fit
fit <- lm(child ~ parent, data = galton)
estimates <- coef(fit)
s <- sigma(fit)
round(c(estimates, s = s), 3)

# %% predict
new <- data.frame(parent = 72)
tall_mean <- predict(fit, new)
round(tall_mean, 1)

# %% births
births <- read.csv("birthwt.csv")
birth <- lm(bwt ~ lwt, births)
birth_coef <- coef(birth)
round(c(birth_coef, s = sigma(birth)), 2)

# %% penguins
birds <- read.csv("penguins.csv")
birds <- birds[!is.na(birds$body_mass), ]
bird <- lm(body_mass ~ flipper_length, birds)
bird_coef <- coef(bird)
round(c(bird_coef, s = sigma(bird)), 1)
by_band <- split(
  resid(bird),
  birds$flipper_length %/% 10 * 10
)
round(t(sapply(by_band, function(e) c(
  size = length(e), mean = mean(e), sd = sd(e)
))))

# %% states
roads <- read.csv("traffic.csv")
rates <- xtabs(
  1e5 * deaths / population ~ state + year,
  roads
)[, c("1982", "1988")]
years <- cbind(rates, scale(rates))
top <- function(by) {
  colMeans(years[order(-by)[1:10], ])
}
round(rbind(
  top(rates[, 1]), top(-rates[, 1]),
  top(rates[, 2])
), 2)
