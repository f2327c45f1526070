"""How each kind of rule is fitted to prepared cases on chosen variables."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from msgspec import structs

from lda_report.arrays import Floats, Ints
from lda_report.data.dataset import Cases
from lda_report.errors import InputError
from lda_report.model.comparators import fit_comparator
from lda_report.model.recipe import Recipe
from lda_report.model.rules import CutRule, KernelFeatures, KernelRule, NormalRule, Rule
from lda_report.stats import cuckoo, shrinkage
from lda_report.stats.box_m import rank_and_log_determinant
from lda_report.stats.canonical import Canonical, canonical_fit, whitener
from lda_report.stats.classify import squared_distances
from lda_report.stats.folds import assign_folds
from lda_report.stats.moments import Moments, group_sscp, moments_of

INNER_FOLDS = 5
LANDMARKS = 200
KERNEL_RIDGE = 0.01
# Tuning, kernels and comparators learn from at most this many cases of a group.
MOST_PER_GROUP = 5000


@dataclass(frozen=True)
class Training:
    """`cases` holds the chosen `variables` only; `moments` covers all of the analysis's."""

    recipe: Recipe
    cases: Cases
    moments: Moments
    variables: Ints
    priors: Floats
    positive: int | None

    @property
    def origin(self) -> Floats:
        return self.moments.grand_mean[self.variables]

    @property
    def total_sd(self) -> Floats:
        return self.moments.total_sd[self.variables]


@dataclass(frozen=True)
class Fitted:
    """A rule, and what the report can say of how it was found. `sampled` is true if MOST_PER_GROUP cut its cases."""

    rule: Rule
    canonical: Canonical | None = None
    tuned: dict[str, float] = field(default_factory=dict)
    search: cuckoo.Search | None = None
    sampled: bool = False


def fit_rule(training: Training) -> Fitted:
    if not len(training.variables):
        return Fitted(NormalRule(np.empty(0), np.empty((0, 0)), np.empty((training.cases.groups, 0))))
    return FITTERS.get(training.recipe.settings.classifier, _comparator)(training)


def _linear(training: Training) -> Fitted:
    moments, variables, settings = training.moments, training.variables, training.recipe.settings
    tuned = {}
    if training.recipe.classical:
        white = whitener(moments, variables)
    else:
        cases, basis = training.cases, shrinkage.standard_basis(moments, variables)
        covariance = shrinkage.pooled_covariance(moments, variables, basis)
        if settings.shrinkage == "auto":
            amount = shrinkage.estimate_shrinkage(
                moments, variables, covariance, cases.values, cases.group, cases.weight
            )
        else:
            amount = max(settings.shrinkage, shrinkage.LEAST_SHRINKAGE)
        white, tuned = basis @ shrinkage.shrunk_whitener(covariance, amount)[0], {"shrinkage": amount}
    canonical = canonical_fit(moments, variables, white).capped(training.recipe.function_caps)
    if settings.rotate != "none" and canonical.functions > 1:
        loadings = canonical.standardized if settings.rotate == "coefficients" else canonical.structure[variables]
        canonical = canonical.rotated(loadings)
    return Fitted(NormalRule(training.origin, canonical.coefficients, canonical.centroids), canonical, tuned)


def _own_covariances(rule: NormalRule, cases: Cases, counts: Floats, remedy: str) -> NormalRule:
    """The rule with each group's own covariance on its axes."""
    covariances = group_sscp(rule.scores(cases.values), cases.group, cases.weight, rule.centres)
    covariances /= np.maximum(counts - 1, 1e-9)[:, None, None]
    axes = covariances.shape[1]
    for number, covariance in enumerate(covariances, 1):
        if rank_and_log_determinant(covariance, np.ones(axes))[0] < axes:
            raise InputError(
                f"group number {number} has no covariance matrix of full rank: it has {counts[number - 1]:g} cases for "
                f"{axes} dimensions, or a variable is constant in it. Use {remedy}."
            )
    return _with_covariances(rule, list(covariances), 0.0)


def _with_covariances(rule: NormalRule, covariances: list[Floats], amount: float) -> NormalRule:
    whiteners, logs = zip(*(shrinkage.shrunk_whitener(covariance, amount) for covariance in covariances), strict=True)
    return structs.replace(rule, whiteners=np.array(whiteners), log_determinants=np.array(logs))


def _separate(training: Training) -> Fitted:
    linear = _linear(training)
    assert isinstance(linear.rule, NormalRule)
    return replace(
        linear, rule=_own_covariances(linear.rule, training.cases, training.moments.counts, "classifier: linear")
    )


def _quadratic(training: Training) -> Fitted:
    moments, white = training.moments, whitener(training.moments, training.variables)
    rule = NormalRule(training.origin, white, moments.deviations[:, training.variables] @ white, scored=False)
    return Fitted(_own_covariances(rule, training.cases, moments.counts, "classifier: regularized"))


