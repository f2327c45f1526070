"""The keys of a spec. These types drive the checker, the defaults and the JSON Schema."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MAX_GROUPS = 50
MAX_CATEGORIES = 50
MAX_VARIABLES = 20_000
MAX_ANALYSES = 50

# Kept as typed, so that the codes no, 01 and 1.0 mean themselves.
Text = Annotated[str, Meta(extra_json_schema={"type": ["string", "number", "boolean"]})]
Share = Annotated[float, Meta(gt=0, lt=1)]
Positive = Annotated[float, Meta(gt=0, le=1e12)]
NotNegative = Annotated[float, Meta(ge=0)]

Criterion = Literal["wilks", "mahalanobis", "smallest_f", "unexplained", "rao"]
Comparator = Literal["logistic", "svm", "random_forest", "decision_tree", "knn"]
ClassifierName = Literal["linear", "separate", "quadratic", "regularized", "kernel", "cuckoo", Comparator]
Detail = Literal["summary", "standard", "full"]
BelowLimit = Literal["half", "limit", "missing"]
PowerName = Literal["box_cox", "yeo_johnson", "log", "sqrt", "inverse"]
StepName = Literal[PowerName, "standardize", "impute", "drop_outliers", "winsorize"]
# fmt: off
TableId = Literal[
    "reading", "missing_values", "baseline", "preprocessing", "transforms", "winsorized_means", "winsorized_slopes",
    "winsorized_hit_rates", "mahalanobis_screen", "assumptions", "normality", "mardia", "brown_forsythe",
    "case_processing", "group_statistics", "equality_of_means", "pooled_matrices", "covariance_matrices",
    "log_determinants", "box_m", "failing_tolerance", "variables_entered", "variables_in", "variables_out",
    "stepwise_wilks", "pairwise_f", "eigenvalues", "wilks_lambda", "standardized_coefficients", "structure_matrix",
    "rotation", "canonical_coefficients", "centroids", "function_covariances", "function_log_determinants",
    "function_box_m", "classification_processing", "priors", "fisher_coefficients", "casewise", "outlier_cases",
    "classification_results", "hit_ratio", "tuning", "importance", "accuracy_estimates", "validated_counts",
    "measures", "comparison", "comparison_counts", "comparison_measures", "selection_frequency", "sample_size",
    "equation", "worked_case", "summary_groups", "summary_variables",
]
FigureId = Literal[
    "flow_plot", "skewness_plot", "winsorized_plot", "distance_plot", "scores_plot", "territorial_map",
    "separate_groups_plot", "convergence_plot", "curves_plot", "comparison_plot", "comparison_bars", "thousand_plot",
]
# fmt: on


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Read(Section, frozen=True):
    """How to read the data file, where that cannot be told from the file."""

    separator: Text | None = None
    decimal: Literal[".", ","] | None = None
    encoding: Text | None = None
    sheet: Text | None = None
    columns: list[Text] | None = None


class Select(Section, frozen=True):
    """Fit on the rows that hold this value, and report the others apart."""

    column: Text
    value: Text


class StepOptions(Section, frozen=True):
    """The variables that a step applies to; all by default."""

    variables: list[Text] | None = None


class Shifted(StepOptions, frozen=True):
    """`shift` is added first. By default only a column that needs one is shifted."""

    shift: Annotated[float, Meta(ge=-1e30, le=1e30)] | None = None


class YeoJohnson(StepOptions, frozen=True):
    """Lambdas that are not given are estimated."""

    lambdas: dict[str, Annotated[float, Meta(ge=-10, le=10)]] = {}


class BoxCox(Shifted, frozen=True):
    """Lambdas that are not given are estimated."""

    lambdas: dict[str, Annotated[float, Meta(ge=-10, le=10)]] = {}


class DropOutliers(StepOptions, frozen=True):
    """Drop training cases by |z| (3 by default), or by the p-value of their Mahalanobis distance."""

    z: Positive | None = None
    mahalanobis: Share | None = None


class Winsorize(StepOptions, frozen=True):
    """Replace a group's extreme training values by its median. By default the slopes pick the variables."""

    rule: Literal["scaled", "raw"] = "scaled"
    threshold: Positive = 0.75
    max_percent: Annotated[float, Meta(gt=0, le=80)] = 24.0


