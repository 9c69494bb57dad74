local({
  # As r-tasks.js reads it: the size, each column's count of values, the codes, then the values.
  send_sheet <- function(sheet, path) {
    out <- file(path, "wb")
    on.exit(close(out))
    values <- lapply(sheet, unique)
    writeBin(c(dim(sheet), unname(lengths(values))), out)
    for (j in seq_along(sheet)) writeBin(match(sheet[[j]], values[[j]]) - 1L, out)
    for (each in values) writeBin(enc2utf8(replace(each, is.na(each), "")), out, useBytes = TRUE)
  }

  # The shortest r = start + z'u with u >= 0, by Lawson and Hanson's active set. There z r >= 0.
  # It stops early at any r shorter than `enough`.
  shortest <- function(z, start, enough) {
    active <- integer()
    u <- numeric()
    r <- start
    for (step in seq_len(100 * ncol(z))) {
      size <- sqrt(sum(r^2))
      margins <- replace(drop(z %*% r), active, 0)
      if (size < enough || min(margins) > -1e-9 * size) return(r)
      active <- c(active, which.min(margins))
      u <- c(u, 0)
      repeat {
        basis <- qr(t(z[active, , drop = FALSE]), tol = 1e-13)
        best <- qr.coef(basis, -start)
        if (all(best > 0)) break
        shares <- ifelse(best > 0, Inf, u / pmax(u - best, 1e-300))
        u <- (u + min(shares) * (best - u))[-which.min(shares)]
        active <- active[-which.min(shares)]
      }
      u <- best
      r <- qr.resid(basis, start)
    }
    stop("the test for separation did not finish")
  }

  # The rows in an orthonormal basis, each of length 1, with those of non-events reversed.
  signed_rows <- function(x, event) {
    z <- x %*% backsolve(qr.R(qr(x)), diag(ncol(x)))
    z * ifelse(event, 1, -1) / pmax(sqrt(rowSums(z^2)), 1e-300)
  }

  # The outcomes overlap exactly when positive weights w give z'w = 0 (Stiemke's lemma). If instead
  # a unit vector b has z b >= 0, then w >= 1 gives |z'w| >= sum(z b) >= |z b| >= 1. So the shortest
  # z'w has length 0 or at least 1, and the verdict does not rest on glm's warnings.
  separated <- function(z) sum(shortest(z, colSums(z), 0.5)^2) >= 0.25

  # No row need lie on the boundary if the origin is outside the rows' convex hull.
  completely <- function(z) {
    r <- shortest(cbind(z, 1), c(numeric(ncol(z)), -1), 1e-10)
    b <- r[seq_len(ncol(z))]
    sum(r^2) >= 1e-20 && min(z %*% b) > 1e-9 * sqrt(sum(b^2))
  }

  separation <- function(x, event, term) {
    z <- signed_rows(x, event)
    if (!separated(z)) return(NULL)
    alone <- function(name) separated(signed_rows(x[, term %in% c("", name), drop = FALSE], event))
    c(if (completely(z)) "complete" else "quasi", Filter(alone, setdiff(term, "")))
  }

  # The first dependent term, and then those that it is made from.
  aliasing <- function(x, basis, term) {
    column <- basis$pivot[basis$rank + 1]
    parts <- abs(qr.coef(basis, x[, column])) * sqrt(colSums(x^2))
    c("aliased", setdiff(term[c(column, which(parts > 1e-6 * max(parts, na.rm = TRUE)))], ""))
  }

  # `model` is a model frame, or an lm or glm that the reader's own code has fitted.
  faults <- function(model) {
    if (!inherits(model, c("data.frame", "lm"))) return(list())
    frame <- if (is.data.frame(model)) droplevels(model) else model.frame(model)
    x <- model.matrix(terms(model), frame)
    y <- model.response(frame)
    term <- c("", labels(terms(model)))[attr(x, "assign") + 1]
    basis <- qr(x)
    if (basis$rank < ncol(x)) return(list(aliasing(x, basis, term)))
    if (inherits(model, "glm")) y <- if (family(model)$family == "binomial") model$y else NULL
    binary <- if (is.data.frame(model)) is.factor(y) else inherits(model, "glm") && length(y) && all(y %in% 0:1)
    inflation <- diag(chol2inv(qr.R(basis))) * colSums(scale(x, scale = FALSE)^2)
    collinear <- unique(term[inflation > 100 & term %in% names(Filter(is.numeric, frame))])
    exact <- !binary && is.numeric(y) && sum(qr.resid(basis, y)^2) < 1e-16 * sum((y - mean(y))^2)
    list(
      if (binary) separation(x, if (is.factor(y)) y != levels(y)[1] else y == 1, term),
      if (exact) "exact",
      if (length(collinear)) c("collinear", collinear)
    )
  }

  send_faults <- function(model, path) writeLines(vapply(faults(model), paste, "", collapse = "\t"), path)

  environment()
}, new.env(parent = as.environment("package:stats")))
