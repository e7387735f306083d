# The same jobs as people do them in R. Prints the elapsed seconds.
# Usage: Rscript benchmarks/peers.R JOB [ARGUMENT ...]
suppressMessages(library(pROC))
arguments <- commandArgs(TRUE)

mics <- function(change, improved) {
  b <- coef(glm(improved ~ change, family = binomial))
  curve <- roc(improved, change, levels = c(0, 1), direction = "<")
  log_odds <- qlogis(mean(improved))
  predictive <- (log_odds - b[[1]]) / b[[2]]
  r <- cor(change, improved)
  c(mean(change[improved == 1]), mean(coords(curve, "best", transpose = FALSE)$threshold), predictive,
    predictive - c(0.090 + 0.103 * r, (0.8 / 0.5 - 0.5) * r) * sd(change) * log_odds)
}

job <- switch(arguments[1],
  bootstrap = {
    data <- read.csv(arguments[2])
    change <- data$follow_up - data$baseline
    function() replicate(as.integer(arguments[3]), {
      rows <- sample(nrow(data), replace = TRUE)
      mics(change[rows], data$improved[rows])
    })
  },
  experiments = function() replicate(as.integer(arguments[2]), {
    baseline <- rnorm(2000, 40, 10)
    change <- rnorm(2000, 18, 10)
    observed <- round(baseline + change + rnorm(2000, 0, 5)) - round(baseline + rnorm(2000, 0, 5))
    mics(observed, as.numeric(change > rnorm(2000, 15, 2)))
  }),
  base_rates = function() for (k in 1:15) for (rho in 0:9 / 10) for (z in c(1.282, 1.645, 1.960)) {
    declines <- rowSums(MASS::mvrnorm(100000, rep(0, k), diag(1 - rho, k) + rho) < -z)
    sapply(1:3, function(m) mean(declines >= m))
  },
  items = {
    source("tests/fixtures/item_models.R")
    data <- read.csv(arguments[2])
    first <- grep("^a", names(data), value = TRUE)
    second <- grep("^b", names(data), value = TRUE)
    function() item_models(data, first, second, "improved")
  })

cat(system.time(job())[["elapsed"]], "\n")
