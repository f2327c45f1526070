# The analysis that we recommend for the Wisconsin Diagnostic Breast Cancer data.
title: Breast masses, fine-needle aspirates
group: diagnosis
groups: {B: Benign, M: Malignant}
positive: M
prevalence: 0.2          # an example: give the share of malignant masses where the rule will be used

preprocess: [box_cox]    # most of the measurements are skewed
priors: size

analyses:                # the first is summarised and saved
  - {name: Regularized, classifier: regularized}    # the two groups' covariances differ
  - {name: Direct, method: direct}
  - {name: Stepwise, method: stepwise}

labels:
  radius_mean: Mean radius
  texture_mean: Mean texture
  perimeter_mean: Mean perimeter
  area_mean: Mean area
  smoothness_mean: Mean smoothness
  compactness_mean: Mean compactness
  concavity_mean: Mean concavity
  concavepoints_mean: Mean concave points
  symmetry_mean: Mean symmetry
  fractal_dimension_mean: Mean fractal dimension
  radius_se: SE of radius
  texture_se: SE of texture
  perimeter_se: SE of perimeter
  area_se: SE of area
  smoothness_se: SE of smoothness
  compactness_se: SE of compactness
  concavity_se: SE of concavity
  concavepoints_se: SE of concave points
  symmetry_se: SE of symmetry
  fractal_dimension_se: SE of fractal dimension
  radius_worst: Worst radius
  texture_worst: Worst texture
  perimeter_worst: Worst perimeter
  area_worst: Worst area
  smoothness_worst: Worst smoothness
  compactness_worst: Worst compactness
  concavity_worst: Worst concavity
  concavepoints_worst: Worst concave points
  symmetry_worst: Worst symmetry
  fractal_dimension_worst: Worst fractal dimension
