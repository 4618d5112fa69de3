# conda env create -f environment.yml, from the root of a checkout. Binder reads this file too.
name: hitmiss
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - --editable .[lab]
