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
  # Only for the held-out tables of the accuracy command.
  - r-base
  - r-mass
  - r-mlbench
