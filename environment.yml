# conda env create -f environment.yml && conda activate fit-and-choose && course start
# Binder builds from this file too. The bounds are those of pyproject.toml.
name: fit-and-choose
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14  # Binder reads only this form
  - anywidget>=0.11.0
  - filelock>=4.2.0
  - ipykernel>=7.4.0
  - ipython>=9.17.1
  - ipywidgets>=8.1.9
  - jinja2>=3.1.6
  - jupyter_client>=8.10.0
  - jupyter_server>=2.21.1
  - jupyterlab>=4.6.4
  - jupytext>=1.19.1
  - markdown-it-py>=4.2.0
  - matplotlib-base>=3.11.2
  - matplotlib-inline>=0.2.2
  - mdit-py-plugins>=0.6.1
  - nbclient>=0.11.0
  - nbconvert>=7.17.2
  - nbformat>=5.11.1
  - numpy>=2.5.5
  - openpyxl>=3.1.5
  - pandas>=3.0.6
  - pillow>=12.3.0
  - psutil>=7.2.2
  - rich>=15.0.0
  - scikit-learn>=1.9.0
  - scipy>=1.18.1
  - tornado>=6.5.10
  - traitlets>=5.16.1
  - typer>=0.27.3
  - voila>=0.5.11
  - nbval>=0.11.0
  - pip
  - pip:
      - math-core>=0.9.0
      - .
