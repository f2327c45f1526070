# LDA against cuckoo search for each of five wavelets, after "Comparison Analysis of Linear Discriminant Analysis
# and Cuckoo-Search Algorithm in the Classification of Breast Cancer from Digital Mammograms".
# Its data is made by: lda-report features synthetic_images/labels.csv -o wavelets.csv
title: Wavelet features of synthetic images
group: label
groups: [smooth, rough]
positive: rough
analyses:
  - {name: LDA db4, predictors: [db4_*]}
  - {name: LDA haar, predictors: [haar_*]}
  - {name: LDA bior4.4, predictors: [bior4.4_*]}
  - {name: LDA sym8, predictors: [sym8_*]}
  - {name: LDA dmey, predictors: [dmey_*]}
  - {name: Cuckoo db4, predictors: [db4_*], classifier: cuckoo}
  - {name: Cuckoo haar, predictors: [haar_*], classifier: cuckoo}
  - {name: Cuckoo bior4.4, predictors: [bior4.4_*], classifier: cuckoo}
  - {name: Cuckoo sym8, predictors: [sym8_*], classifier: cuckoo}
  - {name: Cuckoo dmey, predictors: [dmey_*], classifier: cuckoo}
report:
  tables: [convergence_plot, comparison, comparison_plot, comparison_counts, comparison_measures, comparison_bars]
