"""Curves and tests from R's survival and lifelines; signatures from NumPy and lifelines."""

import fixture
import numpy as np
from lifelines.statistics import logrank_test

R = """
library(survival)
d <- transform(lung, event = status - 1, ecog = ph.ecog, loss = wt.loss)
d <- d[c("time", "event", "sex", "ecog", "age", "loss")]
curve <- function(type) {
  fit <- survfit(Surv(time, event) ~ 1, d[d$sex == 2, ], conf.type = type)
  median <- summary(fit)$table[c("median", "0.95LCL", "0.95UCL")]
  list(steps = cbind(fit$time, fit$n.risk, fit$n.event, fit$n.censor, fit$surv, fit$lower,
                     fit$upper), median = unname(median))
}
test <- function(formula) {
  fit <- survdiff(formula, d)
  list(statistic = fit$chisq, p = fit$pvalue, expected = rowSums(as.matrix(fit$exp)))
}
model <- function(formula) {
  whole <- coxph(formula, d, x = TRUE, control = coxph.control(eps = 1e-11, toler.chol = 1e-13))
  fit <- summary(whole)
  list(terms = unname(cbind(fit$coefficients[, c(1, 3, 5)], fit$conf.int[, 3:4])),
       proportional = unname(cox.zph(whole, terms = FALSE)$table[, "p"]),
       patients = fit$n, log_likelihood = fit$loglik[2], p = unname(fit$logtest[3]))
}
list(
  version = as.character(packageVersion("survival")),
  lung = as.list(d),
  curves = list(curve("log-log"), curve("log")),
  tests = list(test(Surv(time, event) ~ ecog), test(Surv(time, event) ~ ecog + strata(sex))),
  models = list(model(Surv(time, event) ~ age + loss + factor(ecog)),
                model(Surv(time, event) ~ age + loss + factor(ecog) + strata(sex)))
)
"""


def signature(expression, times, events, scale):
    centred = expression - np.nanmean(expression, axis=1, keepdims=True)
    if scale:
        centred /= np.nanstd(expression, axis=1, keepdims=True)
    centred = np.nan_to_num(centred)
    _, lengths, directions = np.linalg.svd(centred, full_matrices=False)
    scores = lengths[0] * directions[0]
    scores *= np.sign(scores @ centred.mean(axis=0))
    high = scores > np.median(scores)
    test = logrank_test(times[high], times[~high], events[high], events[~high])
    return {"scores": scores, "p": test.p_value}


def simulated():
    random = np.random.default_rng(6)
    growth = random.normal(size=61)
    loadings = random.normal(0.4, 0.6, size=(30, 1))
    expression = (loadings * growth + random.normal(size=(30, 61)) + 8).round(2)
    times = np.ceil(random.exponential(12 * np.exp(-growth)))
    events = random.random(61) < 0.75
    correlations = np.corrcoef(expression)[4]
    markers = np.argsort(-correlations)[:6]
    index = np.median(expression[markers], axis=0)
    slope = np.polyfit(index, expression[7], 1)[0]
    sets = [[3], [0, 1], list(range(5, 25))]
    gappy = expression.copy()
    gappy[6, ::7] = np.nan
    return {
        "expression": expression,
        "times": times,
        "events": events,
        "sets": sets,
        "signatures": [
            [signature(gappy[genes], times, events, scale) for genes in sets]
            for scale in (False, True)
        ],
        "correlations": correlations,
        "markers": markers,
        "adjusted": expression[7] - slope * (index - index.mean()),
    }


fixture.write("survival", ["numpy", "lifelines"], fixture.run_r(R, {}))
fixture.write("signatures", ["numpy", "lifelines"], simulated())
