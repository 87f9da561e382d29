# What `./run` cannot get from pip. The oldest Python that pyglmr supports is the one tested here.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - quarto>=1.7
