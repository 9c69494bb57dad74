# %% invent
sheet <- read.csv("checkup.csv",
  check.names = FALSE, colClasses = "character")
path <- tempfile(fileext = ".csv")
write.csv(sheet, path,
  row.names = FALSE, fileEncoding = "CP949")

# %% wrong-encoding
cat(try(read.csv(path), silent = TRUE))

# %% read
raw <- read.csv(path,
  fileEncoding = "CP949", check.names = FALSE)
head(raw, 4)

# %% headers
writeLines(gsub(" ", "_", names(raw)))
names(raw) <- trimws(names(raw))

# %% no-backticks
model <- "혈압(mmHg) ~ 걸음 수"
cat(try(lm(model, raw), silent = TRUE))

# %% text-numbers
mistaken <- lm(`혈압(mmHg)` ~ `걸음 수`, raw)
length(coef(mistaken))

# %% find-text
ages <- raw[["나이(세)"]]
numbers <- suppressWarnings(as.numeric(ages))
failed <- is.na(numbers)
unique(ages[failed])

# %% reread
data <- read.csv(path, fileEncoding = "CP949",
  na.strings = c("", "모름"))
names(data) <- c("나이", "걸음", "흡연",
                 "혈압", "복약", "검사")
digits <- gsub(",", "", data$걸음)
data$걸음 <- as.numeric(digits)
measured <- Filter(is.numeric, data)
sapply(measured, range, na.rm = TRUE)

# %% three-answers
levels(factor(data$복약))

# %% strip
length(unique(data$흡연))
for (column in c("흡연", "복약", "검사")) {
  labels <- trimws(data[[column]])
  labels[labels == ""] <- NA
  data[[column]] <- labels
}
table(data$흡연)

# %% baseline
round(coef(lm(혈압 ~ 흡연, data)), 1)
habits <- c("비흡연", "과거 흡연", "현재 흡연")
stopifnot(na.omit(data$흡연) %in% habits)
data$흡연 <- factor(data$흡연, habits)

# %% linear
fit <- lm(혈압 ~ 나이 + I(걸음/1000) + 흡연, data)
estimates <- coef(fit)
summary(fit)

# %% diagnostics
par(mfrow = c(2, 2), mar = c(3, 3, 1.5, 0.5),
  mgp = c(1.8, 0.6, 0), cex = 0.7)
plot(fit, pch = 15, cex = 0.3,
  cex.caption = 0.7)

# %% positive
data$검사 <- factor(data$검사, c("음성", "양성"))
test <- glm(검사 ~ 나이 + 흡연, binomial, data)
round(coef(test), 2)

# %% trap
data$판정 <- factor(
  ifelse(data$검사 == "양성", "이상", "정상"))
wrong <- glm(판정 ~ 나이 + 흡연, binomial, data)
levels(data$판정)
round(coef(wrong), 2)

# %% event
right <- glm(판정 == "이상" ~ 나이 + 흡연,
  binomial, data)
logits <- coef(right)
ends <- confint(right)
result <- exp(cbind(odds_ratio = logits, ends))
round(result[-1, ], 2)

# %% hangul
cdplot(검사 ~ 나이, data = data)

# %% save
saved <- file.path(tempdir(), "오즈비.csv")
out <- file(saved, "w")
cat("\ufeff", file = out)
write.csv(result[-1, ], out)
close(out)

# %% same-rows
kept <- subset(data, !is.na(걸음))
small <- lm(혈압 ~ 나이 + 흡연, kept)
steps_p <- anova(small, fit)[2, "Pr(>F)"]
c(nobs(small), nobs(fit))

# %% treated
pills <- glm(복약 == "예" ~ 나이, binomial, data)
ends <- confint(pills, "나이")
round(exp(10 * c(coef(pills)["나이"], ends)), 2)
