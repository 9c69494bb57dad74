# %% data
pima <- read.csv("pima.csv")
train <- subset(pima, split == "train", -split)
test <- subset(pima, split == "test", -split)
c(nrow(train), nrow(test))

# %% fit
library(MASS)
one <- lda(diabetes ~ glu, train)
at <- data.frame(glu = c(0, 1))
eta <- qlogis(predict(one, at)$posterior[, "1"])
lda_coef <- unname(c(eta[1], diff(eta)))
round(lda_coef, 4)
logistic <- glm(diabetes ~ glu, binomial, train)
glm_coef <- coef(logistic)
round(glm_coef, 4)

# %% seven
a <- predict(lda(diabetes ~ ., train), test)
b <- predict(glm(diabetes ~ ., binomial, train),
             test, type = "response")
wrong <- c(sum(a$class != test$diabetes),
           sum((b > 0.5) != test$diabetes))
wrong

# %% typo
typo <- train
row <- which.max(typo$glu * typo$diabetes)
typo$glu[row] <- 10 * typo$glu[row]
misled <- lda(diabetes ~ glu, typo)
p <- predict(misled, at)$posterior
typo_lda <- diff(qlogis(p[, "1"]))
typo_glm <- suppressWarnings(
  coef(glm(diabetes ~ glu, binomial, typo))[2])
round(unname(c(typo_lda, typo_glm)), 4)

# %% penguins
birds <- na.omit(read.csv("penguins.csv",
  na.strings = ""))
birds$mass <- birds$body_mass / 1000
adelie <- subset(birds, species == "Adelie")
gentoo <- subset(birds, species == "Gentoo")
early <- subset(adelie, year < 2009)
later <- subset(adelie, year == 2009)
aggregate(cbind(mass, bill_depth) ~ sex,
  early, sd)
rule <- lda(sex ~ mass + bill_depth, early)
p <- predict(rule)$posterior[, "male"]
bird_coef <- coef(
  lm(qlogis(p) ~ mass + bill_depth, early))
round(bird_coef, 2)
error <- function(new)
  mean(predict(rule, new)$class != new$sex)
bird_errors <- sapply(list(later, gentoo),
  error)
round(bird_errors, 2)