class Step(Section, frozen=True):
    """One preprocessing step with its options."""

    box_cox: BoxCox | None = None
    yeo_johnson: YeoJohnson | None = None
    log: Shifted | None = None
    sqrt: Shifted | None = None
    inverse: Shifted | None = None
    standardize: StepOptions | None = None
    impute: StepOptions | None = None
    drop_outliers: DropOutliers | None = None
    winsorize: Winsorize | None = None


class Functions(Section, frozen=True):
    """Caps on the canonical functions: their number, cumulative percent and significance."""

    max: Annotated[int, Meta(ge=1)] = MAX_GROUPS
    percent: Annotated[float, Meta(gt=0, le=100)] = 100.0
    significance: Annotated[float, Meta(gt=0, le=1)] = 1.0


class Settings(Section, frozen=True, kw_only=True):
    """The keys that an entry of `analyses` may override."""

    predictors: list[Text] | None = None
    preprocess: list[StepName | Step] = []
    method: Literal["direct", "stepwise"] | None = None
    criterion: Criterion = "wilks"
    f_enter: NotNegative = 3.84
    f_remove: NotNegative | None = None
    p_enter: Annotated[float, Meta(gt=0, le=1)] | None = None
    p_remove: Annotated[float, Meta(gt=0, le=1)] | None = None
    v_enter: NotNegative = 0.0
    max_steps: Annotated[int, Meta(ge=1, le=2 * MAX_VARIABLES)] | None = None
    tolerance: Annotated[float, Meta(ge=1e-10, lt=1)] = 0.001
    levels: dict[str, Annotated[int, Meta(ge=0, le=99)]] = {}
    functions: Annotated[int, Meta(ge=1)] | Functions = Functions()
    rotate: Literal["none", "coefficients", "structure"] = "none"
    classifier: ClassifierName = "linear"
    shrinkage: Annotated[float, Meta(ge=0, le=1)] | Literal["auto"] = 0.0
    priors: Literal["equal", "size"] | dict[str, Positive] | list[Positive] = "equal"
    costs: dict[str, Positive] = {}
    mean_substitution: bool = False
    seed: Annotated[int, Meta(ge=0, le=2**32 - 1)] = 0


class Analysis(Settings, frozen=True, kw_only=True):
    """One analysis. The first is the one that is summarised and saved."""

    name: Text = ""


class Validation(Section, frozen=True):
    """Repeated stratified cross-validation. By default the number of fits falls as the data grows."""

    folds: Annotated[int, Meta(ge=2, le=100)] | None = None
    repeats: Annotated[int, Meta(ge=1, le=100)] | None = None
    seed: Annotated[int, Meta(ge=0)] = 0


class Report(Section, frozen=True):
    """What the report holds and how it looks. Paths are relative to the spec."""

    detail: Detail = "standard"
    casewise: Literal["none", "misclassified", "all"] | Annotated[int, Meta(ge=1)] = "none"
    tables: list[Literal[TableId, FigureId]] | None = None
    paper: Literal["A4", "Letter"] = "A4"
    author: Text = ""
    date: Text = ""
    logo: Text | None = None
    templates: Text | None = None


class Spec(Settings, frozen=True, kw_only=True):
    """A spec for lda-report. Only `group` is required."""

    group: Text
    title: Text = ""
    groups: dict[str, Text] | list[Text] | None = None
    positive: Text | None = None
    prevalence: Share | None = None
    id: Text | None = None
    exclude: list[Text] = []
    categorical: list[Text] | dict[str, Text] = []
    labels: dict[str, Text] = {}
    missing: list[Text] | dict[str, list[Text]] = []
    below_limit: BelowLimit | None = None
    weight: Text | None = None
    select: Select | None = None
    read: Read = Read()
    analyses: Annotated[list[Analysis], Meta(max_length=MAX_ANALYSES)] = []
    validation: bool | Validation = True
    report: Report = Report()
