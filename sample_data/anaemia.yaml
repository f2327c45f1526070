# Three groups. The patients and their values are invented.
title: Causes of anaemia (synthetic data)
group: cause
groups: {iron: Iron deficiency, thalassaemia: Thalassaemia trait, chronic: Chronic disease}
id: patient
labels:
  haemoglobin: Haemoglobin (g/dL)
  mcv: Mean cell volume (fL)
  rdw: Red cell distribution width (%)
  red_cells: Red cells (million/µL)
  ferritin: Ferritin (µg/L)
  crp: C-reactive protein (mg/L)
preprocess:
  - log: {variables: [ferritin, crp]}
