# %% data
engel <- read.csv("engel.csv")
round(head(engel, 3), 1)

# %% fit
lad <- quantreg::rq(foodexp ~ income,
                    data = engel)
lad_coef <- coef(lad)
round(lad_coef, 3)

# %% huber
huber <- MASS::rlm(foodexp ~ income,
  data = engel, acc = 1e-10, maxit = 100)
huber_coef <- coef(huber)
round(huber_coef, 3)

# %% quantile-fits
both <- quantreg::rq(foodexp ~ income,
  data = engel, tau = c(0.1, 0.9))
low_coef <- coef(both)[, 1]
high_coef <- coef(both)[, 2]
round(coef(both), 3)

# %% laplace
laplace_b <- mean(abs(resid(lad)))
laplace_loglik <-
  -nrow(engel) * (log(2 * laplace_b) + 1)
normal_loglik <- as.numeric(
  logLik(lm(foodexp ~ income, engel))
)
logliks <- c(laplace_loglik, normal_loglik)
round(c(laplace_b, logliks), 1)

# %% lift
lifted <- engel
up_by <- ifelse(resid(lad) > 1e-6, 1000, 0)
lifted$foodexp <- lifted$foodexp + up_by
form <- foodexp ~ income
lifted_lad <- quantreg::rq(form, data = lifted)
round(coef(lifted_lad), 3)
lifted_coef <- coef(lm(form, lifted))
round(lifted_coef, 3)

# %% allowance
upper <- quantreg::rq(form, 0.75, engel)
allowance <- sum(coef(upper) * c(1, 1000))
round(allowance)

# %% stackloss
plant <- read.csv("stackloss.csv")
leak <- stack_loss ~ air_flow
three_lines <- function(days) rbind(
  coef(lm(leak, days)),
  coef(quantreg::rq(leak, data = days)),
  coef(MASS::rlm(leak, days,
                 acc = 1e-10, maxit = 100))
)
round(three_lines(plant), 2)
stack_lad <- quantreg::rq(leak, data = plant)
stack_e <- resid(stack_lad)
round(stack_e[c(4, 21)], 1)

# %% stackloss-without
round(three_lines(plant[1:20, ]), 2)

# %% earnings
people <- read.csv("lalonde.csv")
people <- people[people$treat == 0, ]
pay <- re78 ~ re75
round(rbind(
  coef(lm(pay, people)),
  coef(quantreg::rq(pay, 0.5, people)),
  coef(quantreg::rq(pay, 0.1, people))
), 2)
