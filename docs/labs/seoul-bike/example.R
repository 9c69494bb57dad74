# %% data
raw <- read.csv("seoul_bike.csv")
dates <- as.Date(raw$date)
c(rows = nrow(raw),
  step = unique(as.numeric(diff(dates))),
  missing = sum(is.na(raw)))

# %% ranges
used <- c("rentals", "open_hours",
          "temperature", "rainfall")
t(sapply(raw[used], quantile, c(0, 0.5, 1)))

# %% year
full <- raw$open_hours == 24
plot(raw$rentals, pch = ifelse(full, 20, 4),
     xlab = "day", ylab = "rentals")

# %% busiest
raw[which.max(raw$rentals),
    c("date", "rentals", "weekday", "holiday")]

# %% prepare
days <- raw[full, ]
n <- nrow(days)
missed <- c("2018-05-07", "2018-06-13",
            "2018-09-26")
days$off <- as.integer(
  days$weekday %in% c("sat", "sun") |
    days$holiday == "yes" |
    days$date %in% missed)
days$off[days$date == "2017-12-22"] <- 0L
days$rain <- cut(
  days$rainfall, c(-1, 0, 5, 20, Inf),
  c("dry", "light", "medium", "heavy"))
table(days$season, days$rain)

# %% look
plot(rentals ~ temperature, days, log = "y",
     pch = ifelse(rainfall == 0, 20, 2))

# %% models
library(splines)
first <- lm(log(rentals) ~ rain, days)
second <- update(first,
  . ~ . + ns(temperature, df = 4) + off)
third <- update(second, . ~ . + season)
models <- list(first, second, third)
r2 <- sapply(models, \(m) summary(m)$r.squared)
dws <- sapply(models, \(m)
  sum(diff(resid(m))^2) / sum(resid(m)^2))
round(cbind(r2, dws), 2)

# %% diagnostics
par(mfrow = c(2, 2), cex = 0.62,
    mar = c(3, 3.2, 1.8, 0.6),
    mgp = c(1.8, 0.6, 0))
plot(third, id.n = 0, pch = 20, col = "grey50",
     cex = 0.7, cex.caption = 0.75)

# %% spread
spread <- c(tapply(resid(third), days$rain, sd))
round(spread, 2)

# %% robust
newey <- function(m, lag = 7)
  sandwich::NeweyWest(m, lag, prewhite = FALSE)
usual_se <- sqrt(diag(vcov(third)))
nw_se <- sqrt(diag(newey(third)))
round(cbind(usual_se, nw_se)[2:4, ], 3)

# %% checks
percent <- function(m, name, lag = 7) {
  se <- sqrt(newey(m, lag)[name, name])
  t <- qt(0.975, df.residual(m))
  ends <- c(estimate = 0, lower = -t, upper = t)
  100 * (exp(coef(m)[[name]] + ends * se) - 1)
}
top3 <- order(-cooks.distance(third))[1:3]
fewer <- update(third, data = days[-top3, ])
bendy <- update(first, . ~ . +
  ns(temperature, df = 6) + off + season)
round(rbind(
  main = percent(third, "rainheavy"),
  fewer = percent(fewer, "rainheavy"),
  bendy = percent(bendy, "rainheavy"),
  lag28 = percent(third, "rainheavy", 28)))

# %% percents
shown <- c("rainlight", "rainmedium",
           "rainheavy", "off")
changes <- sapply(shown, percent, m = third)
heavy <- -changes[, "rainheavy"]
round(t(changes))

# %% effect
plot(NA, xlim = range(days$temperature),
     ylim = c(2000, 45000), log = "y",
     xlab = "temperature", ylab = "rentals")
for (k in 1:4) {
  level <- levels(days$rain)[k]
  seen <- days$temperature[days$rain == level]
  along <- seq(min(seen), max(seen), 0.2)
  new <- data.frame(temperature = along,
    rain = level, off = 0, season = "autumn")
  X <- model.matrix(
    delete.response(terms(third)), new,
    xlev = third$xlevels)
  se <- sqrt(rowSums(X %*% newey(third) * X))
  t <- qt(0.975, df.residual(third))
  reach <- se %o% c(0, -t, t)
  band <- predict(third, new) + reach
  matlines(new$temperature, exp(band), col = k,
           lty = k, lwd = c(2, 0.5, 0.5))
}
legend("topleft", levels(days$rain), bty = "n",
       col = 1:4, lty = 1:4, lwd = 2, cex = 0.8)

# %% table
column <- function(m) {
  b <- coef(m)[shown]
  se <- sqrt(diag(newey(m)))[shown]
  cells <- sprintf("%.2f (%.2f)", b, se)
  c(ifelse(is.na(b), "", cells), nobs(m),
    sprintf("%.3f", summary(m)$r.squared))
}
paper <- sapply(models, column)
rownames(paper) <- c(shown, "n", "R2")
colnames(paper) <- 1:3
noquote(paper, right = TRUE)

# %% zeros
f4 <- rentals ~ log(1 + rainfall) +
  ns(temperature, df = 4) + season
pair <- list(lm(f4, raw), lm(f4, days))
coefs <- sapply(pair, coef)
spring_gap <- coefs["seasonspring", ]
sigmas <- sapply(pair, sigma)
round(cbind(spring_gap, sigmas))

# %% sunshine
more <- update(third,
  . ~ . + humidity + solar_radiation)
sunny <- percent(more, "rainlight")
round(sunny)

# %% means
unlogged <- update(formula(third), rentals ~ .)
counted <- glm(unlogged, quasipoisson, days)
round(percent(counted, "rainheavy"))
