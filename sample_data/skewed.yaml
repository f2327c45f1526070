# Modified winsorization with graphical diagnostic (MW-GD), on invented data with one long-tailed marker.
title: Modified winsorization (synthetic data)
group: ill
groups: {0: Healthy, 1: Diseased}
analyses:
  - {name: Winsorized, preprocess: [winsorize]}
  - {name: Unedited}
