# %% data
looms <- read.csv("warpbreaks.csv")
looms$tension <- factor(looms$tension,
  c("low", "medium", "high"))

# %% hypothesis
means <- lm(breaks ~ 0 + tension, looms)
L <- rbind(c(1, -1, 0), c(0, 1, -1))
d <- L %*% coef(means)
cov_d <- L %*% vcov(means) %*% t(L)
f <- sum(d * solve(cov_d, d)) / 2
f_p <- pf(f, 2, df.residual(means),
  lower.tail = FALSE)
round(c(F = f, p = f_p), 4)

# %% two-way
crossed <- lm(breaks ~ wool * tension, looms)
mixed_p <- anova(crossed)[3, "Pr(>F)"]
anova(crossed)

# %% tukey
cell <- with(looms,
  tapply(breaks, list(wool, tension), mean))
minus <- function(a, b) cell[, a] - cell[, b]
estimate <- cbind(
  "high - low" = minus("high", "low"),
  "high - medium" = minus("high", "medium"),
  "low - medium" = minus("low", "medium"))
unit <- sigma(crossed) / sqrt(9)
df <- df.residual(crossed)
margin <- qtukey(0.95, 3, df) * unit
q <- abs(estimate) / unit
pvalue <- 1 - ptukey(q, 3, df)
for (wool in c("A", "B")) {
  gap <- estimate[wool, ]
  cat(wool, "\n")
  print(round(cbind(estimate = gap,
    lower = gap - margin, upper = gap + margin,
    p = pvalue[wool, ]), 4))
}

# %% order
penguins <- read.csv("penguins.csv")
a <- lm(body_mass ~ species + flipper_length,
  penguins)
b <- lm(body_mass ~ flipper_length + species,
  penguins)
first_ss <- anova(a)["species", "Sum Sq"]
anova(a)[c(1, 2, 4)]
anova(b)[c(1, 2, 4)]

# %% type-two
# With no interaction, drop1 gives Type II
last <- drop1(a, test = "F")
last_ss <- last["species", "Sum of Sq"]
last[-1, c(1, 2, 5)]

# %% lack
plant <- read.csv("stackloss.csv")
straight <- lm(stack_loss ~ air_flow, plant)
free <- lm(stack_loss ~ factor(air_flow), plant)
lack_f <- anova(straight, free)$F[2]
anova(straight, free)

# %% galton
galton <- read.csv("galton.csv")
heights_line <- lm(child ~ parent, galton)
any_shape <- lm(child ~ factor(parent), galton)
anova(heights_line, any_shape)
galton_r2 <- summary(heights_line)$r.squared
plant_r2 <- summary(straight)$r.squared
round(c(galton_r2, plant_r2), 2)

# %% unbalanced
orders <- c(breaks ~ wool + tension,
            breaks ~ tension + wool)
wool_ss <- function(model, rows)
  anova(lm(model, rows))["wool", "Sum Sq"]
for (rows in list(looms, looms[-(1:4), ]))
  print(round(sapply(orders, wool_ss, rows), 1))

# %% smoking
births <- read.csv("birthwt.csv")
with(births, table(race, smoke))
both <- lm(bwt ~ factor(race) * smoke, births)
# Smoking follows race, so its row is Type II
anova(both)[-1, c(1, 4, 5)]
additive <- lm(bwt ~ factor(race) + smoke,
  births)
smoke_gap <- coef(additive)[["smoke"]]
smoke_limits <- confint(additive)["smoke", ]
alone <- lm(bwt ~ smoke, births)
smoke_raw <- coef(alone)[["smoke"]]
grams <- c(smoke_gap, smoke_limits, smoke_raw)
round(unname(grams))
