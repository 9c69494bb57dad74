# %% data
pima <- read.csv("pima.csv")
train <- subset(pima, split == "train", -split)
test <- subset(pima, split == "test", -split)
fit <- glm(diabetes ~ ., binomial, train)
prob <- predict(fit, test, type = "response")
y <- test$diabetes
round(rbind(prob, y)[, 1:4], 2)

# %% confusion
counts <- table(observed = y,
  predicted = as.integer(prob >= 0.5))
counts

# %% by-hand
positive <- prob >= 0.5
sensitivity <- mean(positive[y == 1])
specificity <- 1 - mean(positive[y == 0])
precision <- mean(y[positive])
f1 <- 2 / (1 / precision + 1 / sensitivity)
round(rbind(sensitivity, specificity,
            precision, f1), 3)

# %% auc
gap <- outer(prob[y == 1], prob[y == 0], "-")
area <- mean(gap > 0) + mean(gap == 0) / 2
round(area, 4)

# %% bins
bin <- (5 * (rank(prob) - 1)) %/% length(prob)
predicted <- tapply(prob, bin, mean)
observed <- tapply(y, bin, mean)
round(cbind(predicted, observed,
  n = table(bin)), 2)

# %% two-thresholds
simple <- glm(diabetes ~ glu, binomial, train)
risk <- predict(simple, test, type = "response")
table(observed = y, predicted = +(risk >= 0.25))
table(observed = y, predicted = +(risk >= 0.5))

# %% halve
halved <- prob / 2
apart <- outer(halved[y == 1],
  halved[y == 0], "-")
round(mean(apart > 0) + mean(apart == 0) / 2, 3)
halved_loss <- -mean(
  dbinom(y, 1, halved, log = TRUE))
round(halved_loss, 3)
sum(halved >= 0.5)

# %% visits
wells <- read.csv("wells.csv")
wells$stay <- wells$switched == "no"
known <- wells[c(TRUE, FALSE), ]
fresh <- wells[c(FALSE, TRUE), ]
stays <- glm(stay ~ log(arsenic) + distance +
  education, binomial, known)
chance <- predict(stays, fresh,
  type = "response")
stay <- fresh$stay
visit <- chance >= quantile(chance, 0.75)
visit_precision <- mean(stay[visit])
lead <- outer(chance[stay], chance[!stay], "-")
visit_area <- mean(lead > 0) +
  mean(lead == 0) / 2
round(c(visit_precision, visit_area), 2)
fifth <- (5 * (rank(chance) - 1)) %/%
  length(chance)
round(cbind(
  predicted = tapply(chance, fifth, mean),
  observed = tapply(stay, fifth, mean)), 2)