def _regularized(training: Training) -> Fitted:
    """The grid is ordered from the simplest rule, so that a tie, or no usable inner fold, gives that one."""
    sample = training.cases.sample(MOST_PER_GROUP, training.recipe.settings.seed)
    fold = assign_folds(sample.group, sample.patient, INNER_FOLDS, np.random.default_rng(training.recipe.settings.seed))
    brier = np.zeros((len(shrinkage.POOLING_GRID), len(shrinkage.SHRINKAGE_GRID)))
    shares = sample.counts() / sample.weight.sum()
    for number in np.unique(fold):
        inner, held = sample.rows(fold != number), sample.rows(fold == number)
        if inner.counts().min() > 1:
            moments = moments_of(inner.values, inner.group, inner.weight, inner.groups)
            if len(varying := np.flatnonzero(moments.varies)):
                shapes = shrinkage.GroupShapes.of(
                    moments, varying, inner.columns(varying).values, inner.group, inner.weight
                )
                # The Brier score is proper only at the mix of groups that is scored, so that is the prior here.
                brier += shapes.brier_scores(held.columns(varying).values, held.group, held.weight, shares)
    row, column = np.unravel_index(brier.argmin(), brier.shape)
    pooling, amount = float(shrinkage.POOLING_GRID[row]), float(shrinkage.SHRINKAGE_GRID[column])
    cases = training.cases
    shapes = shrinkage.GroupShapes.of(training.moments, training.variables, cases.values, cases.group, cases.weight)
    rule = NormalRule(shapes.origin, shapes.basis, shapes.centres, scored=False)
    return Fitted(
        _with_covariances(rule, list(shapes.blended(pooling)), amount), tuned={"pooling": pooling, "shrinkage": amount}
    )


def _kernel(training: Training) -> Fitted:
    """Fisher's rule on similarities to a fixed number of landmarks, which bounds the memory."""
    seed = training.recipe.settings.seed
    sample = training.cases.sample(MOST_PER_GROUP, seed)
    landmarks = (sample.sample(max(LANDMARKS // sample.groups, 10), seed).values - training.origin) / training.total_sd
    apart = squared_distances(landmarks, landmarks)
    typical = float(np.median(apart[apart > 1e-9])) if (apart > 1e-9).any() else 1.0
    features = KernelFeatures(training.origin, training.total_sd, landmarks, 1 / typical)
    moments = moments_of(features.of(sample.values), sample.group, sample.weight, sample.groups)
    covariance = moments.within() / moments.df
    unit = max(float(covariance.diagonal().mean()), 1e-12)
    white = shrinkage.shrunk_whitener(covariance / unit, KERNEL_RIDGE)[0] / np.sqrt(unit)
    canonical = canonical_fit(moments, np.arange(len(landmarks)), white)
    linear = NormalRule(moments.grand_mean, canonical.coefficients, canonical.centroids)
    tuned = {"landmarks": len(landmarks), "gamma": features.gamma}
    return Fitted(KernelRule(features, linear), tuned=tuned, sampled=len(sample) < len(training.cases))


def _cuckoo(training: Training) -> Fitted:
    moments, variables = training.moments, training.variables
    if moments.groups != 2:
        raise InputError(
            f"the cuckoo classifier takes two groups, and there are {moments.groups}. Pick two with 'groups'."
        )
    high = 1 if training.positive is None else training.positive
    targets, shares = np.array(cuckoo.TARGETS if high else cuckoo.TARGETS[::-1]), moments.counts / moments.n
    within = whitener(moments, variables)
    apart = moments.deviations[:, variables] @ within
    total = (moments.df * np.eye(len(variables)) + (apart.T * moments.counts) @ apart) / moments.n
    white = within @ shrinkage.shrunk_whitener(total, 0.0)[0]
    products = np.append((shares * targets) @ moments.deviations[:, variables] @ white, shares @ targets)
    search = cuckoo.cuckoo_search(products, float(shares @ targets**2), training.recipe.settings.seed)
    rule = CutRule(training.origin, white @ search.weights[:-1], float(search.weights[-1]), cuckoo.CUT, high)
    return Fitted(rule, search=search)


def _comparator(training: Training) -> Fitted:
    settings = training.recipe.settings
    sample = training.cases.sample(MOST_PER_GROUP, settings.seed)
    rule = fit_comparator(settings.classifier, sample, training.origin, training.total_sd, settings.seed)
    return Fitted(rule, sampled=len(sample) < len(training.cases))


FITTERS: dict[str, Callable[[Training], Fitted]] = {
    "linear": _linear,
    "separate": _separate,
    "quadratic": _quadratic,
    "regularized": _regularized,
    "kernel": _kernel,
    "cuckoo": _cuckoo,
}
