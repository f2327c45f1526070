# Discriminant analysis against five machine-learning classifiers, on the same folds. Needs the extra 'compare'.
title: Breast masses, discriminant analysis against machine learning
group: diagnosis
groups: {B: Benign, M: Malignant}
positive: M
preprocess: [box_cox]
priors: size
analyses:
  - {classifier: regularized}
  - {method: direct}
  - {classifier: kernel}
  - {classifier: logistic}
  - {classifier: svm}
  - {classifier: random_forest}
  - {classifier: decision_tree}
  - {classifier: knn}
report:
  tables: [comparison, comparison_plot, comparison_measures]
