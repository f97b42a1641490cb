# The peers: micromamba create -y -p ~/peers -f tools/environment.yml
channels:
  - conda-forge
dependencies:
  - python=3.12
  - libblas=*=*openblas
  - numpy
  - scipy
  - scikit-learn=1.9
  - polars
  - pandas
  - python-calamine
  - catboost
  # Only for the accuracy command.
  - r-base
  - r-mass
  - r-mlbench
