# %% data
births <- read.csv("birthwt.csv")
table(births[c("smoke", "low")])

# %% straight
line <- lm(low ~ lwt + smoke, data = births)
lowest <- min(fitted(line))
round(lowest, 3)

# %% fit
fit <- glm(low ~ smoke,
  family = binomial, data = births)
estimates <- coef(fit)
round(estimates, 3)

# %% both
both <- glm(low ~ lwt + smoke,
  family = binomial, data = births)
ratios <- exp(coef(both))
round(ratios, 3)

# %% wells
wells <- read.csv("wells.csv")
moves <- glm(
  switched == "yes" ~ distance + arsenic,
  family = binomial, data = wells)
round(coef(moves), 5)

# %% observed-logits
pima <- read.csv("pima.csv")
group <- cut(pima$glu,
  quantile(pima$glu, 0:5 / 5),
  include.lowest = TRUE)
bands <- aggregate(
  pima[c("glu", "diabetes")],
  list(group), mean)[-1]
band_logits <- qlogis(bands$diabetes)
onset <- glm(diabetes ~ glu, binomial, pima)
round(cbind(bands, logit = band_logits,
  line = predict(onset, bands)), 2)

# %% working-mothers
women <- read.csv("women_work.csv")
women$works <- women$work != "none"
jobs <- glm(works ~ children + husband_income,
  family = binomial, data = women)
round(exp(coef(jobs)), 3)
pair <- data.frame(husband_income = 14,
  children = c("absent", "present"))
work_chances <- predict(jobs, pair,
  type = "response")
round(work_chances, 3)
