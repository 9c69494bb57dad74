# Runs a reader's cell in the browser, as a console would. The value is a list of two functions.
# They live outside the global environment, where a reader may redefine or remove anything.
local({
  options(warn = 1, width = 72, useFancyQuotes = FALSE) # as when the book's output was recorded
  options(device = function(...) webr::canvas()) # for plots that nobody sees
  MOST_PLOTS <- 12

  # What cannot work in a page says so.
  refuse <- function(why) function(...) stop(why, call. = FALSE)
  in_page <- attach(NULL, name = "page")
  in_page$install.packages <- refuse("this R has only its base packages, and can install no other")
  in_page$help <- in_page$`?` <- refuse("this R has no help pages")
  in_page$q <- in_page$quit <- refuse("this R ends when you close the page")
  for (device in c("pdf", "png", "jpeg", "svg"))
    in_page[[device]] <- refuse("this R draws below the cell: leave out the line that opens a file")

  # webR reads CP949 but cannot write it, so look each character up among all that it reads.
  in_page$write.csv <- function(x, file = "", ..., fileEncoding = "") {
    if (!toupper(fileEncoding) %in% c("CP949", "EUC-KR"))
      return(utils::write.csv(x, file, ..., fileEncoding = fileEncoding))
    utils::write.csv(x, file, ...)
    codes <- c(as.list(as.raw(1:127)), asplit(sapply(expand.grid(129:254, 65:254), as.raw), 1))
    text <- strsplit(paste0(readLines(file), "\n", collapse = ""), "")[[1]]
    found <- match(text, iconv(codes, "CP949", "UTF-8"))
    if (anyNA(found)) stop("CP949 has no ", text[is.na(found)][1])
    writeBin(unlist(codes[found], use.names = FALSE), file)
  }

  # The state after each earlier cell is kept, so only what follows a change is run again.
  # `lost` gives, for each variable that an earlier cell failed to set, the reason.
  state <- function(code, lost, faults) list(
    code = code, lost = lost, faults = faults,
    variables = as.list(globalenv(), all.names = TRUE), options = options(),
    attached = sapply(search(), as.environment, simplify = FALSE)
  )
  restore <- function(state) {
    while (sink.number()) sink()
    for (name in setdiff(search(), names(state$attached)))
      detach(name, character.only = TRUE, force = TRUE)
    for (name in rev(setdiff(names(state$attached), search()))) {
      if (startsWith(name, "package:")) attachNamespace(sub("package:", "", name))
      else attach(state$attached[[name]], name = name, warn.conflicts = FALSE)
    }
    rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
    list2env(state$variables, globalenv())
    options(state$options)
  }
  last <- fresh <- state(NULL, character(), character())
  states <- list()

  said <- function(kind, condition) {
    call <- conditionCall(condition)
    ours <- is.null(call) || identical(call, quote(eval(statement, globalenv())))
    where <- if (!ours) paste0(" in ", deparse(call, nlines = 1))
    paste0(kind, where, ": ", conditionMessage(condition))
  }
  parsed <- function(code) tryCatch(
    parse(text = code, keep.source = FALSE),
    error = function(e) simpleError(sub("^<text>:(\\d+):\\d+", "line \\1", conditionMessage(e)))
  )
  # The error, if there is one.
  attempt <- function(statement, shown) tryCatch(
    withCallingHandlers(
      {
        result <- withVisible(eval(statement, globalenv()))
        if (shown && result$visible) eval(quote(base::print(x)), list(x = result$value), globalenv())
        NULL
      },
      message = function(m) {
        cat(conditionMessage(m))
        tryInvokeRestart("muffleMessage")
      },
      warning = function(w) {
        if (getOption("warn") >= 2) return()
        if (getOption("warn") >= 0) cat("Warning message:\n", conditionMessage(w), "\n", sep = "")
        tryInvokeRestart("muffleWarning")
      }
    ),
    error = identity, tooManyPlots = identity
  )
  target <- function(statement) {
    if (!inherits(statement, c("<-", "="))) return(NULL)
    while (is.call(statement)) statement <- statement[[2]]
    as.character(statement)
  }
  causes <- function(statement, lost) unique(lost[intersect(names(lost), all.names(statement))])

  # An earlier cell goes on past an error, such as a missing package. What it failed to set is
  # removed, lest an older value pass for it.
  run_earlier <- function(code, before) {
    lost <- before$lost
    statements <- parsed(code)
    if (inherits(statements, "error"))
      return(state(code, lost, said("Error", statements)))
    faults <- character()
    for (statement in statements) {
      capture.output(error <- attempt(statement, shown = FALSE))
      name <- target(statement)
      cause <- if (!is.null(error)) c(causes(statement, lost), said("Error", error))[1]
      faults <- c(faults, if (!inherits(error, "packageNotFoundError")) cause)
      lost <- lost[setdiff(names(lost), name)]
      if (!is.null(error) && !is.null(name)) {
        lost[name] <- cause
        rm(list = intersect(name, ls(globalenv(), all.names = TRUE)), envir = globalenv())
      }
    }
    state(code, lost, faults)
  }

  # R would catch an error that a hook raises, and go on.
  too_many <- simpleCondition(paste("a cell can show only", MOST_PLOTS, "plots"))
  class(too_many) <- c("tooManyPlots", "condition")
  setHook("before.plot.new", function() {
    if (length(webr::canvas_cache()) >= MOST_PLOTS && par("page"))
      signalCondition(too_many)
  })

  list(
    # Brings R to where the earlier cells leave it, and gives the first error of each, or "".
    prepare = function(earlier, files_changed) {
      if (files_changed) states <<- list()
      known <- 0
      while (known < min(length(states), length(earlier)) &&
        states[[known + 1]]$code == earlier[[known + 1]]) known <- known + 1
      if (known < length(earlier)) states <<- states[seq_len(known)]
      last <<- if (known) states[[known]] else fresh
      restore(last)
      for (place in setdiff(seq_along(earlier), seq_len(known))) {
        states[[place]] <<- last <<- run_earlier(earlier[[place]], last)
        graphics.off()
      }
      vapply(states[seq_along(earlier)], function(state) c(state$faults, "")[[1]], "")
    },
    # Gives nothing, or the error and then any earlier errors that led to it.
    run = function(code) {
      on.exit({
        while (sink.number()) sink()
        cat("\n") # the last line is sent only once it ends
      })
      statements <- parsed(code)
      if (inherits(statements, "error")) return(said("Error", statements))
      for (statement in statements) {
        error <- attempt(statement, shown = TRUE)
        if (!is.null(error)) return(c(said("Error", error), causes(statement, last$lost)))
      }
      character()
    }
  )
}, new.env(parent = as.environment("package:stats")))
