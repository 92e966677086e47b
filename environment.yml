# conda env create -f environment.yml && conda activate regfund && regfund start
name: regfund
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget
  - ipykernel
  - ipython
  - ipywidgets
  - jinja2
  - jupyterlab
  - latex2mathml
  - markdown-it-py
  - matplotlib-base
  - mdit-py-plugins
  - nbclient
  - nbformat
  - numpy
  - pandas
  - pillow
  - psutil
  - rapidfuzz
  - rich
  - scikit-learn
  - scipy
  - seaborn-base
  - statsmodels
  - tqdm
  - typer
  - pip
  - pip:
      # The course itself, with the rest of pyproject.toml's list: conda-forge may lack turbohtml.
      - .
