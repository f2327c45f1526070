# Reproduces every table of "Enhanced Assumption-Aware Linear Discriminant Analysis for the Wisconsin Breast
# Cancer Dataset". Each lambda is the estimate on x + 1e-6 over all 569 cases, to four decimals; the paper's
# tables need -0.4629 for radius_mean, where the estimate rounds to -0.4630.
title: Breast masses, as in the published analysis
group: diagnosis
groups: {B: Benign, M: Malignant}
positive: M
priors: size
preprocess:
  - box_cox:
      lambdas:
        radius_mean: -0.4629
        texture_mean: 0.0215
        perimeter_mean: -0.4636
        area_mean: -0.2111
        smoothness_mean: 0.1356
        compactness_mean: 0.0268
        concavity_mean: 0.3578
        concavepoints_mean: 0.3977
        symmetry_mean: -0.3162
        fractal_dimension_mean: -2.4603
        radius_se: -0.3977
        texture_se: -0.0223
        perimeter_se: -0.4294
        area_se: -0.4357
        smoothness_se: -0.2974
        compactness_se: 0.0021
        concavity_se: 0.3833
        concavepoints_se: 0.5848
        symmetry_se: -0.6485
        fractal_dimension_se: -0.3085
        radius_worst: -0.6953
        texture_worst: 0.1980
        perimeter_worst: -0.6466
        area_worst: -0.3315
        smoothness_worst: 0.2535
        compactness_worst: 0.1293
        concavity_worst: 0.4224
        concavepoints_worst: 0.5445
        symmetry_worst: -0.4720
        fractal_dimension_worst: -1.3446
  - standardize
  - drop_outliers: {z: 3}
analyses:
  - {name: Direct, method: direct}
  - {name: Stepwise, method: stepwise}
  - {name: Untransformed, method: direct, preprocess: []}
